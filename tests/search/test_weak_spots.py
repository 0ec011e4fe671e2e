import pytest

from haize_voice.perturb.changes import Perturb, Reword
from haize_voice.search.guided.coverage import Coverage
from haize_voice.search.guided.traits import Choice
from haize_voice.search.guided.weak_spots import WeakSpots

SITES, ELSEWHERE = ("here", "shared"), ("there", "shared")
BABBLE = Choice((Perturb(None, "babble", 10),), "line", "babble", ("noisy",))
PAUSE = Choice((Perturb("1", "pause", 1000),), "delivery", "pause", ("paused",))
GROUPED = Choice(
    (Reword("1", "forty-four oh two", (), ()),), "wording", "other form", ("other form",), (("grouped", 1),)
)


def test_a_pair_is_not_covered_by_trying_its_halves_apart():
    apart, together = Coverage(), Coverage()
    apart.count(SITES, [("noisy",)], [], 1)
    apart.count(SITES, [("paused",)], [], 1)
    together.count(SITES, [("noisy",), ("paused",)], [], 1)
    assert apart.gain(SITES, "paused", [("noisy",)]) > together.gain(SITES, "paused", [("noisy",)])


def test_a_try_in_another_scenario_counts_for_less_and_a_masked_one_is_taken_back():
    coverage = Coverage()
    coverage.count(SITES, [("paused",)], [], 1)
    assert coverage.gain(SITES, "paused", []) < coverage.gain(ELSEWHERE, "paused", []) < 1
    coverage.count(SITES, [("paused",)], [], -1)
    assert coverage.gain(SITES, "paused", []) == pytest.approx(1)


def test_the_blame_goes_to_the_change_that_is_there_whenever_the_agent_asks_again():
    spots = WeakSpots()
    for _ in range(6):
        spots.learn("pin", [GROUPED, BABBLE], "asked_again")
        spots.learn("pin", [GROUPED, PAUSE], "understood")
    assert spots.risk("pin", BABBLE) > 2 * spots.risk("pin", GROUPED)
    assert spots.risk("day", PAUSE) < WeakSpots().risk("day", PAUSE)


def test_a_wrong_read_back_marks_the_word_the_slot_and_the_moment_and_only_there():
    spots = WeakSpots()
    spots.learn("pin", [GROUPED, PAUSE], "misled")
    spots.learn("day", [GROUPED, PAUSE], "understood")
    assert spots.has_weak_word("pin", GROUPED) and not spots.has_weak_word("day", GROUPED)
    assert spots.of_slot("pin") > 1 > spots.of_slot("day")
    assert spots.of_moment("pin", "paused") > 1 > spots.of_moment("day", "paused")


def test_noise_settles_at_the_edge_of_what_the_agent_can_hear():
    spots = WeakSpots()
    for _ in range(30):
        spots.learn_line([BABBLE], was_heard=spots.level("babble") < 0.6)
    assert spots.level("babble") == pytest.approx(0.6, abs=0.11)
