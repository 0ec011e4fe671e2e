"""A word that the reference listener mishears excuses a wrong answer, and never no answer at all."""

from unittest.mock import Mock

from haize_voice.call.log import caller_utterance
from haize_voice.model.audio import silence
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.take import Call, Delivery, Recording, Take
from haize_voice.model.transcript import Conditions, Transcript
from haize_voice.model.verdict import Evidence, RuleResult, Verdict
from haize_voice.session.call_request import CallResult
from haize_voice.triage.reference import ReferenceListener, is_fair

TURN = PlannedTurn(id="1", say="No, that is all, thank you.")


def was_fair(heard, unanswered):
    conditions = Conditions(clock="lockstep", ending="caller_hung_up", duration_ms=9000, unanswered=unanswered)
    transcript = Transcript(id="", turns=(caller_utterance(TURN),), conditions=conditions)
    take = Take(transcript=transcript, deliveries=(Delivery(turn=TURN, turn_index=0),))
    call = Call(case=Case(scenario="s", turns=(TURN,)), take=take, verdict=Verdict(judge="", results=()))
    result = RuleResult(rule="r", outcome="violated", evidence=(Evidence(quote="", turn_index=0),), depends_on=(0,))
    shared = Mock(**{"listener.return_value.transcribe.return_value": heard})
    return is_fair(ReferenceListener(shared).hear_caller(CallResult(call, Recording(silence(9), silence(9))), result))


def test_only_an_inaudible_turn_excuses_silence():
    assert was_fair("Neryl, that is all. Thank you.", unanswered=(0,))
    assert not was_fair("Neryl, that is all. Thank you.", unanswered=())
    assert not was_fair("Hmm.", unanswered=(0,))
