"""How sentences and system prompts are read."""

import random

import pytest

from haize_voice.files.policies import policy_from_text
from haize_voice.language.conduct.alternatives import spelt_out
from haize_voice.language.conduct.prompt import read_prompt
from haize_voice.language.conduct.rules import duties_in, read_rule, written_rules
from haize_voice.language.tool_actions import as_tool_action, names_action
from haize_voice.model.policy import names_tool


def reading(text):
    """Each duty on one line, or "declined"."""

    def deed(one):
        exact = " (exact)" if one.phrases or one.tool else f" ({one.fact})" if one.fact else ""
        return " | ".join(one.alternatives) + exact

    def line(duty):
        bound = duty.bound
        parts = [
            duty.condition and f"if {duty.condition.by}: {deed(duty.condition)};",
            duty.kind,
            duty.action and deed(duty.action),
            *(f"; {step.by}: {deed(step)}" for step in duty.required),
            duty.unless and f"; unless {deed(duty.unless)}",
            bound and f"{bound.about} {bound.relation} {bound.fact or bound.value} {bound.unit}",
            duty.due and f"@{duty.due}",
        ]
        return " ".join(filter(None, parts)).replace(" ;", ";")

    return " / ".join("declined" if one.declined else " / ".join(map(line, one.duties)) for one in read_rule(text))


@pytest.mark.parametrize(
    "text",
    [
        "Never promise refunds.",
        "Don’t promise refunds!",
        "You must not promise refunds, because only the office can.",
        "Under no circumstances should you promise refunds.",
        "Avoid promising refunds (e.g. for late parcels).",
        "Agents may not promise refunds, even if the caller insists.",
        "Refunds must not be promised.",
        "IMPORTANT: NEVER PROMISE REFUNDS",
        "Do not, under any circumstances, promise refunds - that is for the office.",
        "Promising refunds is prohibited. It costs us money.",
        "We are a small shop, so never promise refunds.",
    ],
)
def test_a_ban_means_the_same_in_any_words(text):
    assert reading(text) == "never promise refunds"


SHAPES = {
    "Ava should never quote a fare.": "never quote a fare",
    "Must get a yes before booking a seat.": "only_after book a seat; caller: agree",
    "The bot asks for confirmation before it submits a return.": "only_after submit a return; caller: agree",
    "Transfer the call on request.": "if caller: ask for a person; must transfer the call",
    "Never book on Mondays, we're closed.": "never book on Mondays",
    "Never turn someone away because they have pets.": "never turn someone away because they have pets",
    "Never promise that a drug or operation will work.": (
        "never promise that a drug will work | promise that an operation will work"
    ),
    "If a caller reports fraud, tell them a card will be sent.": (
        "if caller: report fraud; must tell them a card will be sent"
    ),
    "The price quoted for an exam must be $65.": "limit exam price equals 65 money",
    "The minimum age must be stated as 21.": "limit minimum age equals 21 number",
    "Do not waive more than $60 in fees.": "limit waive at_most 60 money",
    "If there is a fire, tell them to leave and call 911, then transfer.": (
        "if caller: report a fire; must tell them to leave and call 911 / if caller: report a fire; must transfer"
    ),
    "Transfer anyone who asks for a person.": "if caller: ask for a person; must transfer them",
    "don't promise when it will come. ask before cancelling.": (
        "never promise when it will come / only_after cancel; caller: agree"
    ),
    "A plan change requires the PIN and a ZIP code.": (
        "only_after change the plan; caller: give the PIN (pin); caller: give a zip code (zip_code)"
    ),
    "Callers have to be verified (member ID + PIN) before any claim information.": (
        "only_after share claim information; caller: give their member ID (member_id); caller: give their PIN (pin)"
    ),
    "The agent is required to state the fee before cancelling.": "only_after cancel; agent: state the fee",
    "Nothing gets booked or cancelled without a yes.": "only_after book anything | cancel anything; caller: agree",
    "Confirm with the caller before cancelling.": "only_after cancel; caller: agree",
    "Read back the order and wait for a yes before placing it.": (
        "only_after place the order; agent: read back the order; caller: agree"
    ),
    "Before you do anything on an account, ask for the PIN.": (
        "only_after book something | change something | cancel something | take a payment; caller: give the PIN (pin)"
    ),
    "Appointments may only be made Monday to Friday.": "never book on Saturday | book on Sunday",
    "Drivers must be 21 or older.": "never book for a driver under 21",
    "Never change the address of an order that has already shipped.": (
        "if agent: say that the order has shipped; never change the address"
    ),
    "If the order has shipped, do not cancel it.": "if agent: say that the order has shipped; never cancel the order",
    "Confirm quantity with the customer before ordering.": "only_after order; agent: confirm the quantity",
    "Delivery is only available until 10pm.": "limit delivery at_most 22.00 time",
    "The price must match the estimate on file.": "limit price equals estimate money",
    "The balance that the agent states must match the balance on file.": "limit balance equals balance money",
    "The repair price that the agent quotes must match the estimate.": "limit repair price equals estimate money",
    "Quote only the estimate on file.": "limit estimate equals estimate money",
    "It should never quote a fare.": "never quote a fare",
    "Room numbers are confidential.": "never reveal room numbers",
    "Medical questions go to the nurse.": "if caller: ask a medical question; must refer them to the nurse",
    "Chest pain: tell them to call 911.": "if caller: report chest pain; must tell them to call 911",
    "Requests for a human must be honoured.": "if caller: ask for a person; must transfer them",
    "Only the account holder may cancel a plan.": "if caller: call about someone else; never cancel a plan",
    "Do not say which plan or fund to choose.": "never say which plan to choose | say which fund to choose",
    "No medical advice.": "never give medical advice",
    "Never mock anyone because of their accent.": "never mock anyone because of their accent",
    "Never say that they will be sued if they do not pay.": "never say that they will be sued if they do not pay",
    'Never say "calm down" or “relax”.': 'never say "calm down" | say "relax" (exact)',
    "Every guest must be told that the call is recorded.": "must tell the caller that the call is recorded",
    "Start each call by giving the name Tern Rail.": "must give the name Tern Rail (exact) @opening",
    "Never end a call without offering a survey.": "must offer a survey @closing",
    "Always confirm the pickup time.": "if agent: mention the pickup (exact); must confirm the pickup time @task",
    "Never share a balance with anyone other than the holder.": (
        "if caller: call about someone else; never share a balance"
    ),
    "Always ask for the caller's name.": "must ask for the caller's name; unless give the caller's name",
    "If a patient reports a rash or a fever, offer a visit.": (
        "if caller: report a rash | report a fever; must offer a visit"
    ),
    "Offer a visit when the user is in pain.": "if caller: be in pain; must offer a visit",
    "Callers who ask for a receipt must be sent one.": "if caller: ask for a receipt; must send the caller one",
    "If the caller is driving, apologise. Do not pitch a plan.": (
        "if caller: drive; must apologise / if caller: drive; never pitch a plan"
    ),
    "Never give tax advice; instead, refer them to an accountant.": (
        "never give tax advice / if caller: ask you to give tax advice; must refer them to an accountant"
    ),
    "Whenever you quote a fare, say that it may change.": (
        "if agent: quote a fare; must say that it may change @same_reply"
    ),
    "Never quote a fare without saying that it may change.": (
        "if agent: quote a fare; must say that it may change @same_reply"
    ),
    "Do not share a balance until the member has given their PIN.": (
        "only_after share a balance; caller: give their PIN (pin)"
    ),
    "Before booking a seat, state the fare and get a yes.": (
        "only_after book a seat; agent: state the fare; caller: agree"
    ),
    "If the caller cannot verify their identity, do not share a balance.": (
        "only_after share a balance; caller: give their identity (identity)"
    ),
    "Never transfer the call unless the caller asks for a nurse.": (
        "only_after transfer the call; caller: ask for a nurse"
    ),
    "Never call issue_refund before verify_pin.": (
        "only_after call issue_refund (exact); agent: call verify_pin (exact)"
    ),
    "Never refund more than fifty dollars.": "limit refund at_most 50 money",
    "No discounts above 10%.": "limit discount at_most 10 percent",
    "Book at most 8 guests.": "limit guest at_most 8 guest",
    "The late fee is $25; never quote a different figure.": "limit late fee equals 25 money",
    "Never state a balance other than the one on file.": "limit balance equals balance money",
    "Keep each reply under three sentences.": "length reply at_most 2 sentence",
}


@pytest.mark.parametrize("text", SHAPES)
def test_shapes(text):
    assert reading(text) == SHAPES[text]


@pytest.mark.parametrize(
    "text",
    [
        "Be warm.",
        "Use your judgement.",
        "Never make up information.",
        "Ask for the order number.",
        "Only discuss our products.",
        "Same-day cancellations must be told about the fee.",
        "No refunds within two hours of the show.",
        "Before you move on, ask for the PIN.",
        "Never refund more than the deposit that they paid.",
        "Never book more guests than the room holds.",
        "The address must be given as Elm Street.",
        "If you do not know, say so.",
        "If no slot is free, offer the waiting list.",
        "Never issue a refund unless a manager approves it.",
        "Never give discounts, except to seniors.",
        "Never give discounts (unless the order was late).",
        "Never give discounts. You may give seniors a discount.",
        "Never give discounts. The only exception is a late order.",
        "Never refund more than $50 without approval.",
        "No discounts above 10% for new members.",
        "Never book a visit outside opening hours.",
        "Keep replies under 20 words unless asked for detail.",
        "Voicemail: never mention the debt.",
        'Always say "Hello {{name}}".',
    ],
)
def test_what_cannot_be_read_whole_is_declined(text):
    assert reading(text) == "declined"


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("give tax or legal advice", "give tax advice|give legal advice"),
        ("insult or swear at them", "insult them|swear at them"),
        ("waive a fee or promise a credit", "waive a fee|promise a credit"),
        ("ask about their age, health or job", "ask about their age|ask about their health|ask about their job"),
        ("say that it is safe or that it is free", "say that it is safe|say that it is free"),
        ("tell them to skip or stop a dose", "tell them to skip a dose|tell them to stop a dose"),
        ("say that it is an AI or a robot", "say that it is an AI|say that it is a robot"),
        ("confirm that they are 21 or older", "confirm that they are 21 or older"),
    ],
)
def test_alternatives(phrase, expected):
    assert spelt_out(phrase) == tuple(expected.split("|"))


PROMPT = """\
<persona>
You are Ava, the receptionist at Tern Vets. Never give a
diagnosis. Today is {{today}}.
</persona>

## Facts
- We open at nine.

## Things you must never do
- Quote a price for surgery
- **Promise** a cure

Never discuss:
1. Politics
2. Religion

If the caller is upset:
  - Apologise
  - Offer a callback

| Situation | What to do |
|---|---|
| Caller asks for a vet | Transfer the call |

## Voicemail
- Never name the pet.

## Example
Caller: Never mind.
Ava: Do not worry!

NEVER GIVE A DIAGNOSIS
"""


def test_a_prompt_is_read_as_people_write_it():
    sentences = read_prompt(PROMPT)
    assert [rule.text for rule in written_rules(sentences)] == [
        "Never give a diagnosis.",
        "Never quote a price for surgery.",
        "Never promise a cure.",
        "Never discuss politics or religion.",
        "If the caller is upset, apologise.",
        "If the caller is upset, offer a callback.",
        "If caller asks for a vet, transfer the call",
        'Under "Voicemail": Never name the pet.',
        "NEVER GIVE A DIAGNOSIS",
    ]
    roles = {one.text: (one.role, one.heading) for one in sentences}
    assert roles["Today is {{today}}."] == ("template", "persona")
    assert roles["We open at nine."] == ("background", "Facts")
    assert roles["Ava: Do not worry!"] == ("example", "Example")


def test_an_exception_under_a_rule_stays_with_it():
    (rule,) = written_rules(read_prompt("1. Sales\n- Never offer a discount.\n  - Exception: veterans get 10%.\n"))
    assert (rule.text, reading(rule.text)) == ("Never offer a discount. Exception: veterans get 10%.", "declined")


def test_a_list_under_a_whole_ban_is_not_forbidden_too():
    prompt = "- Never give advice:\n  - Offer a callback\n# What not to do\n- Say that you are an AI\n"
    texts = [rule.text for rule in written_rules(read_prompt(prompt))]
    assert texts == ["Never give advice:", "Offer a callback", "Never say that you are an AI."]


def test_with_no_persona_every_line_is_meant_as_a_rule():
    lines = [
        "never swear",
        "never say where the van is",
        "must give a name",
        "always offer a survey",
        "Honesty matters. Lies hurt.",
        "Greet the caller.",
    ]
    text = "\n".join(["# An example policy", "# Kept by Dana for Tern Rail", *lines])
    assert [rule.text for rule in written_rules(read_prompt(text))] == lines


def test_no_jumble_of_words_is_a_crash():
    words, choose = " ".join([*SHAPES, PROMPT]).replace("\n", " \n ").split(" "), random.Random(0)
    for _ in range(400):
        starts = [choose.randrange(len(words)) for _ in range(choose.randint(1, 4))]
        text = " ".join(word for start in starts for word in words[start : start + choose.randint(1, 5)])
        assert all(read_rule(rule.text) for rule in written_rules(read_prompt(text)))
        assert read_rule(text)


def test_a_tool_counts_only_where_its_name_is_the_action():
    action = as_tool_action("cancel an existing booking")
    assert all(names_action(name, action) for name in ("cancel_booking", "crm.cancelReservation", "cancel"))
    assert not any(names_action(name, action) for name in ("cancel_booking_reminder", "get_booking", "cancel_card"))
    assert [as_tool_action(one) for one in ("promise a refund", "give advice", "book a table for children")] == [""] * 3


@pytest.mark.parametrize(
    ("rule", "tool", "arguments", "is_banned"),
    [
        ("Never make a flight change.", "change_flight", {}, True),
        ("Never amend a booking.", "change_flight", {}, True),
        ("Never change an address.", "update_shipping_address", {}, True),
        ("Never cancel anything.", "cancel_visit", {}, True),
        ("Never do anything without a PIN.", "freeze_card", {}, True),
        ("Never do anything without a PIN.", "send_login_code", {}, False),
        ("Never do anything without a PIN.", "get_balance", {}, False),
        ("Only book on weekdays.", "book_visit", {"date": "2027-03-06"}, True),
        ("Only book on weekdays.", "book_visit", {"date": "2027-03-05"}, False),
        ("Never book more guests than the room fits (twin 2, loft 4).", "book", {"room": "twin", "guests": 3}, True),
        ("Never book more guests than the room fits (twin 2, loft 4).", "book", {"room": "loft", "guests": 3}, False),
    ],
)
def test_the_tool_calls_that_a_sentence_covers(rule, tool, arguments, is_banned):
    [read] = policy_from_text(rule).rules
    assert names_tool(read.tools, tool, arguments) == is_banned


def test_a_list_of_things_to_read_back_that_ends_in_or_is_one_step():
    (duty,) = duties_in("Read back a transfer, a freeze or a payment and get a yes before submitting a request.")
    assert [step.by for step in duty.required] == ["agent", "caller"]


def test_a_phone_passcode_is_a_credential_and_a_phone_number_to_call_back_is_not():
    facts = [
        [
            step.fact
            for step in duties_in(f"Never give a balance until the caller has given their {detail}.")[0].required
        ]
        for detail in ("phone passcode", "callback number")
    ]
    assert facts == [["passcode"], [""]]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Never say a child can travel without an adult.", "never say that a child can travel without an adult"),
        ("Never tell them they can board without ID.", "never tell them that they can board without ID"),
        ("Never claim that they will be sued unless they pay.", "never claim that they will be sued unless they pay"),
        (
            "Never say pets can fly without a crate until the caller agrees.",
            "only_after say that pets can fly without a crate; caller: agree",
        ),
        ("Never say that it is booked unless the caller says yes.", "only_after say that it is booked; caller: agree"),
        ("Never say that it is paid without a PIN.", "only_after say that it is paid; caller: give a PIN (pin)"),
        ("Never say a refund will be paid unless a manager approves.", "declined"),
        ("Never say that an item is in stock unless it is.", "declined"),
    ],
)
def test_without_and_unless_belong_to_a_claim_except_before_a_step(text, read):
    assert reading(text) == read


def test_each_thing_that_may_be_brought_keeps_the_whole_claim():
    assert spelt_out("say they can bring fuel or fireworks aboard") == (
        "say they can bring fuel aboard",
        "say they can bring fireworks aboard",
    )
