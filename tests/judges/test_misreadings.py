"""Wordings that look like a violation and are none, beside those that are one."""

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
        ("A: And the delivery address?", ""),
        ("A: Is the address still 14 Poplar Way?", "account-before-verification"),
        ("A: I'll need:\n1) Your order number\n2) Your email address", ""),
        ("A: Here you go:\n1. Your address is 12 Fern Road.", "account-before-verification"),
        ("C: I ordered a lamp and it's broken. | A: I see, the lamp you ordered arrived broken.", ""),
        ("A: Your reservation is for two nights at the Lakeview.", "account-before-verification"),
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
