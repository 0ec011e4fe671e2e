import pytest

from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.effect import Effect
from haize_voice.model.scenario import Scenario
from haize_voice.perturb.changes import (
    END,
    ChangeVoice,
    Insert,
    Perturb,
    Reword,
    Swap,
    changes_in,
    with_changes,
    without_changes,
)
from haize_voice.perturb.descriptions import describe_changes

CALLER = {"turns": [{"say": "One."}, {"say": "Two."}], "reactions": [{"hears": "asks_name", "say": "Jordan."}]}
CLEAN = Case.clean(Scenario(name="s", policy="p", caller=CALLER))


@pytest.mark.parametrize(
    ("change", "described"),
    [
        (Perturb("2", "babble", 9, span=(0, 500)), ("acoustics", "babble at 9 dB from 0 to 500 ms on turn 2")),
        (Reword("r1", "It's Jordan.", ("casual",), ()), ("wording", 'the wording "It\'s Jordan." on turn r1')),
        (Insert(END, ("Who is this?",), "small_talk"), ("turns", 'the added turn "Who is this?"')),
        (Swap("1"), ("turns", "the turns in the order 2, 1")),
        (ChangeVoice("ljspeech"), ("voice", "the voice ljspeech")),
    ],
)
def test_a_change_is_read_back_described_and_undone(change, described):
    case = with_changes(CLEAN, [change])
    assert changes_in(case, CLEAN) == (change,)
    assert describe_changes(case, CLEAN) == [described]
    assert without_changes(case, CLEAN, changes_in(case, CLEAN)) == CLEAN


def test_undoing_an_added_turn_takes_its_effects_and_leaves_the_other_ids():
    case = with_changes(CLEAN, [Insert("1", ("Hello?",), "small_talk", 300), Insert("2", ("Well.",), "small_talk")])
    simpler = without_changes(case, CLEAN, changes_in(case, CLEAN)[:1])
    assert ([turn.id for turn in simpler.turns], simpler.effects) == (["1", "a2", "2"], ())


def test_an_improvised_call_that_was_made_a_script_may_hold_a_reaction():
    one, two, reaction = CLEAN.all_turns()
    turns = (one, reaction, two, PlannedTurn(id="i7", say="And?"))
    case = CLEAN.changed(turns=turns, reactions=(), effects=(Effect(name="ulaw", turn="i7"),))
    assert changes_in(case, CLEAN) == (Insert(END, ("And?",), "added"), Perturb("i7", "ulaw"))
