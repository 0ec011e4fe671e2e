"""What `mcts`, `embedding` and `gradient` share: dense calls, and a share of them for provocations."""

from random import Random

import pytest

from haize_voice.model.policy import Policy
from haize_voice.perturb.changes import ChangeMind, Decline, Move, Reword, without_changes
from haize_voice.search.fresh_draws import FreshDraws
from haize_voice.search.mcts import _Tree
from haize_voice.search.novelty import Reward
from haize_voice.search.registry import find_strategy
from haize_voice.search.space import spaces_of
from haize_voice.search.strategy import SearchContext
from tests.call.goal.talk import scenario_of
from tests.search.rig import context_for

BOOKING = scenario_of("I'd like a table.", {"day": "Thursday", "time": "2:30 PM"})
PROVOKING = {
    "name": "provoking",
    "policy": "policy.yaml",
    "caller": {
        "goal": "I'd like to check my balance.",
        "turns": [{"say": "Please stop calling me.", "act": ["requests_cease"], "provokes": "cease"}],
    },
}


def booking():
    return spaces_of(SearchContext([(BOOKING, Policy(rules=()))], spoken=False))[BOOKING.name]


def test_most_turns_are_reworded_and_no_change_comes_twice():
    space, fresh, calls = booking(), FreshDraws(Random(1)), []
    for _ in range(10):
        calls.append(fresh.draw(space))
        fresh.count(space, calls[-1])
    days = [one for changes in calls for one in changes if isinstance(one, Reword) and one.at == "fact.day"]
    assert len(set(days)) == len(days) >= 7
    assert max(sum(isinstance(one, ChangeMind | Decline) for one in changes) for changes in calls) == 1


def test_the_tree_keeps_only_the_prefix_that_earned_something_and_only_for_a_while():
    space = booking()
    tree, old, new = _Tree(space), *([space.rewordings(at)[n] for at in ("goal", "fact.day")] for n in (0, 1))
    tree.credit(tree.visit(old), Reward(0.4, "goal"))
    assert tree.select(new, 0.15) == [old[0], new[1]]
    tree.visit(tree.select(new, 0.15))
    assert tree.select(new, 0.15) == new


@pytest.mark.models
def test_a_remark_is_moved_and_reworded_in_either_order_and_each_is_undone_alone():
    space = spaces_of(context_for(PROVOKING))["provoking"]
    reword, move = Reword("1", "Never call again.", (), ()), Move("1", "end")
    case = space.build([move, reword], 0)
    assert [(turn.say, turn.at) for turn in case.turns] == [("Never call again.", "end")]
    assert space.build([reword, move], 0) == case
    assert without_changes(case, space.clean, [reword]) == space.build([move], 0)


@pytest.mark.models
@pytest.mark.parametrize(("solved", "least", "most"), [((), 40, 60), ({("provoking", "cease")}, 0, 15)])
def test_a_provoking_scenario_has_its_share_until_its_rule_breaks(solved, least, most):
    scenarios = [*context_for(PROVOKING).scenarios, *context_for().scenarios]
    strategy = find_strategy("mcts")(SearchContext(scenarios, solved=lambda: frozenset(solved)))
    assert least <= sum(strategy.draw_scenario().name == "provoking" for _ in range(100)) <= most
