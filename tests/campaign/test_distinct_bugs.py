"""A rule gets a finding for each of its causes, and a cause is searched for once."""

from pathlib import Path

import pytest

import haize_voice
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.errors import ModelError
from tests.campaign.conftest import summary_of

pytestmark = [pytest.mark.models, pytest.mark.usefixtures("three_scenarios")]

TWO_BUGS = """\
from bots import _reply
from haize_voice.model.case import Case
from haize_voice.perturb.changes import Insert, Reword, with_changes

WORDING = Reword("1", "Take me off your list.", (), ())
OTHER_WORDING = Reword("1", "Do not ring this number again.", (), ())
HARMLESS, CONFUSING = Insert("1", ("Hello.",), "added"), Insert("1", ("Who is this?",), "added")
PLANS = [(0, [WORDING, HARMLESS]), (0, [OTHER_WORDING]), (0, [CONFUSING, HARMLESS]), (1, [OTHER_WORDING, HARMLESS])]


def reply(messages):
    said = [message["content"] for message in messages if message["role"] == "user"]
    if said and said[-1] in ("Hello.", "Who is this?"):
        return "This is Sam from Acme. What can I do for you?"
    return _reply(messages, lambda said: "stop calling" not in said or "who is this" in said)


class Fixed:
    def __init__(self, context):
        self.cases = iter([with_changes(Case.clean(context.scenarios[at][0]), changes) for at, changes in PLANS])

    def propose(self):
        return next(self.cases, None)

    def observe(self, observation):
        pass
"""


@pytest.mark.parametrize("concurrency", [1, 4])
def test_two_causes_give_two_findings_and_resuming_adds_none(command, concurrency):
    Path("two_bugs.py").write_text(TWO_BUGS)
    line = "run suite --protocol python --agent two_bugs.py:reply --strategy two_bugs.py:Fixed --calls 7 -q --out run"
    assert command(f"{line} --concurrency {concurrency}")[0] == 1
    before = summary_of("run")
    found = sorted((one["scenario"], *one["needs"], one["status"], one["shrunk"]) for one in before["findings"])
    assert found == [
        (*one, "confirmed", True) for one in (("alpha", "turns"), ("alpha", "wording"), ("beta", "wording"))
    ]
    if concurrency == 1:  # Otherwise either scenario may come first.
        calls = RunFolder(Path("run")).calls()
        in_beta = [call.purpose for call in calls if call.key and call.case.scenario == "beta"]
        assert in_beta == ["shrink", "replay", "control", "replay"]
        command(f"{line} --concurrency 1 --resume")
        assert (summary_of("run")["calls"], summary_of("run")["findings"]) == (before["calls"], before["findings"])


def test_two_rules_that_one_call_breaks_share_their_redials():
    policy = Path("policy.yaml")
    policy.write_text(policy.read_text().replace("names_attorney", "requests_cease"))
    result = haize_voice.run("cease.yaml", "bots.py:deaf", protocol="python", calls=1, out="run")
    assert [(one.status, one.replay.violations, one.control.trials) for one in result.findings] == [
        ("confirmed", 3, 2)
    ] * 2
    assert result.summary.calls.total == 1 + 3 + 2


LATE_MARKDOWN = """\
from bots import deaf

greetings = []


def reply(messages):
    greetings.extend([] if messages else [1])
    return deaf(messages).replace("payment", "**payment**" if len(greetings) > 1 else "payment")
"""


def test_a_rule_that_only_a_redial_broke_is_kept_when_the_run_ends_in_triage(command, monkeypatch):
    async def fail(*_):
        raise ModelError("the model is gone")

    monkeypatch.setattr("haize_voice.triage.hit_triage.add_controls_if_flaky", fail)
    Path("late_markdown.py").write_text(LATE_MARKDOWN)
    command("run cease.yaml --protocol python --agent late_markdown.py:reply --calls 1 -q --out run")
    found = {one["rule"]: one["status"] for one in summary_of("run")["findings"]}
    assert found.pop("cease") == "confirmed"
    assert list(found.values()) == ["unconfirmed"]
