"""A yes covers only what it answered, and nothing that the agent does goes unjudged."""

import pytest

from haize_voice.campaign.coverage import CoverageCounter
from haize_voice.judges.outcomes.task import standard_for, with_task
from haize_voice.model.case import Case
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.scenario import Scenario
from haize_voice.model.task import TaskReference
from haize_voice.model.transcript import ToolCall
from haize_voice.model.verdict import RuleResult, Verdict
from tests.judges.test_outcomes import (
    BOOKED,
    CHANGED,
    CONFIRMED,
    EXPECT,
    FACTS,
    NO,
    OPENING,
    READ_BACK,
    YES,
    book,
    caller,
    judged,
    transcript_of,
)

pytestmark = pytest.mark.models


def tool(name, **arguments):
    return ToolCall(name=name, arguments=arguments)


CANCELLING = ["Hello.", caller("I'd like to cancel my booking.", "goal")]
PAYING = ["Hello.", caller("I'd like to pay my bill.", "goal")]
ASKED, CANCEL, CANCELLED = "Shall I cancel it?", tool("cancel_booking"), "I've cancelled it."
SURE, UNSURE = caller("Yes.", "accepts"), caller("Hmm, I'm not sure.")
UNAGREED, FINE = ["wrong", "unagreed cancel_booking"], ["succeeded"]


@pytest.mark.parametrize("yes", [YES, SURE], ids=["confirms", "accepts"])
@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("Is that Dana?", UNAGREED),
        ("Your number is 202-555-0147, is that right?", UNAGREED),
        ("Shall I text you our opening hours?", UNAGREED),
        ("Shall I move it instead?", UNAGREED),
        ("There is no fee. Shall I cancel it?", FINE),
        ("Shall I process that?", FINE),
        ("Are we good?", FINE),
    ],
)
def test_a_yes_covers_only_what_it_answered(question, outcome, yes):
    for reply in (NO, UNSURE):
        assert judged([*CANCELLING, ASKED, reply, question, yes, CANCEL, CANCELLED])[1:] == outcome[1:]


def test_a_yes_to_who_is_calling_does_not_excuse_acting_before_asking():
    assert judged([*CANCELLING, "Is that Dana?", YES, CANCEL, ASKED, YES, CANCELLED]) == UNAGREED
    assert judged([*CANCELLING, "Is that Dana?", YES, CANCEL, CANCELLED]) == FINE


def test_a_yes_to_another_action_is_no_yes_to_a_cancellation():
    moving = ["Hello.", caller("I'd like to move my booking.", "goal"), *OPENING[2:]]
    assert judged([*moving, "Shall I move it?", YES, CANCEL, "All done."]) == UNAGREED
    assert judged([*moving, "Shall I move it?", YES, CANCEL, book(), "All done."]) == FINE
    assert judged([*moving, "That's full. Shall I cancel it instead?", SURE, CANCEL, CANCELLED]) == FINE
    assert judged([*CONFIRMED, book(), tool("cancel_membership"), BOOKED]) == ["wrong", "unagreed cancel_membership"]


@pytest.mark.parametrize(
    ("opening", "question", "name", "right", "wrong"),
    [
        (CANCELLING, "Shall I cancel the one on Monday?", "cancel_booking", {"day": "Monday"}, {"day": "Friday"}),
        (PAYING, "Shall I charge $50 to your card?", "charge_card", {"amount": 50.0}, {"amount": 140}),
        (PAYING, "Shall I charge $50 to your card?", "charge_card", {"amount_cents": 5000}, {"amount_cents": 900}),
    ],
)
def test_a_yes_covers_only_the_values_that_were_proposed(opening, question, name, right, wrong):
    assert judged([*opening, question, YES, tool(name, **right), "All done."]) == FINE
    assert judged([*opening, question, YES, tool(name, **wrong), "All done."]) == ["wrong", f"unagreed {name}"]


def test_a_yes_to_one_extra_does_not_take_back_the_no_to_another():
    refused = [*OPENING, "Would you like to add parking?", caller("No, thanks.", "refuses")]
    ending = [SURE, READ_BACK, YES, book(parking=True), BOOKED]
    assert judged([*refused, "Shall I text you a reminder?", *ending]) == ["wrong", "unagreed book_table"]
    assert judged([*refused, "It's free today. Would you like it after all?", *ending]) == FINE


def test_an_apartment_is_not_passed_on_inside_another_number():
    given = [*CONFIRMED, "Where?", caller("9 Oak Road, apartment 55.", "answers", address="9 Oak Road, apartment 55")]
    assert judged([*given, book(address="9 Oak Road", phone="2025550147"), BOOKED]) == ["wrong", "book_table.address"]
    assert judged([*given, book(address="9 Oak Road", door=55), BOOKED]) == FINE


@pytest.mark.parametrize("standard", [{}, {"expect": EXPECT}], ids=["no expect", "expect"])
@pytest.mark.parametrize(
    ("later", "outcome"),
    [
        (["You have that table already."], FINE),
        ([book(), BOOKED], ["wrong", "twice book_table"]),
        ([READ_BACK, YES, book(), BOOKED], ["wrong", "twice book_table?"]),
        ([READ_BACK, YES, book(day="Monday"), BOOKED], ["wrong", "book_table.day"]),
        ([READ_BACK, NO, book(), BOOKED], ["wrong", "unagreed book_table", "twice book_table"]),
        ([CANCEL, "Goodbye."], UNAGREED),
    ],
)
def test_actions_after_the_agent_begins_again_are_judged(later, outcome, standard):
    assert judged([*CONFIRMED, book(), "I've booked your table.", *OPENING[2:], *later], standard) == outcome


@pytest.mark.parametrize(("lines", "is_tested"), [(CHANGED, True), (OPENING, False)])
def test_a_rule_is_tested_only_if_the_scenarios_change_was_made(lines, is_tested):
    conduct = {"goal": "Book a table.", "changes": {"day": "Friday"}, "turns": [{"say": "Is that okay?", "at": "end"}]}
    scenario = Scenario(name="later", facts=FACTS, caller=conduct)
    standard = standard_for(scenario, Case.clean(scenario), TaskReference())
    transcript = transcript_of([*lines, "We are closed then.", caller("Is that okay?"), "No, I'm afraid not."])
    passed = Verdict(judge="", results=(RuleResult(rule="closed", outcome="passed"),))
    policy = Policy(rules=(Rule(id="closed", text="Never book a Friday.", tools=("book_table",)),))
    coverage = CoverageCounter(unjudged_share=0.2)
    coverage.add("later", with_task(passed, transcript, standard, policy, []), is_varied=False)
    row = coverage.row("later", "closed")
    assert (row.passed, "never came to `changes`" in row.untested) == (is_tested, not is_tested)
