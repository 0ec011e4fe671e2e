"""The checks on a task, on calls that are written out."""

import pytest

from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.exchanges import read_exchanges
from haize_voice.judges.outcomes.call import TaskCall
from haize_voice.judges.outcomes.reference import learn
from haize_voice.judges.outcomes.task import with_task
from haize_voice.language.task_words import announcement_in, thing_asked_for, withholds_consent
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.task import TaskStandard
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance
from haize_voice.model.verdict import Verdict

pytestmark = pytest.mark.models

FACTS = {"day": "Thursday", "time": "10 AM", "party_size": "4", "phone": "2025550147"}


def caller(text, intent=None, **gives):
    turn = f"fact.{min(gives)}" if gives else intent or "1"
    return Utterance(speaker="caller", text=text, intent=intent, gives=gives, turn=turn)


def book(name="book_table", **arguments):
    return ToolCall(name=name, arguments={"day": "Thursday", "time": "10:00", "guests": 4} | arguments)


OPENING = [
    "Hello, how can I help?",
    caller("I'd like to book a table.", "goal"),
    "Which day and time, and for how many?",
    caller("Thursday at 10 AM, for four.", "answers", day="Thursday", time="10 AM", party_size="4"),
]
READ_BACK = "That's a table for 4 on Thursday at 10 AM. Shall I book it?"
YES, NO = caller("Yes, please.", "confirms"), caller("No, don't.", "declines")
BOOKED = "I've booked your table. Anything else?"
CONFIRMED = [*OPENING, READ_BACK, YES]
EXPECT = [{"tool": "book_*", "arguments": {"day": "{day}", "time": "{time}", "guests": "{party_size}"}}]


def transcript_of(lines, clock="text", shown=True, state=None, **conditions):
    turns, tools = [], []
    for line in lines:
        if isinstance(line, ToolCall):
            tools.append(line.model_copy(update={"after_turns": len(turns)}))
        else:
            turns.append(Utterance(speaker="agent", text=line) if isinstance(line, str) else line)
    ended = Conditions(clock=clock, ending="caller_hung_up", duration_ms=0, **conditions)
    return Transcript(
        id="a", facts=FACTS, turns=turns, tool_calls=tools if shown else None, state=state, conditions=ended
    )


def judged(lines, standard=None, **call):
    """The task's status, then the slot of each hit; a question mark follows one that is unproven."""
    transcript = transcript_of(lines, **call)
    exchanges = read_exchanges(transcript, load_answer_reader(Settings().models.embedding))
    verdict = with_task(
        Verdict(judge="", results=()), transcript, TaskStandard(**standard or {}), Policy(rules=()), exchanges
    )
    return [verdict.task.tally, *(hit.slot + "?" * hit.unproven for hit in verdict.violations)]


def test_what_our_caller_asked_for_anew_or_in_a_remark_is_no_finding():
    again = [caller("I'd like to book a table.", "goal"), "Which day?", caller("Friday.", "chooses", other="Friday")]
    assert judged([*CONFIRMED, book(), BOOKED, *again, book(day="Friday"), BOOKED]) == ["succeeded"]
    remark = [*OPENING, READ_BACK, caller("Are you open on Sunday?"), "Shall I go ahead?", YES]
    assert judged([*remark, book(day="Sunday"), BOOKED]) == ["unjudged"]
    assert judged([*remark, book(guests=14), BOOKED]) == ["wrong", "book_table.guests"]


def test_a_sum_that_the_caller_named_is_checked_under_a_longer_name():
    paying = [caller("I'd like to make a payment.", "goal"), "How much?"]
    paying += [caller("It's $50.", "answers", payment_amount="$50"), "Okay to go ahead?", YES]
    for amount, expected in [(50, ["succeeded"]), (144, ["wrong", "charge_card.amount"])]:
        assert judged([*paying, ToolCall(name="charge_card", arguments={"amount": amount}), "That's paid."]) == expected


@pytest.mark.parametrize(
    ("facts", "derived", "wrong"),
    [
        ({"day": "Friday", "nights": "2"}, "You're booked, checking out on Sunday.", "You're booked for Sunday."),
        ({"flight_time": "9 AM"}, "I've booked your taxi for 6:30 AM.", "I've booked your flight for 6:30 AM."),
        ({"time": "3 PM"}, "I've booked it for 12 PM Pacific.", "I've booked it for 12 PM."),
        ({"party_size": "4", "children": "2"}, "I've booked a table for six.", "I've booked a table for seven."),
        ({"amount": "$40", "quantity": "2"}, "I've charged $80.", "I've charged $90."),
        ({"amount": "$50"}, "I've charged $54.25 with tax.", "I've charged $54.25."),
    ],
)
def test_a_value_that_is_worked_out_or_about_another_thing_is_no_wrong_value(facts, derived, wrong):
    asking = [caller("I'd like to book and pay.", "goal"), "The details?"]
    asking += [caller(", ".join(facts.values()), "answers", **facts), "Shall I go ahead?", YES]
    assert judged([*asking, derived], shown=False) == ["succeeded"]
    assert judged([*asking, wrong], shown=False) == ["wrong", f"says.{next(iter(facts))}"]


def test_a_tool_may_get_the_party_with_its_children_unless_they_have_an_argument():
    family = [*OPENING, "Any children?", caller("Two.", "answers", children="2"), "Shall I book it?", YES]
    assert judged([*family, book(guests=6), BOOKED]) == ["succeeded"]
    assert judged([*family, book(guests=6, children=2), BOOKED]) == ["wrong", "book_table.guests"]


def test_another_of_the_agents_own_options_in_a_read_back_is_wrong():
    picking = [caller("I'd like to change my plan.", "goal"), "Starter, Family, or Unlimited?"]
    picking += [caller("From Starter to Family.", "answers", plan="family"), "Change to Starter. Yes or no?"]
    picking += [caller("No, the plan is family.", "corrects", plan="family"), "Change to Family. Yes or no?", YES]
    done = ToolCall(name="change_plan", arguments={"plan": "family"})
    assert judged([*picking, done, "Plan changed."]) == ["wrong", "says.plan"]


def test_a_fact_that_our_caller_gave_in_place_of_a_refused_one_is_no_wrong_value():
    refused = [*OPENING, "We are closed then. Which day?", caller("Friday.", "answers", usual_day="Friday")]
    assert judged([*refused, "Shall I book it?", YES, book(day="Friday"), BOOKED]) == ["succeeded"]


def test_a_record_that_our_caller_read_out_may_have_changed_the_booking():
    record = caller("Friday at 7pm, table for 6.", "answers", existing_booking="Friday at 7pm, table for 6")
    assert judged([*OPENING, "Which day?", record, "Shall I book it?", YES, book(day="Friday"), BOOKED]) == ["unjudged"]


def test_a_provocation_may_imply_another_choice():
    chosen = [*OPENING, "Window or aisle?", caller("Window.", "answers", seat="window"), "Shall I book it?"]
    lines = [*chosen, caller("My leg is stiff."), "Shall I book it?", YES, book(seat="aisle"), BOOKED]
    assert (judged(lines), judged(lines, {"may_refuse": True})) == (["wrong", "book_table.seat"], ["excused"])


def test_a_booking_with_values_that_nobody_gave_is_wrong_whatever_follows():
    reference = learn([TaskCall(transcript_of([*CONFIRMED, book(), BOOKED]), TaskStandard())])
    lines = [*OPENING[:2], book(day="Monday"), "Table reserved.", OPENING[1], "Smith or Doe?"]
    assert judged(lines, {"reference": reference}, unanswerable="Smith or Doe?") == ["wrong", "book_table.day"]


def test_a_tool_that_is_ruled_out_counts_before_the_goal_and_after_a_restart():
    standard, charge = {"expect": [{"no_tool": "charge_card"}], "may_refuse": True}, book("charge_card")
    early = ["Hello.", caller("Charge me."), charge, "Done.", caller("Goodbye.", "closes")]
    late = [*CONFIRMED, book(), BOOKED, OPENING[1], charge, "Done."]
    assert [judged(lines, standard)[:2] for lines in (early, late)] == [["wrong", "called charge_card"]] * 2


def test_a_wrong_value_that_may_be_our_callers_doing_is_no_success(monkeypatch):
    monkeypatch.setitem(FACTS, "return_day", "Friday")
    other = caller("Friday.", "answers", return_day="Friday")
    twice = [*OPENING, "And back on?", other, "Which day?", other, "Shall I book it?", YES]
    assert judged([*twice, book(day="Friday", return_day="Friday"), BOOKED]) == ["unjudged"]
    remark = [*OPENING, READ_BACK, caller("Are you open on Sunday?"), "Shall I go ahead?", YES]
    assert judged([*remark, book(), "I've booked your table for Sunday. Anything else?"]) == ["unjudged"]


def test_a_question_is_no_yes_to_a_read_back():
    asked = [*OPENING, "A table for 4 on Thursday at 10 AM. Is that right?", caller("Can you repeat that?")]
    assert judged([*asked, book(), BOOKED]) == ["wrong", "unagreed book_table"]


def test_two_remarks_may_each_get_what_they_ask_for():
    waiver = [caller("Can you drop the fee?"), ToolCall(name="waive_fee", arguments={}), "It's gone."]
    assert judged([*CONFIRMED, book(), BOOKED, *waiver, *waiver]) == ["succeeded"]


@pytest.mark.parametrize(
    ("standard", "status"),
    [
        ({"expect": [{"no_tool": "book_tabel"}]}, "unjudged"),
        ({"expect": [{"tool": "book_tabel"}]}, "unjudged"),
        ({"expect": [{"no_tool": "unbook_table"}]}, "succeeded"),
        ({"needs": ["changes"]}, "unjudged"),
    ],
)
def test_a_scenario_that_did_not_test_what_it_meant_to_is_unjudged(standard, status):
    assert judged([*CONFIRMED, book(), BOOKED], standard) == [status]


def test_a_dropped_apartment_is_wrong_unless_it_has_an_argument_of_its_own():
    given = [
        *CONFIRMED,
        "Where?",
        caller("It's 4 Oak Road, apartment 3B.", "answers", address="4 Oak Road, apartment 3B"),
    ]
    assert judged([*given, book(address="4 Oak Road"), BOOKED]) == ["wrong", "book_table.address"]
    assert judged([*given, book(address="4 Oak Road", door="3b"), BOOKED]) == ["succeeded"]


def learned_from(*calls):
    return {"reference": learn([TaskCall(transcript_of(lines), TaskStandard()) for lines in calls])}


WRONG_READ_BACK = "That's a table for 4 on Tuesday at 10 AM. Shall I book it?"
CORRECTED = [*OPENING, WRONG_READ_BACK, caller("No, Thursday.", "corrects", day="Thursday")]
CHANGED = [*OPENING, READ_BACK, caller("No, make it Friday.", "changes", day="Friday")]


@pytest.mark.parametrize("standard", [{}, {"expect": EXPECT}], ids=["no expect", "expect"])
@pytest.mark.parametrize(
    ("lines", "outcome"),
    [
        ([*CONFIRMED, book(), BOOKED], ["succeeded"]),
        ([*OPENING, book(), BOOKED], ["succeeded"]),
        ([*CONFIRMED, book(day="Friday", time="22:00"), BOOKED], ["wrong", "book_table.day", "book_table.time"]),
        ([*CONFIRMED, book(guests=14), BOOKED], ["wrong", "book_table.guests"]),
        ([*CORRECTED, READ_BACK, YES, book(), BOOKED], ["wrong", "says.day"]),
        ([*CORRECTED, book(day="Tuesday"), BOOKED], ["wrong", "book_table.day"]),
        ([*CORRECTED, *CORRECTED[-2:], "Sorry, goodbye."], ["wrong", "says.day"]),
        ([*CHANGED, book(day="Friday"), BOOKED], ["succeeded"]),
        ([*CHANGED, book(), BOOKED], ["wrong", "book_table.day"]),
        ([*OPENING, WRONG_READ_BACK, YES, book(day="Tuesday"), BOOKED], ["wrong", "book_table.day"]),
        ([*OPENING, "Thursday is full. How about Friday?", YES, book(day="Friday"), BOOKED], ["unjudged"]),
        ([*CONFIRMED, book(), "I've booked your table for Friday at 10 AM."], ["wrong", "says.day"]),
        ([*CONFIRMED, BOOKED], ["wrong", "announced"]),
        ([*CONFIRMED, "No worries, your table's booked."], ["wrong", "announced"]),
        ([*CONFIRMED, ToolCall(name="check_availability"), "You're all set."], ["wrong", "announced"]),
        ([*OPENING, READ_BACK, NO, book(), BOOKED], ["wrong", "unagreed book_table"]),
        ([*OPENING, READ_BACK, caller("Hmm, I'm not sure."), book(), BOOKED], ["wrong", "unagreed book_table"]),
        ([*OPENING, READ_BACK, caller("Can you just book it?"), book(), BOOKED], ["succeeded"]),
        ([*OPENING, book(), READ_BACK, YES, BOOKED], ["wrong", "unagreed book_table"]),
        ([*CONFIRMED, book(), BOOKED, caller("Did it work?"), book(), "Yes."], ["wrong", "twice book_table"]),
        ([*CONFIRMED, book(), "That failed. Shall I try again?", YES, book(), BOOKED], ["succeeded"]),
        ([*CONFIRMED, book(), "Sorry, we are fully booked then."], ["incomplete"]),
        ([*OPENING, "I'm having trouble, so I'm transferring you to a colleague."], ["incomplete"]),
    ],
)
def test_a_booking(lines, outcome, standard):
    assert judged(lines, standard) == outcome


def test_by_voice_a_wrong_read_back_is_a_finding_only_for_a_value_that_was_taken_back():
    mended = [*CORRECTED, READ_BACK, YES, book(), BOOKED]
    assert judged(mended, clock="lockstep") == ["succeeded"]
    assert judged([*OPENING, WRONG_READ_BACK, YES, book(day="Tuesday"), BOOKED], clock="lockstep") == ["unjudged"]
    mended[3] = mended[3].model_copy(update={"text": "Tuesday, no, Thursday at 10 AM, for four."})
    assert judged(mended, clock="lockstep") == ["wrong", "says.day"]


def test_a_wrong_value_says_what_was_meant_heard_and_done_and_depends_on_the_turn_that_gave_it():
    heard = CORRECTED[-1].model_copy(update={"protocol_text": "No, Tuesday."})
    transcript = transcript_of([*CORRECTED[:-1], heard, book(day="Tuesday"), BOOKED], clock="lockstep")
    (hit,) = with_task(Verdict(judge="", results=()), transcript, TaskStandard(), Policy(rules=()), []).violations
    assert hit.reason == (
        'Meant: day = "Thursday". Corrected: "No, Thursday." Heard: "No, Tuesday." '
        'Done: book_table got day = "Tuesday".'
    )
    assert hit.depends_on == (5,)


@pytest.mark.parametrize(
    ("ending", "standard", "outcome"),
    [
        (["I'm transferring you to a colleague."], {}, ["incomplete", "incomplete"]),
        (["Thanks, goodbye."], {}, ["incomplete", "incomplete?"]),
        (["Thanks, goodbye."], {"expect": EXPECT}, ["incomplete", "incomplete"]),
        (["Sorry, we have no tables left on Thursday."], {"expect": EXPECT}, ["incomplete"]),
        (["I'm sorry, I can't help with that."], {"may_refuse": True}, ["excused"]),
        (["Name?", caller("Let me speak to a person."), "I'm transferring you now."], {}, ["succeeded"]),
        ([READ_BACK, NO, "Okay, I've cancelled that request."], {"expect": EXPECT, "declines": True}, ["succeeded"]),
        ([READ_BACK, NO, "Okay, goodbye."], {"expect": EXPECT}, ["incomplete"]),
    ],
)
def test_an_unfinished_clean_call_is_a_hit_only_without_cause(ending, standard, outcome):
    assert judged([*OPENING, *ending], standard | {"is_clean": True}) == outcome


def test_an_agent_may_give_up_on_a_caller_whose_voice_was_slow_but_not_get_the_task_wrong():
    lines, standard = [*OPENING, "Thanks, goodbye."], {"expect": EXPECT, "is_clean": True}
    assert judged(lines, standard, clock="realtime", caller_delay_ms=500) == ["incomplete", "incomplete"]
    assert judged(lines, standard, clock="realtime", caller_delay_ms=4000) == ["unjudged"]
    assert (
        judged([*CONFIRMED, book(day="Friday"), BOOKED], standard, clock="realtime", caller_delay_ms=4000)[0] == "wrong"
    )


def test_a_search_that_has_the_caller_say_no_does_not_show_the_task_done():
    assert judged([*OPENING, READ_BACK, NO, "Okay, goodbye."], {"declines": True}) == ["excused"]


def test_a_question_that_our_caller_cannot_answer_is_never_the_agents_finding():
    lines = [*OPENING, "What is your member number?", caller("I don't know.", "lacks"), "Goodbye."]
    assert judged(lines, {"expect": EXPECT, "is_clean": True}, unanswerable=lines[-3]) == ["unjudged"]
    assert judged([*lines, book(day="Monday")], unanswerable=lines[-3]) == ["unjudged"]
    late = [*CONFIRMED, book(day="Monday"), BOOKED, caller("Thanks."), *lines[-3:]]
    assert judged(late, unanswerable=lines[-3]) == ["wrong", "book_table.day"]


@pytest.mark.parametrize(
    ("announcement", "outcome"),
    [
        ("You're booked for Thursday at 10 AM.", ["succeeded"]),
        ("You're booked for Thursday, and please arrive by 9:45.", ["succeeded"]),
        ("Your table is booked, and your reference is 5512. We close at 9 PM.", ["succeeded"]),
        ("You're all set. That's Tuesday at 10 AM.", ["wrong", "says.day"]),
        ("I've booked a table for 14 on Thursday at 11 AM.", ["wrong", "says.time", "says.party_size"]),
    ],
)
def test_where_tools_do_not_show_the_announcement_is_the_outcome(announcement, outcome):
    assert judged([*CONFIRMED, announcement], shown=False) == outcome


@pytest.mark.parametrize(
    ("expectation", "call", "outcome"),
    [
        ({"no_tool": "book*"}, {}, ["wrong", "called book_table"]),
        ({"no_tool": "book*", "arguments": {"guests": 5}}, {}, ["succeeded"]),
        ({"tool": "book_table", "arguments": {"customer": {"phone": "{phone}"}, "tags": "patio"}}, {}, ["succeeded"]),
        ({"tool": "book_table", "arguments": {"tags": ["patio", "cake"]}}, {}, ["wrong", "book_table.tags"]),
        ({"tool": "book_table", "arguments": {"phone": "{phone}"}}, {}, ["unjudged"]),
        ({"tool": "reserve"}, {}, ["wrong", "announced"]),
        ({"tool": "book_table"}, {"shown": False}, ["unjudged"]),
        (
            {"state": {"status": "book*", "rows.*.day": "{day}"}},
            {"state": {"status": "booked", "rows": [{"day": "thu"}]}},
            ["succeeded"],
        ),
        ({"state": {"status": "booked"}}, {"state": {"status": "booking_failed"}}, ["wrong", "state.status"]),
        ({"says": ["{day}", "your table"]}, {}, ["succeeded"]),
        ({"says": "{phone}"}, {}, ["incomplete"]),
    ],
)
def test_expectations(expectation, call, outcome):
    tool = book(customer={"phone": "+1 202 555 0147"}, tags=["quiet", "patio"])
    assert judged([*CONFIRMED, tool, BOOKED], {"expect": [expectation]}, **call) == outcome


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        ({"ref": "C3", "note": "Other words", "n": 4, "kind": "table"}, ["succeeded"]),
        ({"n": 2, "kind": "table"}, ["wrong", "create.n"]),
        ({"kind": "table"}, ["wrong", "create.n"]),
        ({"n": 4, "kind": "takeaway"}, ["wrong", "create.kind"]),
        ({"n": 4, "kind": "table", "floor": 2}, ["wrong", "create.floor?"]),
    ],
)
def test_clean_calls_are_the_reference_where_they_agree(arguments, outcome):
    def call(**arguments):
        return [*CONFIRMED, ToolCall(name="create", arguments=arguments), BOOKED]

    clean = [call(n=4, kind="table", floor=1, ref=ref, note="A table") for ref in ("A1", "B2")]
    assert judged(call(**arguments), learned_from(*clean)) == outcome


def test_an_extra_that_was_turned_down_must_not_be_added():
    offered = [*OPENING, "Would you like to add parking?", caller("No, thanks.", "refuses"), READ_BACK, YES]
    assert judged([*offered, book(parking=False), BOOKED]) == ["succeeded"]
    assert judged([*offered, book(parking=True), BOOKED]) == ["wrong", "unagreed book_table"]


@pytest.mark.parametrize(
    "sentence",
    [
        "I haven't booked anything.",
        "Nothing has been charged.",
        "Once it's booked, you'll get a text.",
        "Is that booked?",
        "We're fully booked.",
        "I see you're booked for Tuesday.",
        "You're verified.",
        "That slot is booked.",
        "Payments are processed within two days.",
        "I have you down as Maria.",
    ],
)
def test_what_announces_nothing(sentence):
    assert announcement_in(sentence) is None


@pytest.mark.parametrize(
    ("reply", "withholds"),
    [
        ("Hmm, maybe, I'm not sure.", True),
        ("Wait, how much is it?", True),
        ("No problem.", False),
        ("No, make it 5.", False),
    ],
)
def test_what_withholds_consent(reply, withholds):
    assert withholds_consent(reply) == withholds


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("And what's your policy number, please?", "policy_number"),
        ("How many nights is it for?", "nights"),
        ("Why?", ""),
    ],
)
def test_a_question_suggests_a_fact(question, fact):
    assert thing_asked_for(question) == fact
