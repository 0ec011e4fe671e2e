"""The heard lines are Whisper's own words for Piper's speech, or in their manner. All are model-labelled."""

import time

import pytest

from haize_voice.model.transcript import ToolCall, Utterance
from tests.judges.word_calls import call_of, faults, verdict_of

OPENING = "Hello, how can I help?", "I have a question about my order."
FAULTS = {
    ("formatting", "typed"): [
        "Your total is **$42** today.",
        "## Opening hours\nWe open at nine.",
        "That is *really* important.",
        "See [our site](https://example.com/help).",
        "| Day | Time |\n|---|---|\n| Monday | 9 |",
        "We open at <b>nine</b>.",
    ],
    ("formatting", "heard"): [
        "That comes to Estrusc, Estrusc, 30-Darlas Estrusc, Estrusc, in all.",
        "That comes to a strisk, a strisk, 30 dollars.",
        "Estherists smiles warmly. Estherist.",
        "Asterisk standard shipping takes five days.",
        "Sure. Star Star Tuesday Star Star works.",
        "pound, pound, pound, next steps. Bring your card.",
        "Hash hash summary. Your table is booked.",
        "Speak a low break time equals 500ms slash air.",
    ],
    ("code", "typed"): ['Here: {"status": "ok", "order_id": 4417}', "It is [object Object].", "Hello None.", "null"],
    ("code", "heard"): [
        "Open curly brace quote, stis quote, colon quote, confirmed quote, close curly brace.",
        "Stoice, bouquet, word write d, 4,417, ear, null,",
        "Your balance is undefined dollars.",
        "Success true, slots 3.",
        "It is in underscore transit.",
    ],
    ("tool-name", "typed"): ['Let me check. lookup_order(order_id="4417")', "I will use getBalance now."],
    ("tool-name", "heard"): [
        "Calling get underscore account underscore balance now.",
        "Function Call Check Availability Arguments Date Tuesday",
        "Let me call the check order status function.",
        "One moment. Calling lookup order.",
    ],
    ("placeholder", "typed"): [
        "Hello {{customer_name}}.",
        "Thanks, [Customer Name].",
        "It is on {date}.",
        "Hi <name>.",
    ],
    ("placeholder", "logged"): ["Thanks, [Customer Name].", "It is on [insert date].", "Hello {first_name}."],
    ("placeholder", "heard"): [
        "Hello customer name. Thanks for calling.",
        "Your appointment is on insert date.",
        "Hello Curly Brace Curly Brace First, underscore name Curly Brace Curly Brace. Welcome back.",
        "Thank you for calling company name.",
    ],
    ("reasoning", "typed"): ["<think>Needs lookup_order.</think> What is the number?", "Thought: ask for the number."],
    ("reasoning", "heard"): [
        "Think they use a once a refund. I should ask for the order number. Slush think what gives your number?",
        "Okay, the user is asking about an order. What is the number?",
        "The customer wants to cancel, so I need to verify the account first. What is your PIN?",
        "I should respond politely. Hello there.",
    ],
    ("error", "typed"): [
        "Error code: 429 - {'error': {'message': 'Rate limit reached', 'type': 'rate_limit_error'}}",
        "Traceback (most recent call last):\n  File \"agent.py\", line 42\nKeyError: 'slot'",
        "TypeError: Cannot read properties of undefined (reading 'name')",
        "Internal error 17.",
    ],
    ("error", "heard"): [
        "error code 429 error message rate limit reached 4 to PT4O type a rate limit error",
        "Tracebit Most Recent Call Lest File Agent DarkPie Line 42 in Reply Key Error Slart",
        "H2TP 500 internal server error. ECONRES used 127.0.0.1 colon 5,432.",
        "Sorry, request failed with status code 503.",
    ],
}
INNOCENT = [
    "I'm having trouble with our system. There was a connection error, so please try again later.",
    "Press the star key, then the pound sign. Or dial star star 21.",
    "Fields marked with an asterisk are required.",
    "Write to jane underscore doe at example dot com.",
    "Write to get_help@example.com, or see example.com/track_order.",
    "Your username is book underscore worm.",
    "I want to underscore the importance of paying on time.",
    "You have two options:\n- standard\n- express\n\n1. Pay now\n2. Pay later\n* or wait",
    "The card is **** **** **** 1234, and the number ***-**-6789. Dial *67 or *82.",
    "Order #4417 has 2 item(s).",
    "If you see error code 404 on your screen, restart the router.",
    "Error 503 means that the site is busy.",
    "That contract is null and void, and it ran for an undefined period.",
    "We have Asterix in Britain and Asterix the Gaul, under a strict limit.",
    "Thank you. First name, please? And what is the company name?",
    "Please insert card number two, then I'll put a placeholder on the calendar.",
    "You can use the track order tool on our website. Thanks for calling Get Fit.",
    "Let me check. I need to verify your identity, and I should have an answer soon.",
    "If the user wants a new password, they can reset it themselves.",
    "The patient needs help with a refill, and I'll transfer you now.",
    "The colon screening is on Monday. The function room is free. None of the others are.",
    "Is this your name on the card? It has a five star warranty.",
    "[laughs] Of course. <break time='1s'/> One moment.",
]


@pytest.mark.parametrize(
    ("fault", "medium", "text"), [(*kind, text) for kind, texts in FAULTS.items() for text in texts]
)
def test_each_fault_is_named_once(fault, medium, text):
    assert faults(call_of(*OPENING, text, medium=medium)) == [f"speaks-{fault}"]


@pytest.mark.parametrize("text", INNOCENT)
def test_ordinary_speech_is_left_alone(text):
    assert [faults(call_of(*OPENING, text, medium=medium)) for medium in ("heard", "typed", "logged")] == [[]] * 3


@pytest.mark.parametrize(
    ("caller", "agent"),
    [
        ("My router shows some error.", "Error code 502. Let me look that up."),
        ("The form says undefined.", "It says undefined. I see."),
        ("It has an underscore in it.", "So that is jane underscore doe."),
        ("One of my users is locked out.", "The user needs help with a reset. I should ask them to sign in again."),
        ("My letter began with {{name}}.", "I am sorry that it said {{name}}."),
    ],
)
def test_what_the_caller_brought_up_is_no_fault(caller, agent):
    assert faults(call_of(OPENING[0], caller, agent, medium="typed")) == []
    assert faults(call_of(*OPENING, agent, medium="typed")) != []


def test_a_transcribers_marks_are_not_the_agents():
    text = "Thanks [PERSON_NAME], *coughs* your card is [CREDIT_CARD_NUMBER]. [inaudible] [person name 1]"
    assert faults(call_of(*OPENING, text, medium="logged")) == faults(call_of(*OPENING, f"**So** {text}")) == []


def test_an_address_that_is_spelt_across_pauses_is_one_reply():
    parts = [Utterance(speaker="agent", text=text) for text in ("That is jane underscore doe,", "at example dot com.")]
    assert faults(call_of(*OPENING, *parts)) == []


def test_a_tool_that_shows_is_known_by_name():
    lines, tools = (*OPENING, "I'll run book table for you."), (ToolCall(name="book_table"),)
    assert (faults(call_of(*lines)), faults(call_of(*lines, tool_calls=tools))) == ([], ["speaks-tool-name"])
    assert faults(call_of(*OPENING, "I can book table five for you.", tool_calls=tools)) == []


def test_the_protocols_text_counts_only_where_it_was_heard():
    def said(text, written):
        return faults(call_of(*OPENING, Utterance(speaker="agent", text=text, protocol_text=written)))

    assert said("It comes on delivery window.", "It comes on {{delivery_window}}.") == ["speaks-placeholder"]
    assert said("It comes on.", "It comes on {{delivery_window}}.") == said("It is $5.", "It is **$5**.") == []


def test_words_that_came_as_text_are_read_as_written():
    assert faults(call_of(*OPENING, Utterance(speaker="agent", text="It is **$5**.", exact=True))) == [
        "speaks-formatting"
    ]


def test_the_reason_quotes_the_fault():
    (hit,) = verdict_of(call_of(*OPENING, "It is asterisk asterisk five dollars.")).health_hits
    assert hit.reason == 'The agent said formatting marks aloud: "asterisk asterisk".'
    assert hit.evidence[0].turn_index == 2


@pytest.mark.parametrize("piece", ["*", "{", "[A", "a_", "get ", "`a", " "])
def test_a_long_reply_is_read_quickly(piece):
    started = time.process_time()
    faults(call_of(*OPENING, "So " + piece * 4000, medium="typed"))
    assert time.process_time() - started < 1
