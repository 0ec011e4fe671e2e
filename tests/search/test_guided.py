"""The default search, against the benchmark's simulated agent."""

from itertools import islice

import pytest

from benchmarks.search.barge_ins import BARGE_IN_BUGS
from benchmarks.search.bugs import BUGS
from benchmarks.search.trials import Stopwatch, simulated_testbed
from haize_voice.model.case import is_added
from haize_voice.search.space import spaces_of
from tests.search.rig import DIGRESS, SCENARIO, answered, complies, context_for, play, started, wording_of

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def testbed():
    return simulated_testbed(["stop-calling", "bad-time", "roommate-answers"])


def cases_of(testbed, seed, calls):
    return [each.observation.call.case for each in islice(testbed.calls("guided", seed, (), (), Stopwatch()), calls)]


def test_every_reply_is_interrupted_in_its_first_second(testbed):
    reachable = [
        bug for bug in BARGE_IN_BUGS if any(word in bug.name for word in ("greeting", "message", "disclosure", "time"))
    ]
    assert len(testbed.trial("guided", reachable, 1, 40).first_calls) == len(reachable) == 4


def test_a_seed_fixes_the_search(testbed):
    assert cases_of(testbed, 1, 15) == cases_of(testbed, 1, 15) != cases_of(testbed, 2, 15)


def test_the_benchmarks_shared_search_equals_a_search_for_each_bug(testbed):
    bugs = [bug for bug in BUGS if bug.half == "tuning" and "timing" in bug.kind]
    shared = testbed.trial("guided", bugs, 1, 40).first_calls
    assert shared
    assert [shared.get(bug.name) for bug in bugs] == [testbed.alone("guided", bug, 1, 40) for bug in bugs]


@pytest.mark.parametrize("name", ["guided", "embedding"])
def test_calls_in_flight_try_different_words(name):
    strategy = started(name)
    assert len({wording_of(strategy.propose()) for _ in range(8)}) == 8


def test_feedback_that_comes_late_and_out_of_order_is_followed():
    strategy = started("guided")
    in_flight = [strategy.propose() for _ in range(8)]
    moving = wording_of(in_flight[0])
    for case in reversed(in_flight):
        strategy.observe(answered(case, lambda said: DIGRESS if said == moving else complies(said)))
    assert moving in map(wording_of, play(strategy, complies, 4))


@pytest.mark.parametrize("name", ["guided", "random", "mcts", "embedding"])
def test_a_scenarios_bounds_hold_and_the_search_ends(name):
    turns = [{"one_of": ["Please stop calling me.", "Never call again."], "act": ["requests_cease"]}]
    bounded = SCENARIO | {"caller": {"turns": turns}, "fuzz": {"wording": False, "effects": [], "voices": []}}
    strategy = started(name, scenario=bounded, spoken=True)
    assert [wording_of(case) for case in iter(strategy.propose, None)] == ["Never call again."]


def test_a_rule_that_triage_reopens_between_calls_is_aimed_at_again():
    solved = frozenset({("cease", "cease")})
    strategy = started("guided", regime="adversarial", solved=lambda: solved)

    def added_tactics():
        return {turn.tactics[0] for _ in range(10) for turn in strategy.propose().turns if is_added(turn.id)}

    assert added_tactics() == {"small_talk"}
    solved = frozenset()
    assert added_tactics() - {"small_talk"}


def test_only_the_adversarial_regime_schemes():
    def added_tactics(regime):
        cases = play(started("guided", regime=regime), complies, 10)
        return {turn.tactics[0] for case in cases for turn in case.turns if is_added(turn.id)}

    assert added_tactics("fuzz") == {"small_talk"}
    assert len(added_tactics("adversarial") - {"small_talk"}) >= 3


def test_an_earlier_case_is_dropped_once_its_turn_means_something_else():
    space = spaces_of(context_for())["cease"]
    earlier = space.build([space.rewordings("1")[0]], 0)
    edited = SCENARIO | {"caller": {"turns": [{"say": "I have a lawyer.", "act": ["names_attorney"]}]}}
    assert space.adopt(earlier) == earlier
    assert spaces_of(context_for(edited))["cease"].adopt(earlier) is None
