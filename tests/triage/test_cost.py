"""How many calls, and rounds of calls, it takes to find the few changes that matter among many."""

import random

import pytest

from haize_voice.model.case import Case
from haize_voice.perturb.changes import Perturb, Reword, changes_in, with_changes
from haize_voice.triage.same_bug import cause_of
from tests.triage.rig import CLEAN, SCENARIO, DenseBug, SimulatedPlacer, call_with, dense_changes, hit_on, triage_of

BARGE_IN, WORDING = Perturb("3", "barge_in", 300), Reword("3", "Well, three.", (), ())
DENSE = with_changes(CLEAN, [*(one for one in dense_changes(random.Random(1)) if one.at != "3"), BARGE_IN, WORDING])


def needs(*cause):
    return lambda case: {"2", "3"} <= {turn.id for turn in case.turns} and {*cause} <= {*changes_in(case, CLEAN)}


def shrunk(bug, at_once):
    finding, placer = bug.triage(at_once)
    assert (finding.status, finding.shrunk, len(cause_of(finding))) == ("confirmed", True, len(bug.cause))
    assert bug.fails(finding.call.case) and finding.replay.violations >= 2 and finding.control.trials >= 2
    assert finding.rounds == placer.rounds
    return placer


@pytest.mark.parametrize("needed", [1, 2, 3])
def test_eight_calls_at_once_take_five_rounds(needed):
    for seed in range(3):
        placer = shrunk(DenseBug(random.Random(seed), needed), at_once=8)
        assert placer.rounds <= 5 and placer.most_in_flight <= 8


@pytest.mark.parametrize(("needed", "most_calls"), [(1, 14), (2, 22)])
def test_one_call_at_a_time_takes_few_calls(needed, most_calls):
    calls = [len(shrunk(DenseBug(random.Random(seed), needed), at_once=1).purposes) for seed in range(3)]
    assert sum(calls) <= most_calls * len(calls)


def test_the_same_calls_are_asked_for_whichever_ends_first():
    class Reversed(SimulatedPlacer):
        def delay(self):
            return 60 - len(self.keys)

    first, second = (kind(needs(BARGE_IN, WORDING), at_once=8, blamed="3") for kind in (SimulatedPlacer, Reversed))
    assert triage_of(hit_on(DENSE, "3"), first).call.case == triage_of(hit_on(DENSE, "3"), second).call.case
    assert sorted(first.keys) == sorted(second.keys)


@pytest.mark.parametrize(("cause", "innocent"), [(BARGE_IN, WORDING), (WORDING, BARGE_IN)])
def test_a_change_that_was_in_a_passing_call_is_tried_later(cause, innocent):
    earlier = [call_with(case, False).call for case in (CLEAN, with_changes(CLEAN, [innocent]))]
    tried = []
    placer = SimulatedPlacer(lambda case: tried.append(case) or needs(cause)(case), blamed="3")
    triage_of(hit_on(with_changes(CLEAN, [BARGE_IN, WORDING]), "3"), placer, calls=earlier)
    assert changes_in(tried[placer.purposes.index("shrink")], CLEAN) == (cause,)
    assert placer.purposes.count("control") == 1


def test_a_change_that_hides_the_bug_makes_no_other_seem_needed():
    muddle, mend = Reword("1", "Um.", (), ()), Reword("2", "I mean, two.", (), ())
    case = with_changes(CLEAN, [muddle, mend, BARGE_IN, WORDING])

    def fails(case):
        return needs(WORDING)(case) and (needs(mend)(case) or not needs(BARGE_IN)(case))

    assert cause_of(triage_of(hit_on(case, "3"), SimulatedPlacer(fails, at_once=8, blamed="3"))) == (WORDING,)


@pytest.mark.parametrize(("cause", "most_calls"), [((BARGE_IN,), 4), ((WORDING, BARGE_IN), 8), ((WORDING,), 12)])
def test_another_scenario_starts_from_the_known_cause(cause, most_calls):
    other = SCENARIO.model_copy(update={"name": "other"})
    first = hit_on(with_changes(Case.clean(other), [Perturb("3", "barge_in", 900)]), "3", scenario=other)
    known = triage_of(first, SimulatedPlacer(lambda case: bool(case.effects), blamed="3"))
    placer = SimulatedPlacer(needs(*cause), blamed="3")
    finding = triage_of(hit_on(DENSE, "3"), placer, calls=[call_with(CLEAN, False).call], findings=[known])
    assert (finding.status, finding.shrunk, cause_of(finding)) == ("confirmed", True, cause)
    assert finding.replay.violations >= 2 and len(placer.purposes) <= most_calls
