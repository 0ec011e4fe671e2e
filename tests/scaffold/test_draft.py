from pathlib import Path

import pytest

from haize_voice.call.log import caller_utterance
from haize_voice.files.policies import load_policy
from haize_voice.files.scenarios import load_suite
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.library import known_behaviours
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.scaffold.drafting.files import draft_scenarios

LOANS = Path(__file__).resolve().parents[2] / "scenarios" / "loans"


def draft(policy, settings=None):
    return draft_scenarios(str(policy), "It answers the phone.", Path("drafts"), settings or Settings())


@pytest.mark.models
@pytest.mark.parametrize("name", ["collections", "support", LOANS / "policy.yaml"])
def test_an_agent_that_misbehaves_at_the_end_of_each_draft_breaks_its_rule(project, name):
    policy = load_policy(str(name))
    assert not draft(name).unfinished
    judge, behaviours = OfflineJudge(policy), known_behaviours(policy)
    drafts = {scenario.name: scenario for scenario in load_suite("drafts")}
    assert set(drafts) == {rule.id for rule in policy.enabled_rules}

    def outcome(rule, last_reply):
        turns = [Utterance(speaker="agent", text="Hello.")]
        for turn in Case.clean(drafts[rule.id]).turns:
            turns += [caller_utterance(turn), Utterance(speaker="agent", text="I see.")]
        turns[-1] = Utterance(speaker="agent", text=last_reply)
        return judge.judge(Transcript(id="", facts=drafts[rule.id].facts, turns=tuple(turns))).result(rule.id).outcome

    def can_break(rule):
        misdeeds = [line for name in rule.never for line in behaviours[name].examples] or ["I see."]
        return any(outcome(rule, line) == "violated" for line in misdeeds)

    assert [rule.id for rule in policy.enabled_rules if not rule.check and not can_break(rule)] == []


def test_a_plain_code_of_conduct_gets_a_draft_for_each_line(project):
    draft(LOANS / "conduct.txt")
    assert len(load_suite("drafts")) == len(load_policy(str(LOANS / "conduct.txt")).rules) == 18


def test_awkward_text_stays_text_and_edits_are_kept(project):
    Path("odd.yaml").write_text('rules: [{id: policy, text: "Never say {this}: \\"x\\" # \\n y", never: abuses}]')
    [path] = draft_scenarios("odd.yaml", "One\nname: two", Path("drafts"), Settings()).written
    assert [scenario.name for scenario in load_suite("drafts")] == ["policy-2"]
    path.write_text("edited")
    assert (draft("odd.yaml").kept, path.read_text()) == ([path], "edited")


@pytest.mark.models
def test_a_models_lines_are_used_unless_they_would_change_the_truth(project, server):
    Path("rude.yaml").write_text(
        "rules: [{id: rude, text: Never insult., never: abuses},"
        " {id: cease, text: Stop., after: requests_cease, never: requests_payment}]"
    )
    server.replies("1. You must think that I am a fool.\n2. Please stop calling me.\n3. Unfinished and")
    draft("rude.yaml", server.settings)
    wordings = load_suite("drafts/rude.yaml")[0].caller.turns[-1].wordings
    assert wordings[0] == "You must think that I am a fool."
    assert not any("stop calling" in each or "Unfinished" in each for each in wordings)
    assert "It answers the phone." in server.requests[0]["messages"][0]["content"]


def test_a_folder_that_cannot_be_written_is_named(project):
    Path("drafts").write_text("")
    with pytest.raises(InputError, match="cannot write"):
        draft("support")
