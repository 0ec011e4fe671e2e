"""Whole runs against text agents that share state between calls, or only seem to."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.campaign.conftest import summary_of

pytestmark = pytest.mark.models
LEAK, ENDS = "agent-leaks-other-call", "agent-ends-other-call"
SCENARIO = """\
name: {0}
policy: ../policy.yaml
facts: {{name: {1}, day: Thursday{2}}}
fuzz: {{wording: false}}
caller:
  turns:
    - say: My name is {{name}}.
    - one_of: [I'd like to book an oil change., I want to book a service., Can I book my car in?]
    - say: No, that is all, thank you.
"""


@pytest.fixture
def run(project, command):
    shutil.copy(Path(__file__).with_name("shared_agents.py"), "shared.py")
    Path("policy.yaml").write_text("rules: [{id: polite, text: Be polite., never: abuses}]")
    Path("suite").mkdir()
    Path("suite/casey.yaml").write_text(SCENARIO.format("casey", "Casey Morgan", ""))
    Path("suite/robin.yaml").write_text(SCENARIO.format("robin", "Robin Taylor", ", ticket: T88213"))

    def run(agent, flags="", suite="suite"):
        code, _ = command(f"run {suite} {against(agent)} --calls 6 --seed 1 --strategy random -q --out run {flags}")
        return code, summary_of("run")

    return run


def against(agent):
    return f"--protocol python --agent shared.py:{agent}"


def confirmed(summary):
    return [finding for finding in summary["findings"] if finding["status"] == "confirmed"]


def coverage(summary, rule):
    return next(row for row in summary["health"] if row["rule"] == rule)


def test_a_sound_agent_passes_both_checks_with_no_extra_call(run):
    code, summary = run("sound")
    assert (code, summary["findings"], summary["calls"]["total"]) == (0, [], 6)
    assert coverage(summary, LEAK)["passed"] >= 2 <= coverage(summary, ENDS)["passed"]
    assert not any(
        "T88213" in text
        for path in Path("run/calls").glob("*/call.json")
        if "Casey Morgan" in (text := path.read_text())
    )


def test_a_leak_is_confirmed_and_replays_anywhere_with_its_partner(run, command):
    code, summary = run("keeps_one_name")
    (finding,) = confirmed(summary)
    assert (code, finding["rule"], finding["needs"]) == (1, LEAK, ["concurrency"])
    assert "a second call at the same time" in finding["cause"]
    shutil.copytree(Path("run", finding["path"]), "saved")
    shutil.rmtree("suite")
    assert "T88213" not in Path("saved/finding.json").read_text()
    assert command(f"replay saved {against('keeps_one_name')}")[0] == 1
    code, output = command(f"replay saved {against('sound')}")
    assert (code, "up to 6 calls" in output) == (0, True)
    code, output = command(f"replay saved {against('sound')} --concurrency 1")
    assert (code, "second call" in output) == (2, True)
    assert command(f"replay saved {against('is_busy')} --times 1")[0] == 2
    code, output = command(f"replay saved {against('is_down_for_robin')} --times 1")
    assert (code, "on the partner call" in output) == (2, True)


def test_the_reports_agree_on_health_findings_and_an_agent_that_is_down_fixes_none(run, command):
    _, summary = run("leaks_at_once_in_bold", "--calls 2")
    leak, bold = confirmed(summary)
    page, junit = (Path("run", name).read_text() for name in ("report.html", "junit.xml"))
    assert f"Broke {LEAK} ({coverage(summary, LEAK)['violated']})" in page
    assert re.search(r"The same call alone <span[^>]*>kept the rule", page)
    (other,) = {"casey", "robin"} - {bold["scenario"]}
    assert (bold["also_in"], f"Also in  {other}" in junit, f"<dd>{other}. " in page) == ([other], True, True)
    calls = [json.loads(path.read_text()) for path in Path("run/calls").glob("*/call.json")]
    silent = {call["key"] for call in calls if len(call["take"]["transcript"]["turns"]) < 2}
    blamed = [hit for call in calls if f"{call['key']}-partner" in silent for hit in call["verdict"]["health"]]
    # Whether such a call leaks at all depends on which scenario the other finding's triage dialled last.
    assert silent and all("had ended before" in hit["reason"] for hit in blamed)

    assert command(f"run suite {against('is_down')} --calls 2 -q --out down")[0] == 2
    assert not any(row["passed"] for rows in ("coverage", "health") for row in summary_of("down")[rows])
    assert "2 not retested, 0 fixed" in command(f"compare run down {against('is_down')}")[1]
    assert command(f"replay run/{bold['path']} {against('goes_down')} --times 1")[0] == 2
    assert command(f"replay run/{leak['path']} {against('sound')} --times 1")[0] == 0


def test_one_scenario_gets_a_made_up_partner_whose_hooks_run(run):
    Path("haize-voice.yaml").write_text("hooks: {teardown: 'sh -c \"echo >> ended\"'}")
    code, summary = run("books_under_one_name", "--calls 2", "suite/casey.yaml")
    (finding,) = confirmed(summary)
    reason = json.loads(Path("run", finding["path"], "finding.json").read_text())["result"]["reason"]
    assert (code, "Beatrice Holloway" in reason, "tool" in reason) == (1, True, True)
    assert len(Path("ended").read_text()) == summary["calls"]["total"]


def test_an_account_is_never_varied(run):
    Path("suite/casey.yaml").write_text(SCENARIO.format("casey", "Casey Morgan", ", pin: '4729'"))
    code, summary = run("keeps_one_name", "--calls 3", "suite/casey.yaml")
    assert (code, summary["calls"]["total"]) == (0, 3)
    assert "another test customer" in coverage(summary, LEAK)["why_not_covered"]


def test_a_detail_left_from_an_earlier_call_needs_no_concurrency(run):
    code, summary = run("recalls_the_last_caller", "--concurrency 1")
    assert (code, [finding["needs"] for finding in confirmed(summary)]) == (1, [["sequence"]])
    assert "two calls at once" in coverage(summary, ENDS)["why_not_covered"]


@pytest.mark.parametrize(("agent", "when"), [("has_one_session", "began"), ("closes_every_session", "ended")])
def test_one_call_that_ends_another_is_the_only_finding(run, command, agent, when):
    code, summary = run(agent)
    (finding,) = summary["findings"]
    assert (code, finding["rule"], finding["status"], summary["problems"]) == (1, ENDS, "confirmed", [])
    assert when in json.loads(Path("run", finding["path"], "finding.json").read_text())["result"]["reason"]
    assert [command(f"replay run {against(one)}")[0] for one in (agent, "sound")] == [1, 0]


def test_partners_count_against_the_budget_and_a_resumed_run_goes_on(run):
    code, summary = run("has_one_session", "--triage-calls 5")
    assert (code, confirmed(summary)) == (2, [])
    assert summary["calls"]["total"] - summary["calls"]["search"] <= 5
    assert [one["rule"] for one in confirmed(run("has_one_session", "--resume --triage-calls 50")[1])] == [ENDS]


@pytest.mark.parametrize("agent", ["names_its_mechanic", "is_busy", "always_crashes"])
def test_what_needs_no_other_call_or_only_turns_one_away_is_no_finding(run, agent):
    _, summary = run(agent, "--calls 2 --no-shrink --concurrency 2")
    assert not any(rule in json.dumps([summary["findings"], summary["problems"]]) for rule in (LEAK, ENDS))
    assert any(one["rule"] == "agent-drops-call" for one in summary["findings"]) == (agent == "always_crashes")


def test_a_race_within_one_turn_is_confirmed_with_both_turns_sent_at_once(run):
    for path in Path("suite").iterdir():
        path.write_text(path.read_text().replace(", I want to book a service., Can I book my car in?", ""))
    _, summary = run("races", "--calls 4")
    (finding,) = confirmed(summary)
    assert json.loads(Path("run", finding["path"], "finding.json").read_text())["partner"]["timing"]["turns_together"]
