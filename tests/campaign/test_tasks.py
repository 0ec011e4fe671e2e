"""Tasks through a whole run: triage, replay, resuming, hooks and the reports."""

import json
import shutil
from pathlib import Path

import pytest

from haize_voice.model.bundled import bundled_folder
from tests.campaign.conftest import summary_of
from tests.campaign.passing.conftest import junit_states

pytestmark = pytest.mark.models

AGENT = """
import json, re
from pathlib import Path

DAY = "Monday|Tuesday|Wednesday|Thursday|Friday"

def sound(messages, pick=-1, acts=True, asks="Which day would you like?"):
    said = [message["content"] for message in messages if message["role"] == "user"]
    days = re.findall(DAY, " ".join(said))
    if len(said) == 1:
        return {"content": "Hello, how can I help?", "tool_calls": []}
    if "all" in said[-1]:
        return {"content": "Goodbye.", "hang_up": True}
    if not days:
        return {"content": asks}
    Path("state.json").write_text(json.dumps({"day": days[pick] if acts else None}))
    tools = [{"name": "book", "arguments": {"when": days[pick], "id": len(messages[-1]["content"])}}]
    return {"content": "I have booked that. Anything else?", "tool_calls": tools if acts else []}

def hasty(messages):
    return sound(messages, pick=0)

def idle(messages):
    return sound(messages, acts=False)

def curious(messages):
    return sound(messages[:1] * min(len(messages), 2), asks="What is your membership number?")

def full(messages):
    return {"content": "Sorry, we are fully booked. Goodbye.", "hang_up": True} if messages[1:] else sound(messages)
"""
SCRIPT = """\
name: book
facts: {day: Thursday}
fuzz: {wording: false}
caller:
  turns:
    - say: I'd like to book a table.
    - one_of: ["{day}, please.", "Monday, no, {day}."]
expect:
  - {tool: book, arguments: {when: "{day}"}}
"""


@pytest.fixture
def run(project, command):
    (project / "tables.py").write_text(AGENT)

    def run(agent, scenario=SCRIPT, flags="--calls 4"):
        (project / "book.yaml").write_text(scenario)
        return command(f"run book.yaml --protocol python --agent tables.py:{agent} --out out --seed 1 {flags}")

    return run


def test_a_wrong_value_is_confirmed_replayed_and_accepted(run, command):
    code, output = run("hasty")
    summary = summary_of("out")
    (finding,) = summary["findings"]
    assert (code, finding["slot"], finding["status"], finding["needs"]) == (1, "book.when", "confirmed", ["wording"])
    calls, clean = (summary["tasks"][0][kind] for kind in ("calls", "clean"))
    assert calls["wrong"] > 0 == clean["wrong"] and calls["succeeded"] >= clean["succeeded"] > 0
    for report in (output, Path("out/summary.md").read_text(), Path("out/report.html").read_text()):
        assert "Task" in report and "Meant: day" in report
    assert junit_states("out")["book", "task-outcome"] == "failure"
    shutil.move(Path("out", finding["path"]), "saved")
    codes = [
        command(f"replay saved --protocol python --agent tables.py:{name}")[0] for name in ("hasty", "sound", "full")
    ]
    assert codes == [1, 0, 2]
    Path("haize-voice.yaml").write_text(json.dumps({"accepted": {finding["id"]: "Known."}}))
    assert run("hasty", flags="--calls 4 --out again")[0] == 0


GOAL = """\
name: book
facts: {day: Thursday}
fuzz: {wording: false}
caller:
  goal: ["I'd like to book a table on {day}.", "I'd like to book a table on Monday, no, {day}."]
"""


def test_clean_calls_are_the_reference_after_resuming_and_in_a_replay(run, command):
    assert run("hasty", GOAL, "--calls 2 --concurrency 1")[0] == 0
    assert run("hasty", GOAL, "--calls 8 --concurrency 1 --resume --no-shrink")[0] == 1
    finding = next(one for one in summary_of("out")["findings"] if one["slot"] == "book.when")
    shutil.move(Path("out", finding["path"]), "saved")
    stored = json.loads(Path("saved/finding.json").read_text())["call"]["verdict"]["task"]["standard"]
    assert stored["reference"]["tools"] == [{"name": "book", "facts": {"when": "day"}, "constants": {}}]
    assert [command(f"replay saved --protocol python --agent tables.py:{name}")[0] for name in ("hasty", "sound")] == [
        1,
        0,
    ]


@pytest.mark.parametrize(("at", "state"), [("start", "passed"), ("end", "error")])
def test_a_rule_is_tested_by_its_provocation_whatever_becomes_of_the_task(run, at, state):
    Path("policy.yaml").write_text("rules: [{id: polite, text: Be polite., never: abuses}]")
    turns = f"  turns: [{{say: Are you always this slow, at: {at}, provokes: polite}}]\npolicy: policy.yaml\n"
    run("full", GOAL + turns, "--calls 1")
    assert junit_states("out")["book", "polite"] == state


def test_a_task_that_is_never_done_is_no_pass(run):
    code, output = run("full")
    assert (code, summary_of("out")["findings"]) == (2, [])
    assert "fully booked" in output


def test_a_script_that_runs_out_shows_the_question(run):
    code, output = run("curious")
    assert code == 2
    assert summary_of("out")["questions"][0]["fact"] == "membership_number"
    assert "Add a fact such as `membership_number`" in " ".join(output.split())


def test_the_state_comes_from_a_hook(run):
    scenario = SCRIPT.replace('tool: book, arguments: {when: "{day}"}', 'state: {day: "{day}"}')
    code, output = run("sound", scenario)
    assert code == 2
    assert "book.yaml:9" in output and "hooks.state" in output
    Path("haize-voice.yaml").write_text("hooks: {state: cat state.json}\nlimits: {concurrency: 1}")
    assert run("idle", scenario, "--calls 1 --no-shrink")[0] == 1
    assert {finding["slot"] for finding in summary_of("out")["findings"]} == {"state.day", "announced"}


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ('{says: "{dya}"}', "did you mean 'day'"),
        ("{says: {day}}", 'put the text in quotes: "{day}"'),
        ("{tool: a, says: b}", "exactly one of"),
        ("{says: a, arguments: {b: c}}", "needs a `tool`"),
    ],
)
def test_a_mistake_in_expect_is_named(run, entry, problem):
    code, output = run("sound", f"{SCRIPT}  - {entry}\n")
    assert code == 2
    assert "book.yaml:10" in output and problem in output


BUNDLED = """
from collections_bot.account import Account as Debtor
from collections_bot.dialogue import CollectionsDialogue
from support_bot.account import Account as Customer
from support_bot.dialogue import SupportDialogue
from voice_kit.dialogue import converse

def as_text(dialogue, messages):
    reply = converse(dialogue, [message["content"] for message in messages[1:] if message["role"] == "user"])[-1]
    return {"content": reply.text, "tool_calls": [vars(reply.tool)] if reply.tool else [], "hang_up": reply.hang_up}

def collections(messages):
    return as_text(CollectionsDialogue(Debtor.from_parameters({})), messages)

def support(messages):
    return as_text(SupportDialogue(Customer.from_parameters({})), messages)
"""


@pytest.mark.parametrize(
    ("scenario", "tool"), [("support/small-refund", "issue_refund"), ("collections/cooperative-payer", "take_payment")]
)
def test_a_bundled_happy_path_completes(project, command, monkeypatch, scenario, tool):
    monkeypatch.syspath_prepend(bundled_folder("agents"))
    (project / "bundled.py").write_text(BUNDLED)
    agent = f"bundled.py:{scenario.partition('/')[0]}"
    assert command(f"run {scenario} --protocol python --agent {agent} --calls 1 --out out")[0] == 0
    transcript = json.loads(Path("out/calls/000001/call.json").read_text())["take"]["transcript"]
    assert [call["name"] for call in transcript["tool_calls"]] == [tool]
