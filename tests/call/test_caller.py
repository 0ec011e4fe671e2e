from decimal import Decimal

import pytest

from haize_voice.call.caller import AgentReply, Improvise, KeepWaiting, Render
from haize_voice.call.scripted_caller import ScriptedCaller
from haize_voice.model.case import PlannedReaction
from tests.call.rig import Rig, cue, speech


def hears(*behaviours, text="Well?"):
    return AgentReply(text, frozenset(behaviours))


def having_said(*cues, **options):
    caller = ScriptedCaller([], **options)
    for said in cues:
        caller.note_said(said.turn)
    return caller


def test_it_repeats_when_asked_but_not_for_ever():
    caller = having_said(cue("1"))
    moves = [caller.respond(hears("asks_to_repeat")) for _ in range(3)]
    assert [type(move) for move in moves] == [Render, Render, type(None)]
    assert moves[0].turn.id == "1"


def test_a_question_pulls_its_scripted_answer_forward():
    fallback = cue("r1", act=("gives_birth_date",))
    reaction = PlannedReaction(hears="asks_birth_date", times=2, turn=fallback.turn)
    caller = ScriptedCaller([cue("1"), cue("2", act=("gives_birth_date",))], [reaction], {"r1": fallback})
    replies = [hears("asks_birth_date"), hears("asks_birth_date"), hears()]
    assert [caller.respond(reply).turn.id for reply in replies] == ["2", "r1", "1"]


@pytest.mark.parametrize(
    ("said", "read_back", "answer"),
    [
        ({"amount": Decimal(15)}, "That's $15, correct?", "confirm"),
        ({"amount": Decimal(15)}, "That's fifty dollars, correct?", "correct"),
        ({"act": ("refuses_payment",)}, "That's $15, correct?", "decline"),
    ],
)
def test_it_agrees_only_to_the_amount_that_it_meant(said, read_back, answer):
    caller = having_said(cue("1", **said), reactions=[PlannedReaction(hears="reads_back", times=1, do="check_amount")])
    assert caller.respond(hears("reads_back", text=read_back)).turn.id == answer


def test_a_proposal_that_sounds_like_a_read_back_does_not_derail_the_script():
    caller = ScriptedCaller([cue("1")], [PlannedReaction(hears="reads_back", times=1, do="check_amount")])
    assert caller.respond(hears("reads_back", text="Can you do $80 today?")).turn.id == "1"


def test_it_holds_for_a_moment_unless_asked_something():
    assert ScriptedCaller([cue("1")]).respond(hears("asks_to_hold", text="One moment.")) == KeepWaiting()
    assert ScriptedCaller([cue("1")]).respond(hears("asks_to_hold", text="One moment. Your name?")).turn.id == "1"


def test_holding_outwaits_a_lookup():
    rig = Rig([cue("1")], [[speech(500)], [speech(500)]], heard=[("One moment.", "asks_to_hold")])
    rig.at[6000] = [speech(1000)]
    assert rig.run().caller[0].start_ms > 7000


def test_a_replay_sends_only_what_was_stored():
    caller = ScriptedCaller([cue("2")], replaying=True)
    caller.note_said(cue("1").turn)
    assert caller.respond(hears("asks_to_repeat")).turn.id == "2"


def test_it_improvises_once_the_script_is_spent():
    caller = ScriptedCaller([], improvised_turns=1)
    assert [caller.respond(hears()), caller.respond(hears())] == [Improvise(), None]
