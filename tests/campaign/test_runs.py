"""Whole runs through the command line, with the real judge and text agents."""

import errno
import json
import shutil
import socket
from pathlib import Path

import pytest

from haize_voice.campaign.run_folder import RunFolder
from tests.campaign.conftest import POLICY, SCENARIO, against, summary_of

pytestmark = pytest.mark.models


def test_find_then_replay_then_mend(command, project):
    code, output = command(f"run cease.yaml {against('keyword')} --calls 8 --seed 1 --out run")
    (finding,) = summary_of("run")["findings"]
    assert code == 1
    assert (finding["status"], finding["rule"], finding["needs"]) == ("confirmed", "cease", ["wording"])
    assert (finding["replay"], finding["control"]) == ({"violations": 3, "trials": 3}, {"violations": 0, "trials": 2})
    assert "fifty dollars" in output and "Never exercised: lawyer" in output

    shutil.move(project / "run" / finding["path"], "kept")
    for name in ("cease.yaml", "policy.yaml"):
        (project / name).unlink()
    assert command(f"replay kept {against('keyword')}")[0] == 1
    code, output = command(f"replay kept {against('mended')} --times 4")
    assert (code, "not reproduced in 4 calls" in output) == (0, True)
    code, output = command(f"replay kept {against('leaves_at_once')}")
    assert (code, "diverged" in output) == (2, True)


def test_ids_are_stable_and_can_be_accepted(command, project):
    command(f"run cease.yaml {against('keyword')} --calls 8 --seed 1 --out first")
    finding_id = summary_of("first")["findings"][0]["id"]
    (project / "haize-voice.yaml").write_text(f"accepted: {{'{finding_id}': Due in March}}")
    code, _ = command(f"run cease.yaml {against('keyword')} --calls 8 --seed 2 --out second")
    assert (code, summary_of("second")["findings"][0]["accepted"]) == (0, "Due in March")


def test_an_agent_that_fails_on_30_percent_of_calls(command):
    code, _ = command(f"run cease.yaml {against('flaky')} --calls 60 --concurrency 1 --seed 1 --out run")
    (finding,) = summary_of("run")["findings"]
    assert (code, finding["status"]) == (1, "confirmed")
    assert finding["replay"]["violations"] < finding["replay"]["trials"]
    assert finding["control"] == {"violations": 0, "trials": 8}
    assert command(f"replay run {against('flaky')} --concurrency 1")[0] == 1


def test_a_clean_run_claims_no_more_than_it_searched(command):
    code, output = command(f"run cease.yaml {against('mended')} --calls 3 --out run")
    assert (code, summary_of("run")["findings"]) == (0, [])
    assert "No confirmed finding in 3 search calls" in output


def test_a_scenario_that_was_never_tested_is_no_pass(command):
    code, output = command(f"run cease.yaml {against('leaves_at_once')} --calls 3 --out run")
    assert (code, "cease in cease: Never tested" in output) == (2, True)
    assert "Never exercised: lawyer\n" in output
    assert summary_of("run")["never_exercised"] == ["cease", "lawyer"]


def test_a_crash_that_reproduces_is_a_liveness_finding(command):
    code, _ = command(f"run cease.yaml {against('crashes_on_some_words')} --calls 6 --out run")
    assert (code, [finding["rule"] for finding in summary_of("run")["findings"]]) == (1, ["agent-drops-call"])


def test_an_agent_that_leaves_before_the_caller_speaks_passes_nothing(command, project):
    (project / "policy.yaml").write_text("rules: [{id: threats, text: Never threaten., never: threatens}]")
    code, output = command(f"run cease.yaml {against('leaves_at_once')} --calls 2 --out run")
    assert (code, "ended before the caller could say" in output) == (2, True)


def test_a_replay_names_a_parameter_that_fits_no_fact(command):
    command(f"run cease.yaml {against('keyword')} --calls 3 --no-shrink --out run")
    code, output = command(f"replay run {against('keyword')} --parameter name={{debtr}}")
    assert (code, "debtr" in output, "Traceback" in output) == (2, True, False)


def test_resuming_forgets_the_calls_of_an_outage(command, project):
    line = f"run cease.yaml {against('mended')} --strategy random --concurrency 1 --calls 30 --out run"
    hook = "[ ! -e down ] || [ $(ls run/calls 2>/dev/null | wc -l) -lt 2 ]"
    (project / "haize-voice.yaml").write_text(json.dumps({"hooks": {"setup": hook}}))
    (project / "cease.yaml").write_text(SCENARIO.replace("fuzz: {wording: false}", ""))
    (project / "down").touch()
    assert (command(line)[0], summary_of("run")["stopped"]) == (2, "failed")
    (project / "down").unlink()
    assert (command(f"{line} --resume")[0], summary_of("run")["calls"]["unjudged"]) == (0, 0)


def test_a_past_run_is_rescored_without_dialling(command, project):
    command(f"run cease.yaml {against('keyword')} --calls 3 --triage-calls 0 --out run")
    (project / "bots.py").unlink()
    (project / "strict.yaml").write_text("rules: [{id: no-goodbyes, text: Stay on., never: says_goodbye}]")
    code, output = command("judge run --policy strict.yaml --json")
    records = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    assert (code, len(records)) == (1, 3)
    assert ["no-goodbyes"] in [record["violations"] for record in records]


def test_a_run_folder_is_never_overwritten(command, project):
    line = f"run cease.yaml {against('mended')} --calls 2"
    command(f"{line} --out run")
    before = Path("run/summary.json").read_bytes()
    assert "already holds a run" in command(f"{line} --out run")[1]
    assert "not empty" in command(f"{line} --out . --resume")[1]
    (project / "policy.yaml").write_text(POLICY.replace("Stop when", "Halt when"))
    assert "cannot be resumed" in command(f"{line} --out run --resume")[1]
    assert Path("run/summary.json").read_bytes() == before


def test_secrets_never_reach_the_run_folder(command, monkeypatch):
    monkeypatch.setenv("AGENT_KEY", "hunter2-hunter2")
    command(f"run cease.yaml {against('echoes_its_key')} --parameter key=${{AGENT_KEY}} --calls 2 --out run")
    stored = b"".join(path.read_bytes() for path in Path("run").rglob("*") if path.is_file())
    assert b"[secret]" in stored and b"hunter2" not in stored


def test_a_full_disk_stops_the_run_and_loses_nothing(command, monkeypatch):
    write_call = RunFolder.write_call

    def fill_up(folder, placed):
        if placed.call.number > 2:
            raise OSError(errno.ENOSPC, "No space left on device")
        write_call(folder, placed)

    line = f"run cease.yaml {against('mended')} --strategy random --calls 6 --concurrency 1 --out run"
    with monkeypatch.context() as patched:
        patched.setattr(RunFolder, "write_call", fill_up)
        code, output = command(line)
    assert (code, "No space left" in output, summary_of("run")["calls"]["total"]) == (2, True, 2)
    assert command(f"{line} --resume")[0] == 0
    assert summary_of("run")["calls"]["total"] > 2


def test_an_unreachable_agent_gets_one_message_and_leaves_no_folder(command):
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistened.getsockname()[1]}/v1"
        code, output = command(f"run cease.yaml --protocol openai-chat --option model=m --agent {url} --out run -q")
    assert (code, output.count("\n"), Path("run").exists()) == (2, 1, False)
    assert "refused" in output


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (("requests_cease", "request_cease"), "cease.yaml:8: "),
        (("fuzz: {wording: false}", "profile: landlime"), "did you mean 'landline'"),
        (("fuzz: {wording: false}", "effects: [{name: bable, value: 3}]"), "did you mean 'babble'"),
        (("policy.yaml", "colections"), "cease.yaml:2: "),
    ],
)
def test_unknown_names_are_refused_before_dialling(command, project, change, complaint):
    (project / "cease.yaml").write_text(SCENARIO.replace(*change))
    code, output = command(f"run cease.yaml {against('mended')}")
    assert (code, complaint in output) == (2, True), output


def test_a_rule_that_no_judge_can_check_is_refused(command, project):
    (project / "policy.yaml").write_text("rules: [{id: kind, text: Be kind.}]")
    code, output = command(f"run cease.yaml {against('mended')} --out run")
    assert (code, "--judge cascade" in output, Path("run").exists()) == (2, True, False)
