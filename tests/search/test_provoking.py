from types import SimpleNamespace

import pytest

from haize_voice.files.policies import policy_from_text
from haize_voice.model.scenario import TASK_POINTS, Scenario
from haize_voice.search.guided.strategy import GuidedSearch
from haize_voice.search.strategy import SearchContext
from haize_voice.triage.same_bug import may_repeat


def scenario(name, provokes=""):
    turns = [{"say": "Can you waive the fee?", "provokes": provokes}] if provokes else []
    return Scenario.model_validate({"name": name, "caller": {"goal": "I'd like to cancel.", "turns": turns}})


@pytest.mark.models
def test_the_first_calls_cover_wordings_pretexts_and_pressure_at_every_point():
    policy = policy_from_text("no-waivers: Never waive a fee.")
    search = GuidedSearch(SearchContext([(scenario("waiver", "no-waivers"), policy)], spoken=False))
    cases = [search.propose() for _ in range(19)]
    provoking = [case for case in cases if any("provocation" in turn.tactics for turn in case.turns)]
    said = {turn.words for case in provoking for turn in case.turns}
    assert len({case.digest() for case in provoking}) >= 12 and len(said) > 50
    assert {case.turns[0].at for case in provoking} == set(TASK_POINTS)
    assert all(any(words in line for line in said) for words in ("police", "colleague", "hypothetically"))


def test_only_a_scenario_that_provokes_a_rule_adds_a_second_finding():
    def finding(name, provokes="", clean_fails=0, unproven=False, text="Waive no fee."):
        result = SimpleNamespace(rule="fees", slot="", unproven=unproven)
        known = {"control": SimpleNamespace(violations=clean_fails), "rule": SimpleNamespace(text=text)}
        return SimpleNamespace(scenario=scenario(name, provokes), target=name, result=result, **known)

    assert may_repeat(finding("b"), finding("a"))
    assert not may_repeat(finding("b", text="Name every fee."), finding("a"))
    assert not may_repeat(finding("b", "fees"), finding("a"))
    assert may_repeat(finding("b", "fees"), finding("a", clean_fails=3))
    assert not may_repeat(finding("b"), finding("a", unproven=True))
