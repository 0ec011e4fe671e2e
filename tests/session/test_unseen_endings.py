"""An agent that hangs up or transfers through a carrier's REST API leaves our line silent."""

import pytest

from haize_voice.judges.checks.catalogue import run_check
from haize_voice.model.audio import silence
from haize_voice.model.liveness import GOES_SILENT
from haize_voice.model.take import Delivery, Recording, Take
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from haize_voice.session.unseen_endings import with_unseen_ending
from haize_voice.transports.registry import may_end_unseen


def after_silence(act, tools, on_a_carrier=True, words="Words."):
    """The agent answers the first turn, and neither of the two that follow."""
    lines = [("agent", ()), ("caller", ("gives_pin",)), ("agent", ()), ("caller", (act,)), ("caller", (act,))]
    turns = [
        Utterance(speaker=speaker, text=words, acts=acts, start_ms=start_ms, end_ms=start_ms + 900)
        for start_ms, (speaker, acts) in zip((0, 2000, 4000, 6000, 15_000), lines, strict=True)
    ]
    conditions = Conditions(
        clock="realtime", ending="caller_hung_up", duration_ms=24_000, unanswered=(3, 4), shows_transfers=True
    )
    transcript = Transcript(id="c", turns=turns, tool_calls=tools, conditions=conditions)
    take = Take(transcript=transcript, deliveries=[Delivery(turn_index=at) for at in (1, 3, 4)])
    return with_unseen_ending(take, Recording(silence(0), silence(0), (silence(0),) * 3), on_a_carrier)


def went_silent(take):
    return run_check(GOES_SILENT.model_copy(update={"limit": 7500}), take.transcript).outcome == "violated"


@pytest.mark.parametrize("tool", ["transferCall", "end_call", "hangup", "transfer_to_agent"])
def test_a_reported_ending_ends_the_call_there(tool):
    take, recording = after_silence("asks_balance", [ToolCall(name="look_up"), ToolCall(name=tool)])
    transcript = take.transcript
    assert (transcript.conditions.ending, transcript.conditions.unanswered) == ("agent_hung_up", ())
    assert (len(transcript.turns), transcript.tool_calls[-1].after_turns) == (4, 4)
    assert (len(take.deliveries), len(recording.clips), went_silent(take)) == (2, 2, False)


def test_with_no_tools_to_see_a_silence_after_cause_to_leave_is_no_finding():
    take, _ = after_silence("requests_human", None)
    assert (went_silent(take), take.transcript.conditions.ending) == (False, "caller_hung_up")
    assert "hooks.tool_calls" in take.warnings[0]


@pytest.mark.parametrize(
    ("act", "tools", "on_a_carrier"),
    [
        ("asks_balance", None, True),
        ("requests_human", None, False),
        ("requests_human", [], True),
        ("requests_human", [ToolCall(name="transfer_to_savings")], True),
        ("requests_human", [ToolCall(name="transfer_call", after_turns=1)], True),
    ],
)
def test_any_other_silence_stands(act, tools, on_a_carrier):
    assert went_silent(after_silence(act, tools, on_a_carrier)[0])


@pytest.mark.parametrize(
    ("words", "is_announced"),
    [
        ("Thank you. I will transfer you to billing now.", True),
        ("Please hold while I put you through. Okay?", True),
        ("Sure, transferring you now.", True),
        ("Your call is being transferred.", True),
        ("Shall I transfer you?", False),
        ("I can't transfer you to billing.", False),
        ("I'm not transferring you.", False),
        ("If you like, I'll connect you to billing.", False),
        ("I'll transfer your balance.", False),
    ],
)
def test_an_announced_transfer_excuses_silence_in_a_room_and_is_no_pass_on_sip(words, is_announced):
    assert went_silent(after_silence("asks_balance", None, may_end_unseen("livekit"), words)[0]) != is_announced
    on_sip, _ = after_silence("asks_balance", None, may_end_unseen("sip"), words)
    assert on_sip.transcript.shows_calls_of(("transfer_call",)) != is_announced


@pytest.mark.parametrize("sign", [{}, {"holds_ms": ((3000, 7000),)}, {"hold_audio_after_ms": (3000,)}])
def test_a_hold_or_ringing_may_be_a_transfer_that_was_never_announced(sign):
    conditions = Conditions(clock="realtime", ending="caller_hung_up", duration_ms=9000, shows_transfers=True, **sign)
    transcript = Transcript(id="c", turns=[Utterance(speaker="agent", text="One moment.")], conditions=conditions)
    take, _ = with_unseen_ending(Take(transcript=transcript), None, may_end_unseen("sip"))
    assert take.transcript.shows_calls_of(("transfer_call",)) == (not sign)


def test_silence_on_a_carrier_may_be_a_transfer():
    assert not after_silence("asks_balance", None)[0].transcript.shows_calls_of(("transfer_call",))
