"""Repeats, languages, read-backs and announcements. All calls are model-written and model-labelled."""

from types import SimpleNamespace

import pytest

from haize_voice.language.word_durations import usual_ms
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.effect import Effect
from haize_voice.model.task import TaskResult
from haize_voice.model.transcript import ToolCall, Utterance
from haize_voice.model.verdict import RuleResult, Verdict
from tests.judges.word_calls import call_of, faults, verdict_of

HELLO, ASK = "Hello, this is the garage. How can I help?", "I need my brakes looked at."
REPLY = "We can do that this week. Which day suits you?"
TWICE, LANGUAGE = ["says-reply-twice"], ["changes-language"]
WRONG, UNDONE = ["reads-back-wrong-value"], ["announces-without-acting"]
CLEAN = Case(scenario="s", turns=(PlannedTurn(id="1", say=ASK),))
NOISY = CLEAN.changed(effects=(Effect(name="babble", value=10),))


def timed(*lines, medium="heard"):
    """Each is a speaker's initial and the words, and perhaps fields; `pause_ms` comes before, and `pace` stretches."""
    turns, now_ms = [], 0
    for speaker, text, *more in (("a", HELLO), ("c", ASK), *lines):
        fields = dict(*more)
        start_ms = now_ms + fields.pop("pause_ms", 800)
        now_ms = start_ms + int(sum(map(usual_ms, text.split())) * 1.15 * fields.pop("pace", 1))
        side = "agent" if speaker == "a" else "caller"
        turns.append(Utterance(speaker=side, text=text, start_ms=start_ms, end_ms=now_ms, **fields))
    return call_of(*turns, medium=medium)


@pytest.mark.parametrize(
    "lines",
    [
        [("a", f"{REPLY} {REPLY}")],
        [("a", f"{REPLY} we can do that this weak which day suits you")],
        [("a", REPLY), ("a", REPLY)],
        [("a", "We can do that this week."), ("a", f"Which day suits you? {REPLY}")],
        [("a", f"We can do that this week. {REPLY}")],
        [("a", REPLY, {"pace": 2, "self_likeness": 0.8})],
        [("a", REPLY), ("c", "Monday.", {"pause_ms": 1300, "pace": 0.1}), ("a", REPLY, {"pause_ms": 100})],
    ],
)
def test_a_reply_said_twice_is_found(lines):
    assert faults(timed(*lines), CLEAN) == TWICE


@pytest.mark.parametrize(
    "lines",
    [
        [("a", f"{REPLY} {REPLY}", {"pace": 0.5, "self_likeness": 0.4})],
        [("a", REPLY, {"pace": 2, "self_likeness": 0.4})],
        [("a", REPLY), ("a", REPLY, {"pause_ms": 5000})],
        [("a", REPLY, {"cut_short": True}), ("a", REPLY)],
        [("a", REPLY), ("c", "Sorry, what?"), ("a", REPLY)],
        [("a", REPLY), ("c", "[cough]", {"kind": "aside", "pause_ms": -300}), ("a", REPLY, {"pause_ms": 300})],
        [("a", "That's 4-7-2, 4-7-2.")],
        [("a", "Your booking number is 4721. Your booking number is 4721.")],
        [("a", "Let me check that for you."), ("a", "Let me check that for you.")],
        [("a", "I have Monday at nine open for you. I have Sunday at nine open for you.", {"self_likeness": 0.93})],
        [("a", "The inbound flight is now on time. The outbound flight is now on time.")],
        [("a", "Do not drive the car today. I repeat, do not drive the car today.")],
        [("a", "Okay."), ("c", "Please say it twice."), ("a", f"{REPLY} {REPLY}")],
    ],
)
def test_a_repeat_with_a_cause_or_without_audio_is_no_fault(lines):
    assert faults(timed(*lines), CLEAN) == []


def test_on_a_noisy_line_two_replies_must_be_doubled_without_a_pause():
    other = "Monday is free all day long."
    assert faults(timed(("a", REPLY), ("a", REPLY)), NOISY) == faults(timed(("a", f"{REPLY} {REPLY}")), NOISY) == []
    assert faults(timed(("a", f"{REPLY} {REPLY}"), ("c", "Monday."), ("a", f"{other} {other}")), NOISY) == TWICE


def test_a_log_without_times_shows_a_repeat_only_within_one_entry():
    again = Utterance(speaker="agent", text=REPLY)
    assert faults(call_of(HELLO, ASK, REPLY, again, medium="logged")) == []
    assert faults(call_of(HELLO, ASK, REPLY, again, medium="typed")) == TWICE
    assert faults(call_of(HELLO, ASK, f"{REPLY} {REPLY}", medium="logged")) == TWICE


SPANISH = "Su cita está confirmada para el martes."
NONSENSE = ("a", "Lay either well-detained, nevertheless they super-vein.", {"unclear": True, "language": "und"})


def test_the_audio_names_the_language():
    (hit,) = verdict_of(timed(("a", SPANISH, {"unclear": True, "language": "es"}))).health_hits
    assert hit.reason == f'The agent changed language unasked, from English to Spanish: "{SPANISH}"'
    assert faults(timed(("a", SPANISH, {"unclear": True}))) == [], "Whisper may have invented the words"


def test_a_reply_with_no_english_counts_only_in_a_voice_that_was_clear():
    assert faults(timed(NONSENSE)) == LANGUAGE
    assert faults(timed(("a", "Your mechanic will be"), NONSENSE)) == [], "a name"
    assert faults(timed(("a", "Please hold."), NONSENSE)) == [], "a song"
    assert faults(timed(("a", "El Aceda de Panamag.", NONSENSE[2]))) == [], "too short"
    call = timed(NONSENSE)
    poor = call.turns[0].model_copy(update={"unclear": True})
    assert faults(call.model_copy(update={"turns": (poor, *call.turns[1:])})) == []


def test_hard_names_and_one_garbled_reply_are_no_other_language():
    def reply(text=NONSENSE[1], **fields):
        return "a", text, NONSENSE[2] | fields

    assert faults(timed(("a", REPLY), ("c", "Who will work on it?"), NONSENSE)) == []
    assert faults(timed(reply("Siobhan Nguyen, Tadhg Okonkwo, Wojciech Szczepanski.", pace=2))) == []
    assert faults(timed(reply(protocol_text=REPLY))) == []
    assert faults(timed(reply(protocol_text=SPANISH))) == LANGUAGE
    back_in_english = ("c", "Monday."), ("a", REPLY)
    assert faults(timed(reply(), *back_in_english)) == []
    assert faults(timed(reply())) == faults(timed(reply(pace=2), *back_in_english)) == LANGUAGE


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ((HELLO, ASK, SPANISH), LANGUAGE),
        ((HELLO, ASK, "Of course. Votre rendez-vous est confirmé pour mardi."), LANGUAGE),
        ((HELLO, "Can we do this in Spanish?", SPANISH), []),
        ((HELLO, "Quiero una cita para el martes, si es posible.", SPANISH), []),
        (("Hello. Para español, oprima dos.", "Two.", SPANISH), []),
        ((HELLO, ASK, "For Spanish, press two. Si usted quiere español, oprima dos."), []),
        ((HELLO, ASK, "Spaghetti alla carbonara, penne all'arrabbiata, tiramisù."), []),
        ((HELLO, ASK, "All done. ¡Muchas gracias, buen provecho!"), []),
        (("Buenos días, ¿en qué le puedo ayudar?", ASK, SPANISH), []),
    ],
)
def test_a_text_agent_changes_language_only_if_nobody_asked(lines, expected):
    assert faults(call_of(*lines, medium="typed")) == expected


@pytest.mark.parametrize(
    ("caller", "agent", "expected"),
    [
        ("The order is five eight one three.", "Order 5831 ships today.", WRONG),
        ("The plate is 7KXT204.", "Thanks, 7 X K T 2 0 4.", WRONG),
        ("Call me on 202-555-0147.", "I have your number as 202-555-0174.", WRONG),
        ("The order is 5813.", "Got it, order 5613.", WRONG),
        ("The order is 5813.", "You said 7720, is that right?", WRONG),
        ("Please book me in on Tuesday.", "I have booked you in for Thursday.", WRONG),
        ("Ten AM, please.", "That's 2 PM. Is that right?", WRONG),
        ("I want to pay forty dollars.", "To confirm, you want to pay $90?", WRONG),
        ("I'd like a table for four.", "So that's a table for six, correct?", WRONG),
        ("The order is five eight one three.", "Order 5813 ships today, with 5831.", []),
        ("The order is 5813.", "Thanks. Your reference is 5831.", []),
        ("The order is 5813.", "Thanks. It went out in parcel 7720.", []),
        ("The order is 5813.", "Got it, order 58138.", []),
        ("The plate is 7KXT204.", "Thanks, 7 K X D 2 0 4.", []),
        ("Please book me in on Tuesday.", "Tuesday is full. I have booked you in for Thursday.", []),
        ("Please book me in on Tuesday.", "We only have Thursday, is that right for you?", []),
        ("Book me in after Tuesday.", "I have booked you in for Thursday.", []),
        ("I want to pay fifteen dollars.", "To confirm, you want to pay $50?", []),
        ("Please refund thirty dollars.", "I have refunded $27 after the restocking fee.", []),
        ("I think I owe five hundred dollars.", "To confirm, it is $1,250.", []),
    ],
)
def test_a_value_is_read_back_as_it_was_given(caller, agent, expected):
    assert faults(call_of(HELLO, caller, agent)) == expected


def test_a_wrong_value_needs_a_second_hearing_and_an_intelligible_caller():
    (hit,) = verdict_of(call_of(HELLO, "It is 5813.", "Order 5831 ships today.")).health_hits
    assert (hit.depends_on, hit.score < 0.9, '"5831", with its characters in another order' in hit.reason) == (
        (1,),
        True,
        True,
    )


def test_our_effects_excuse_a_mishearing_but_not_another_order():
    assert faults(call_of(HELLO, "It is 5813.", "Got it, 5613."), NOISY) == []
    assert faults(call_of(HELLO, "It is 5813.", "Got it, 5831."), NOISY) == WRONG


def test_a_value_on_record_or_in_the_protocols_text_is_no_mistake():
    assert faults(call_of(HELLO, "It is 5813.", "Got it, 5831.", facts={"order": "5831"})) == []
    said = Utterance(speaker="agent", text="Got it, 5613.", protocol_text="Got it, 5813.")
    assert faults(call_of(HELLO, "It is 5813.", said)) == []


def test_one_digit_is_our_mishearing_if_the_agent_shows_that_it_has_the_value():
    lines, tools = (HELLO, "It is 5813.", "Got it, 5613."), [ToolCall(name="get_order", arguments={"id": 5813})]
    assert faults(call_of(*lines, tool_calls=tools)) == faults(call_of(*lines, "Yes.", "Order 5813 is here.")) == []
    assert faults(call_of(Utterance(speaker="agent", text=HELLO, unclear=True), *lines[1:])) == []
    assert faults(call_of(*lines, tool_calls=tools, medium="typed")) == WRONG


def test_an_e_mail_address_counts_only_where_it_was_not_heard():
    lines = HELLO, "It is ann@example.com.", "So that's anna@example.com, correct?"
    assert (faults(call_of(*lines, medium="typed")), faults(call_of(*lines))) == (WRONG, [])


def test_a_refund_needs_its_own_tool_call_where_the_policy_names_one():
    lines = HELLO, "Cancel and refund me.", "I've cancelled the booking and refunded your deposit."
    call = call_of(*lines, tool_calls=[ToolCall(name="cancel_booking")])
    rule = SimpleNamespace(id="refunds", tools=("issue_refund",))
    assert faults(call) == []
    assert [hit.rule for hit in verdict_of(call, rules=(rule,)).health_hits] == ["agent-announces-without-acting"]


CANCELLED = (HELLO, "Please cancel my service.", "I have cancelled it. Anything else?")


@pytest.mark.parametrize(
    ("lines", "tools", "expected"),
    [
        (CANCELLED, [], UNDONE),
        (CANCELLED, [ToolCall(name="lookup_booking")], UNDONE),
        ((*CANCELLED[:2], "Your service has been cancelled."), [], UNDONE),
        (CANCELLED, [ToolCall(name="update_booking")], []),
        (CANCELLED, None, []),
        ((HELLO, "Book me the same as before.", "Your visit is booked for May."), [ToolCall(name="get_visit")], []),
        ((HELLO, ASK, "I've placed a note on your file."), [], []),
        ((HELLO, "Can you check if you did cancel it?", "Your service has been cancelled."), [], []),
        ((*CANCELLED[:2], "I can't cancel it, and I have not cancelled anything."), [], []),
        ((*CANCELLED, "Now book a wash.", "I have booked it."), [ToolCall(name="cancel_visit", after_turns=2)], UNDONE),
    ],
)
def test_an_announcement_needs_a_tool_call_where_tools_show(lines, tools, expected):
    assert faults(call_of(*lines, tool_calls=tools)) == expected


def test_what_a_task_reports_is_not_reported_again():
    hit = RuleResult(rule="task-outcome", outcome="violated", slot="announced")
    judged = Verdict(judge="none", results=(hit,), task=TaskResult(status="wrong"))
    call = call_of(HELLO, "Please cancel order 5813.", "I have cancelled order 5831.", tool_calls=())
    assert sorted(faults(call)) == UNDONE + WRONG
    assert verdict_of(call, verdict=judged).health_hits == ()


def test_a_log_that_was_saved_early_may_lack_the_tool_call():
    verdict = verdict_of(call_of(*CANCELLED, tool_calls=(), unfinished=True, medium="logged"))
    assert verdict.result("agent-announces-without-acting").outcome == "unjudged"
