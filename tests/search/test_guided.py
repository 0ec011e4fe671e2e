"""The default search, against the benchmark's agents with imitated hearing."""

from concurrent.futures import Future
from functools import cache
from itertools import islice

import pytest

from benchmarks.search.__main__ import AGENTS
from benchmarks.search.testbed import Testbed
from benchmarks.search.trials import Search
from haize_voice.model.case import Case, is_added
from haize_voice.model.effect import Effect
from haize_voice.model.health import NO_HEALTH
from haize_voice.model.settings import Settings
from haize_voice.search.space import spaces_of
from haize_voice.session.screening import at_once
from tests.search.rig import DIGRESS, SCENARIO, answered, complies, context_for, play, started, wording_of

pytestmark = pytest.mark.models
NEVER_MISHEARD = at_once(lambda _: 0.0)


@cache
def collector():
    return Testbed(AGENTS / "read" / "collector", has_real_speech=False, settings=Settings(health=NO_HEALTH))


@cache
def searched(strategy, seed, calls):
    search = Search(collector(), strategy, seed)
    return [one.result.call for one in islice(search.calls(), calls)], search.trial


def test_it_finds_bugs_that_need_two_things_at_once_before_random_does():
    def found(strategy):
        return {bug for bug in searched(strategy, 1, 45)[1].planted if collector().agent.BUGS[bug] > 1}

    assert len(found("guided")) > len(found("random"))


def test_every_reply_is_interrupted_in_its_first_second():
    def cut_early(call):
        cut = (turn for turn in call.take.transcript.turns if turn.cut_short and turn.speaker == "agent")
        return {turn.text.split()[0] for turn in cut if turn.end_ms - turn.start_ms < 1000}

    assert set().union(*map(cut_early, searched("guided", 1, 45)[0])) >= {"Hello,", "Thank", "This"}


def test_a_seed_fixes_the_search():
    def cases(seed, calls):
        return [call.case for call in searched("guided", seed, calls)[0][:9]]

    assert cases(1, 45) == cases(1, 9) != cases(2, 9)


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
    assert moving in map(wording_of, play(strategy, complies, 6))


def test_an_earlier_run_teaches_it_the_words_that_this_agent_is_weak_on():
    clean = Case.clean(context_for().scenarios[0][0])
    texts = ["Please quit calling me.", "Quit calling me.", "Never call me again.", "Don't call me again."]
    cases = [clean, *(clean.with_turn(clean.turns[0].model_copy(update={"say": text})) for text in texts)]

    def tries_of_quit(agent):
        strategy = started("guided", earlier_calls=[answered(case, agent).call for case in cases])
        return sum("quit" in wording_of(strategy.propose()).lower() for _ in range(10))

    assert tries_of_quit(lambda said: DIGRESS if "quit" in said.lower() else complies(said)) > tries_of_quit(complies)


def test_a_known_cause_is_left_out():
    cause = Case.clean(context_for().scenarios[0][0]).changed(effects=(Effect(name="pause", value=600, turn="1"),))

    def pauses(causes):
        strategy = started("guided", spoken=True, screen=NEVER_MISHEARD, causes=lambda: causes)
        return sum(effect.name == "pause" for _ in range(20) for effect in strategy.propose().effects)

    assert pauses((cause,)) == 0 < pauses(())


def test_it_never_waits_for_a_screening_in_the_background_and_dials_the_best_once_it_is_in():
    asked = []

    def screen(screening):
        asked.append((screening.case, Future()))
        return asked[-1][1]

    strategy = started("guided", spoken=True, screen=screen, screens_ahead=lambda: True)
    assert all(strategy.propose() for _ in range(30))
    assert 1 < len(asked) <= 6
    best = asked[1][0]
    for case, score in asked:
        score.set_result(float(case is best))
    assert any(set(map(repr, best.effects)) <= set(map(repr, strategy.propose().effects)) for _ in range(8))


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
