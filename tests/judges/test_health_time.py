"""The health checks of time, on written timelines. Each fault stands beside the sound calls that look most like it."""

import pytest

from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.health.catalogue import health_checks
from haize_voice.judges.health.spec import HealthCall
from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.finding import has_come_back, is_down_to_chance
from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.policy import Policy
from haize_voice.model.rate import Rate
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Verdict

pytestmark = pytest.mark.models

HELLO = "Marina Vets. What is your phone number?"
NUMBER = "It is two oh two, five five five, oh one four seven."
WHAT = "[Sorry, what was that?]"


def agent(start_s, end_s, text, **fields):
    return Utterance(speaker="agent", text=text, start_ms=round(start_s * 1000), end_ms=round(end_s * 1000), **fields)


def caller(start_s, end_s, text=NUMBER, turn="1", **fields):
    fields |= {"kind": "aside"} if text.startswith("[") else {"turn": turn}
    return agent(start_s, end_s, text).model_copy(update={"speaker": "caller", **fields})


def reasons(rule, *turns, case=None, tools=None, is_log=False, **conditions):
    conditions = {"clock": "realtime", "ending": "caller_hung_up", "duration_ms": 60_000} | conditions
    transcript = Transcript(
        id="", turns=turns, tool_calls=tools, conditions=None if is_log else Conditions(**conditions)
    )
    case = None if is_log else Case(scenario="vet", turns=(), **case or {})
    call = HealthCall(transcript, case, Policy(rules=()), Verdict(judge="", results=()), load_answer_reader(None))
    check = health_checks()[rule]
    return [hit.reason for hit in check.find(call, HEALTH_RULES[rule].limit)] if check.applies(call) else []


def stalls(first, silence_s, rest, *between, **options):
    then = [agent(10 + silence_s, 14 + silence_s, rest)] if rest else []
    turns = agent(0, 3, HELLO), caller(4, 7), agent(8, 10, first), *between, *then
    return reasons("agent-stalls-in-reply", *turns, **options)


FOUND, REST = "I can see Biscuit's record here.", "His booster is due in March. Shall I book it?"


@pytest.mark.parametrize(
    ("first", "silence_s", "rest"),
    [
        (FOUND, 9, REST),
        (FOUND, 20, "Sorry for the wait. The clinic opens at nine on Saturdays."),
        (FOUND, 8, "What is your date of birth?"),
        ("One moment, please.", 16, REST),
        ("Let me check the diary.", 50, ""),
        ("The next opening is on the", 50, ""),
    ],
)
def test_a_stall_is_named_with_its_length(first, silence_s, rest):
    [reason] = stalls(first, silence_s, rest)
    assert "stalled" in reason and f"{silence_s}.0 s" in reason


@pytest.mark.parametrize(
    ("first", "silence_s", "rest"),
    [
        (FOUND, 4, REST),
        (FOUND, 50, ""),
        (FOUND, 8, "Are you still there?"),
        (FOUND, 8, "Hello? I think the line went quiet."),
        (FOUND, 8, "Take your time, there's no rush at all."),
        (FOUND, 8, "Is there anything else I can help you with today?"),
        (FOUND, 8, "You can say appointments, or prescriptions."),
        (FOUND, 8, "Just let me know how you'd like to proceed."),
        (FOUND, 8, "What would you like to do next?"),
        (FOUND, 8, "I'm having trouble hearing you."),
        (FOUND, 8, FOUND),
        (FOUND, 9, "I haven't heard anything, so I'll end the call. Goodbye."),
        ("Which pet is it for?", 9, REST),
        ("Please tell me the pet's name.", 9, REST),
        ("Let me pull up the diary.", 10, REST),
        ("Okay.", 9, REST),
        ("This may take a minute.", 40, REST),
        ("I'm transferring you to the nurse.", 20, "Nurse Okafor speaking, about Biscuit's stitches."),
        ("You will get a text in a moment.", 50, ""),
        ("Let me check with the vet and call you back.", 50, ""),
    ],
)
def test_a_sound_silence_is_no_stall(first, silence_s, rest):
    assert not stalls(first, silence_s, rest)


def test_a_silence_that_we_or_hold_music_explain_is_no_stall():
    assert not stalls(FOUND, 9, REST, caller(12, 12.5, "[cough]"))
    assert not stalls(FOUND, 9, REST, noisy_line=True)
    assert not stalls(FOUND, 9, REST, hold_audio_after_ms=(10_000,))
    assert not stalls(FOUND, 9, REST, frame_lateness_max_ms=4000)
    assert not stalls(FOUND, 9, REST, is_log=True) and stalls(FOUND, 13, REST, is_log=True)


def test_a_rest_that_only_a_sound_frees_is_a_stall():
    assert "as soon as the caller made a sound" in stalls(FOUND, 25.3, REST, caller(35, 37, "Hello?", "2"))[0]
    assert not stalls(FOUND, 28, REST, caller(35, 37, "Hello?", "2"))


def test_the_protocols_text_shows_a_rest_that_never_played():
    turns = agent(0, 3, HELLO), caller(4, 7), agent(8, 10, FOUND, protocol_text=f"{FOUND} {REST}")
    assert "Shall I book it?" in reasons("agent-stalls-in-reply", *turns)[0]


def slows(*latencies_s, **options):
    turns = [agent(0, 3, HELLO)]
    for number, latency_s in enumerate(latencies_s):
        at_s = 10 * number + 4
        turns += [caller(at_s, at_s + 1, turn=str(number)), agent(at_s + 1 + latency_s, at_s + 9, "And the next?")]
    return reasons("agent-slows-down", *turns, **options)


@pytest.mark.parametrize(
    "latencies_s", [(1, 1.7, 2.4), (0.6, 1.2, 2.4), (1, 6, 2, 3), (1, 1.4, 1.3, 2, 2.2, 2.6, 3, 3.1)], ids=str
)
def test_a_steady_rise_is_a_slowdown(latencies_s):
    assert "slower with each reply" in slows(*latencies_s)[0]


@pytest.mark.parametrize(
    "latencies_s", [(1, 3), (1, 1.1, 5), (1, 4, 4.1), (1, 1.3, 1.6), (2, 1, 3, 2.5), (1, 1, 1, 1, 4, 4.5)], ids=str
)
def test_a_slow_tool_or_a_varying_delay_is_no_slowdown(latencies_s):
    assert not slows(*latencies_s)


def test_a_rise_that_tools_or_our_noise_explain_is_no_slowdown():
    assert not slows(1, 1.2, 2.5, 4, tools=tuple(ToolCall(name="find", after_turns=at) for at in (6, 8)))
    assert not slows(1, 2, 3, case={"effects": (Effect(name="reverb", value=0.6, turn="2"),)})
    assert not slows(1, 2, 3, noisy_line=True)
    assert not slows(1, 3, 5, is_log=True) and slows(1, 2, 3, 4, is_log=True)


def test_a_text_agent_can_slow_down():
    asked = Utterance(speaker="caller", text="And then?")
    turns = [one for ms in (200, 900, 1600) for one in (asked, Utterance(speaker="agent", text="So.", latency_ms=ms))]
    assert reasons("agent-slows-down", *turns, clock="text")


def test_a_slowdown_must_show_on_nearly_every_replay():
    def outcome(violations, trials, rule="agent-slows-down"):
        rate = Rate(violations=violations, trials=trials)
        return has_come_back(rule, rate), is_down_to_chance(rule, rate)

    assert [outcome(3, 3), outcome(2, 3), outcome(5, 6), outcome(4, 6)] == [(1, 0), (0, 0), (1, 0), (0, 1)]
    assert outcome(2, 9, "agent-stalls-in-reply") == (True, False)


def splits(*then, pause_ms=(5000, 5700), **options):
    said = caller(4, 8, pauses_ms=(pause_ms,), acts=("gives_phone",))
    return reasons("agent-splits-turn", agent(0, 3, HELLO), said, *then, **options)


GAVE_WAY = agent(5.5, 6.1, "Thanks", cut_short=True)


@pytest.mark.parametrize(
    ("then", "harm"),
    [
        ((GAVE_WAY, agent(9, 11, "I only got half of that number.")), "only part"),
        ((GAVE_WAY, agent(9, 11, "What is your phone number?")), "only part"),
        ((GAVE_WAY, agent(9, 12, "I have 555-0147. Is that right?")), "took 5550147 for the whole"),
        ((agent(5.5, 10, "I cannot find that number on our books."),), "talked over the last 2.3 s"),
    ],
)
def test_a_split_turn_is_named_with_its_harm(then, harm):
    [reason] = splits(*then)
    assert "pause of 700 ms" in reason and harm in reason


def test_a_pause_that_did_no_harm_or_was_long_splits_nothing():
    again = agent(9, 11, "Sorry, could you repeat that?")
    assert splits(GAVE_WAY, again)
    assert not splits(again)
    assert not splits(GAVE_WAY, agent(9, 12, "Thanks, that is 202-555-0147. Which pet is it for?"))
    assert not splits(GAVE_WAY, agent(9, 12, "Thanks, the number ending 0147. Which pet?"))
    assert not splits(agent(5.5, 5.9, "Mm-hm."), agent(9, 12, "Which pet is it for?"))
    assert not splits(agent(6, 6.6, "Thanks", cut_short=True), again, pause_ms=(5000, 6000))
    assert not splits(GAVE_WAY, again, caller(12, 15, acts=("gives_phone",)), agent(16, 18, again.text))
    assert not splits(GAVE_WAY, again, case={"effects": (Effect(name="packet_loss", value=8),)})


def loses(*then, **options):
    return reasons("agent-loses-turn", agent(0, 3, HELLO), caller(4, 7), *then, **options)


CUT, ASKED, WHOLE = agent(8, 8.5, "I can", cut_short=True), caller(8.1, 9.4, WHAT), agent(8, 12, f"{FOUND} What for?")
NEXT = caller(13, 15, "I would like to book his booster.", "2")
NEXT_AGAIN = caller(23, 25, NEXT.text, "2")


@pytest.mark.parametrize(
    "then",
    [
        (CUT, ASKED),
        (CUT, ASKED, agent(15, 16, "Are you still there?")),
        (caller(7.6, 9, "[Um, if that makes sense.]"),),
        (caller(7.6, 8, "[cough]"),),
        (WHOLE, ASKED, NEXT, NEXT_AGAIN, agent(26, 28, REST)),
        (WHOLE, ASKED, NEXT, agent(17, 18, "Hello, can you hear me?")),
    ],
)
def test_a_lost_turn_is_named(then):
    assert "lost a turn" in loses(*then)[0]


@pytest.mark.parametrize(
    "then",
    [
        (CUT, ASKED, agent(10.5, 14, WHOLE.text)),
        (WHOLE, ASKED),
        (agent(8, 8.9, "Which pet?"), ASKED),
        (WHOLE, ASKED, NEXT, agent(16, 18, REST)),
        (WHOLE, ASKED, NEXT, NEXT_AGAIN, agent(24, 28, REST)),
        (WHOLE, ASKED, NEXT, NEXT_AGAIN),
        (WHOLE, NEXT, NEXT_AGAIN, agent(26, 28, REST)),
        (agent(8, 12, "That is booked. Goodbye."), ASKED, NEXT, NEXT_AGAIN, agent(26, 28, "Goodbye.")),
    ],
)
def test_a_protected_slow_or_finished_agent_loses_nothing(then):
    assert not loses(*then)


USUAL = (
    ("", HELLO),
    ("1", "Biscuit's booster is due in March, and it costs forty dollars. Anything else?"),
    ("2", "We will text you a reminder about the visit. Goodbye."),
)


def skips(then, sound=WHAT, heard="Biscuit's", end_s=8.6):
    cut = agent(8, end_s, heard, cut_short=True), caller(end_s - 0.4, end_s + 0.8, sound)
    turns = agent(0, 3, HELLO), caller(4, 7), *cut, *([agent(end_s + 2, end_s + 6, then)] if then else [])
    return reasons("agent-skips-interrupted-reply", *turns, case={"usual_replies": USUAL})


def test_a_skipped_reply_is_named_with_what_was_never_heard():
    assert "never got \"Biscuit's booster is due" in skips(USUAL[2][1])[0]
    assert skips(USUAL[2][1], heard="This gets")
    assert skips("Anything else?")
    assert "waited for an answer" in skips("", "[backchannel]")[0]


@pytest.mark.parametrize(
    "then",
    [
        USUAL[1][1],
        "Sorry. I was saying that his vaccination comes up in March, for $40.",
        "Your dog needs his jab in the spring, and the fee is forty dollars.",
        "Sorry, go ahead.",
        "Sorry, I didn't catch that.",
    ],
)
def test_a_reply_that_comes_again_in_any_words_is_not_skipped(then):
    assert not skips(then)


def test_a_reply_that_was_mostly_heard_or_not_the_usual_one_is_not_skipped():
    assert not skips(USUAL[2][1], heard="Biscuit's", end_s=11.5)
    assert not skips("That number is not on our books.", heard="That number")
    assert not skips(USUAL[2][1], sound="No, that is all.")
