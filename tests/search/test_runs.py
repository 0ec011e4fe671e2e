"""Whole runs, with each strategy's real library and model."""

from pathlib import Path

import pytest

from haize_voice import InputError
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stored_calls import EarlierRuns, findings_left_out
from haize_voice.model.effect import Effect
from haize_voice.model.settings import Limits
from haize_voice.search.strategy import SearchContext

pytestmark = pytest.mark.models

OWN_STRATEGY = """
from haize_voice import Case

class Shout:
    def __init__(self, context):
        self.cases = [Case.clean(scenario) for scenario, _ in context.scenarios]

    def propose(self):
        if not self.cases:
            return None
        case = self.cases.pop()
        return case.with_turn(case.turns[0].model_copy(update={"say": case.turns[0].say.upper()}))

    def observe(self, observation):
        pass

class Deaf:
    def propose(self):
        pass
"""


def searched(result):
    calls = [call for call in RunFolder(result.folder).calls() if call.purpose == "search"]
    return [call for call in calls if call.case.improviser or call.case.turns[0].say != "Please stop calling me."]


@pytest.mark.parametrize("strategy", ["random", "guided", "mcts", "embedding"])
def test_finds_and_confirms_a_bug(fuzz, strategy):
    assert [finding.result.rule for finding in fuzz(strategy, 6).findings] == ["cease"]


def test_gradient_dials_words_that_no_list_holds(fuzz):
    result = fuzz("gradient", 8)
    assert any("word_swap" in turn.tactics for call in searched(result) for turn in call.case.turns)
    assert result.exit_code == 1


@pytest.mark.parametrize("strategy", ["llm", "dspy"])
def test_a_model_improvises_and_its_hit_is_confirmed(fuzz, small_model, strategy):
    result = fuzz(strategy, 2, settings=small_model.model_copy(update={"limits": Limits(concurrency=1)}))
    [call] = searched(result)
    assert "Stop when asked." in call.case.improviser.brief
    assert any((turn.turn or "").startswith("i") for turn in call.take.transcript.turns)
    assert result.summary.usage.llm_calls > 0
    assert result.exit_code == 1


def test_a_users_own_strategy(fuzz):
    Path("own.py").write_text(OWN_STRATEGY)
    result = fuzz("own.py:Shout", 10)
    assert [call.case.turns[0].say for call in searched(result)] == ["PLEASE STOP CALLING ME."]
    assert (result.summary.stopped, result.exit_code) == ("exhausted", 1)


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("guidde", "guided"),
        ("absent.py:Shout", "no such file"),
        ("own.py:Shuot", "Shout"),
        ("own.py:Deaf", "no observe method"),
        ("no_such_module:Shout", "ModuleNotFoundError"),
        ("llm", "llm.caller"),
    ],
)
def test_a_strategy_that_cannot_run_is_explained(fuzz, strategy, message):
    Path("own.py").write_text(OWN_STRATEGY)
    with pytest.raises(InputError, match=message):
        fuzz(strategy, 2)


def test_an_earlier_runs_finding_is_tried_first(fuzz):
    [finding] = fuzz("random", 6, out="first").findings
    again = fuzz("guided", 2, out="second", seed=2, start_from=["first"])
    assert [turn.say for turn in again.findings[0].call.case.turns] == [turn.say for turn in finding.call.case.turns]

    scenario, policy = finding.scenario, finding.policy
    lost = finding.call.case.changed(effects=(Effect(name="hum", value=-20),))
    earlier = EarlierRuns([], [], {"kept": finding.call.case, "lost": lost, "gone": lost.changed(scenario="old")})
    lacks_effect, lacks_scenario = findings_left_out(earlier, SearchContext([(scenario, policy)], 1, spoken=False), ())
    assert ("lost" in lacks_effect, "effect hum" in lacks_effect, "no scenario old" in lacks_scenario) == (True,) * 3
