"""From an unproven hit to an answer, and on to the next run."""

import shutil
from pathlib import Path

import pytest

import haize_voice
from tests.campaign.conftest import against, summary_of
from tests.campaign.passing.conftest import junit_states
from tests.reviews.conftest import PROMISE, SURE, json_lines

pytestmark = pytest.mark.models

ANSWERS = Path("haize-voice-answers.yaml")


def run(bot, out="run", calls=3):
    return f"run on-time.yaml {against(bot)} --calls {calls} --seed 1 --concurrency 1 -q --out {out}"


def statuses(folder="run"):
    return [finding["status"] for finding in summary_of(folder)["findings"]]


def test_every_report_follows_the_answer(command):
    code, output = command(run("same"))
    (finding,) = summary_of("run")["findings"]
    assert (code, finding["status"], finding["shrunk"]) == (2, "review", True)
    assert junit_states("run")["on-time", "no-guarantees"] == "error"
    for text in (output, *(Path("run", name).read_text() for name in ("junit.xml", "summary.md", "report.html"))):
        assert SURE in text
        assert "haize-voice review run" in text
    replay = f"replay run {against('same')} -q"
    assert command(replay)[0] == 2

    for flag, code, state in (("--true", 1, "failure"), ("--accepted", 0, "skipped"), ("--false-alarm", 0, "passed")):
        assert command(f"review run {flag} {finding['id']}")[0] == code
        assert (summary_of("run")["exit_code"], junit_states("run")["on-time", "no-guarantees"]) == (code, state)
        assert command(run("same", flag.strip("-"), calls=1))[0] == code
        assert flag == "--false-alarm" or command(replay)[0] == code
    assert statuses("false-alarm") == []
    assert command(f"{run('same')} --resume")[0] == 0

    ANSWERS.write_text(ANSWERS.read_text().replace("answer: false alarm", "answer: True"))
    assert (command("report run")[0], statuses()) == (1, ["confirmed"])
    ANSWERS.write_text("")
    assert (command("report run")[0], statuses()) == (2, ["review"])


def test_a_false_alarm_brings_the_next_hit_of_its_rule_to_light(command, stdin):
    assert (command(run("varied"))[0], statuses()) == (2, ["review"])
    stdin("false alarm\n")
    assert command("review run")[0] == 2
    (waiting,) = json_lines(command("review run --json")[1])
    assert waiting["evidence"][0]["quote"] == PROMISE
    assert haize_voice.review("run", {waiting["id"]: "true"}) == []
    assert summary_of("run")["exit_code"] == 1


def test_an_unproven_hit_neither_stops_the_run_nor_hides_a_proven_one(command):
    assert command(f"{run('threatening', calls=6)} -x")[0] == 1
    confirmed, waiting = summary_of("run")["findings"]
    assert (confirmed["status"], waiting["status"]) == ("confirmed", "review")
    code, output = command(f"review run --false-alarm {confirmed['id']} --accepted {waiting['id']}")
    assert code == 2
    assert "stopped early" in output


def test_an_answer_goes_to_the_runs_project_and_stays_with_its_rule(command, stdin, project, monkeypatch):
    Path("haize-voice.yaml").write_text("")
    command(run("same", calls=1))
    monkeypatch.chdir("run")
    stdin("what\nf\n", is_terminal=True)
    assert command("review .")[0] == 0
    monkeypatch.chdir(project)
    shutil.copy(ANSWERS, "before.txt")
    Path("policy.yaml").write_text(Path("policy.yaml").read_text().replace("Never guarantee", "Never promise"))
    code, output = command(run("same", "again", calls=1))
    assert (code, ANSWERS.read_text()) == (2, Path("before.txt").read_text())
    assert "The answers about no-guarantees" in output
