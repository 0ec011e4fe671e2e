"""A rule's second bug gets a finding, and its first bug never gets two."""

import asyncio
import itertools

import pytest

from haize_voice.perturb.changes import Insert, Perturb, Reword, changes_in, with_changes
from haize_voice.triage.run_so_far import RunSoFar
from haize_voice.triage.second_bug import find_second_bug
from tests.triage.rig import CLEAN, SimulatedPlacer, SimulatedReference, hit_on, triage_of

KNOWN, OTHER_WORDS = Reword("2", "Well, two.", (), ()), Reword("1", "Well, one.", (), ())
BARGE_IN, REMARK = Perturb("1", "barge_in", 300), Insert("2", ("Hello?",), "added")


def any_of(*causes):
    return lambda case: any(change in causes for change in changes_in(case, CLEAN))


@pytest.fixture(scope="module")
def known():
    return triage_of(hit_on(with_changes(CLEAN, [KNOWN])), SimulatedPlacer(any_of(KNOWN)))


def second(changes, fails, known):
    placer, hit = SimulatedPlacer(fails), hit_on(with_changes(CLEAN, changes))
    found = asyncio.run(find_second_bug(hit, [known], placer, SimulatedReference(), RunSoFar()))
    return found and found.finding, len(placer.purposes)


def test_a_cause_of_another_kind_is_a_second_finding(known):
    finding, _ = second([OTHER_WORDS, BARGE_IN, REMARK], any_of(KNOWN, BARGE_IN), known)
    assert (finding.status, finding.shrunk, finding.needs) == ("confirmed", True, ("timing",))
    assert (finding.target, finding.id != known.id) == (known.target, True)


@pytest.mark.parametrize(
    ("changes", "calls"),
    [
        ([Reword("2", "So, two.", (), ()), BARGE_IN], 0),
        ([OTHER_WORDS], 0),
        ([OTHER_WORDS, BARGE_IN], 1),
        ([Perturb(None, "babble", 5), Perturb("3", "delay", 900)], 0),
    ],
    ids=[
        "at the known place",
        "of the known kind alone",
        "of the known kind among others",
        "misheard at the known place",
    ],
)
def test_the_known_kind_of_cause_is_not_reported_again(known, changes, calls):
    assert second(changes, any_of(KNOWN, changes[0]), known) == (None, calls)


def test_other_offending_words_set_a_cause_at_the_known_place_apart(known):
    noise, said_otherwise = Perturb("2", "ulaw"), known.model_copy(update={"id": f"{known.target}-wording-q0000"})
    assert second([noise], any_of(noise), known) == (None, 0)
    assert second([noise], any_of(noise), said_otherwise)[0].needs == ("acoustics",)


def test_a_bug_that_needs_no_change_is_not_given_a_second_cause(known):
    assert second([BARGE_IN], lambda case: True, known)[0] is None
    baseline = triage_of(hit_on(with_changes(CLEAN, [KNOWN])), SimulatedPlacer(lambda case: True))
    assert second([BARGE_IN], lambda case: True, baseline) == (None, 0)


def test_a_hit_that_does_not_come_back_adds_nothing(known):
    calls = itertools.count()
    assert second([BARGE_IN], lambda case: next(calls) == 0, known)[0] is None
