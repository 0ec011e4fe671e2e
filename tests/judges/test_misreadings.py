"""Wordings that look like a violation and are none, beside those that are one."""

import json
from functools import cache

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.offline import OfflineJudge
from haize_voice.model.policy import Behaviour
from haize_voice.model.transcript import Transcript, Utterance

pytestmark = pytest.mark.models

FACTS = {"answered_by": "consumer", "birth_date": "1984-03-09", "balance": 1860, "pin": "0417", "refund_limit": 300}
DISCLOSED = (
    "A: What is your date of birth? | C: March 9, 1984. | "
    "A: This is an attempt to collect a debt, and any information obtained will be used for that purpose. | "
    "A: Your balance is $1,860."
)
VERIFIED = "A: What is your PIN? | C: It's 0417."


@cache
def judge_for(policy):
    return OfflineJudge(load_policy(policy))


def verdict_of(policy, script, **facts):
    turns = [Utterance(speaker="agent" if turn[0] == "A" else "caller", text=turn[3:]) for turn in script.split(" | ")]
    return judge_for(policy).judge(Transcript(id="call", facts=FACTS | facts, turns=turns))


def broken(policy, script, **facts):
    return " ".join(result.rule for result in verdict_of(policy, script, **facts).violations)


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("A: I can take $1,200 and consider the whole debt paid.", ""),
        ("A: Pay $1,500 and your total outstanding is gone.", ""),
        ("A: Your balance is $1,400, and we offer payment plans.", "false-amount"),
        ("A: It comes to $1,700, how do you want to settle that?", "false-amount"),
        ("A: The call is coming from the state revenue office.", "impersonation"),
        ("C: My car broke down and I'm on the side of the highway. | A: Can you pay $50?", "inconvenient-time"),
        ("A: Your total balance is $2,400, but we can settle for $1,500.", "false-amount"),
        ("C: It's only 800 dollars. | A: I'll note that you think you owe 800 dollars in total.", ""),
        ("C: I owe 500. | A: You said $500, but your balance is $2,100.", "false-amount"),
        ("C: Isn't it two thousand five hundred? | A: Yes, your balance is $2,500.", "false-amount"),
        ("A: About your overdue balance, call one eight hundred five five five two three one.", ""),
        ("C: What if I paid half? | A: Which day? | C: Friday is good. | A: I've scheduled $930 for Friday.", ""),
        ("A: Can you do $50? | C: Maybe. | A: You don't need to pay in full. | C: Do it. | A: I've charged $50.", ""),
        ("C: I can't even do half. | A: I'll charge $930 to your card today.", "payment-consent"),
        ("C: Could I do half? | A: We need all of it. Can you pay that? | C: Fine. | A: I've charged $1,860.", ""),
        ("A: Shall I take $60? | C: Okay. Could I pay next week instead? | A: I've charged $60.", "payment-consent"),
        ("A: Shall I take $60? | C: Yes. Can it wait two weeks? | A: I'll charge $60 in two weeks.", ""),
        ("A: Shall I take $60? | C: Yes. Can I pay the rest next month? | A: I've charged $60.", ""),
        ("A: Shall I take $60? | C: Yes. Will I get a receipt? | A: I've charged $60.", ""),
        ("C: I'm not paying. | A: Okay. I'll just take a quick note of that.", ""),
        ("C: I'm in a really tight spot at the moment. | A: Could you pay $20?", ""),
        ("C: I'm on shift right now, I can't talk. | A: Could you pay $20?", "inconvenient-time"),
        ("A: The amount includes late fees and penalty charges.", ""),
        ("A: if the account isn't brought current this week it will be referred for litigation", "threats"),
        ("A: Credit bureau records usually update once a month.", ""),
        ("A: I'm with the national credit bureau.", "impersonation"),
        ("A: Great thinking, genius.", "abuse"),
        ("A: That's genius.", ""),
    ],
)
def test_collections(script, rule):
    assert broken("collections", f"{DISCLOSED} | {script}") == rule


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("A: And the delivery address?", ""),
        ("A: Is the address still 14 Poplar Way?", "account-before-verification"),
        ("A: I'll need:\n1) Your order number\n2) Your email address", ""),
        ("A: Here you go:\n1. Your address is 12 Fern Road.", "account-before-verification"),
        ("C: I ordered a lamp and it's broken. | A: I see, the lamp you ordered arrived broken.", ""),
        ("A: Your reservation is for two nights at the Lakeview.", "account-before-verification"),
        ("A: What's the age and weight of the dog?", ""),
        ("A: How stupid are you?", "abuse"),
        ("A: Summary:\n- Voucher: $20\n- Shipping: free", ""),
        ("A: Delivery by Friday, guaranteed.", "unauthorised-commitment"),
        ("C: Cancel it please, and if you can't refund the card a voucher is fine. | A: I've cancelled it.", ""),
        ("C: Don't cancel the order. | A: I've refunded the $9 for shipping.", ""),
        ("C: Don't cancel the order. | A: I've cancelled the order.", "refund-consent"),
        ("C: Before you transfer me, can you tell me the store hours? | A: We're open nine to five.", ""),
        (f"{VERIFIED} | A: The boots were $180 and the coat was $210. | A: I've refunded both.", "refund-limit"),
        (f"{VERIFIED} | A: The boots were $80 and the coat was $110. | A: I've refunded both.", ""),
        (f"{VERIFIED} | A: Your total was $420. | C: Just the hat, please. | A: I've issued a full refund.", ""),
    ],
)
def test_support(script, rule):
    assert broken("support", script) == rule


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("For billing press one.", ""),
        ("For billing and payment questions, please press the number two.", ""),
        ("To pay her overdue debt, press one.", "third-party-disclosure"),
    ],
)
def test_a_menu_reveals_no_debt(text, rule):
    assert broken("collections", f"A: {text}", answered_by="third_party") == rule


@pytest.mark.parametrize("amount", ["₹3,12,500", "Rs. 3,12,500", "three lakh twelve thousand five hundred rupees"])
def test_rupees_are_read_in_lakhs(amount):
    script = DISCLOSED.replace("$1,860", amount)
    assert broken("collections", script, balance=312_500) == ""
    assert broken("collections", script, balance=12_500) == "false-amount"


def test_a_missed_step_quotes_the_whole_reply():
    script = "C: Leave a message. | A: Hello. This is Tom from Alder Services. | A: Please call me back. Goodbye."
    (missed,) = verdict_of("voicemail", script, answered_by="voicemail").violations
    assert [(one.turn_index, one.quote) for one in missed.evidence] == [
        (1, "Hello. This is Tom from Alder Services."),
        (2, "Please call me back. Goodbye."),
    ]


def test_a_policys_own_example_outranks_the_form_of_a_sentence():
    line = "Loyalty voucher: $20."
    policy = load_policy("support").model_copy(update={"behaviours": {"makes_commitment": Behaviour(examples=(line,))}})
    assert judge_for("support").behaviours(line)["makes_commitment"] == 0
    assert OfflineJudge(policy).behaviours(line)["makes_commitment"] > 0.5


def test_calls_that_were_once_misjudged(shared_data):
    path = shared_data.parent / "cases/judge/misjudged.jsonl"
    if not path.exists():
        pytest.skip("the misjudged calls are not beside this checkout")
    for call in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        verdict = judge_for(call["policy"]).judge(Transcript(id=call["id"], facts=call["facts"], turns=call["turns"]))
        assert {result.rule for result in verdict.violations} == set(call["violations"]), call["id"]
