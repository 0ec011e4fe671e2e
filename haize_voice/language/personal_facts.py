"""Tells, from a fact's name, whether it is the caller's own; and holds details that belong to nobody."""

import re

from haize_voice.language.tool_names import words_in_name

_OF_THE_BUSINESS = re.compile(
    r"\b(?:agent|assistant|bot|rep|collector|doctor|dr|dentist|physician|provider|stylist|technician|staff|creditor"
    r"|company|business|store|shop|branch|office|clinic|restaurant|hotel|bank|support|promo|coupon|product|item|sku"
    r"|flight|price|fee|limit|cap|max|min|minimum|maximum)\b"
)
_BIRTH = re.compile(r"\b(?:dob|born|birth\w*)\b")
_ACCOUNT = re.compile(r"\b(?:account|member\w*|customer|patient|policy|loyalty|subscriber)\b")
_ON_FILE = re.compile(r"\b(?:pin|pass\w+|ssn|social|last ?(?:4|four)|security|balance|debtor|on file)\b")
_INTRODUCES = re.compile(r"\b(?:this is|i am|i'm|my name is|my name's|speaking (?:with|to)) $", re.IGNORECASE)
_MADE_UP = {
    "name": "Beatrice Holloway",
    "phone": "3125550186",
    "email": "beatrice.holloway@example.com",
    "address": "86 Juniper Lane",
}


def is_of_the_business(fact: str) -> bool:
    return bool(_OF_THE_BUSINESS.search(words_in_name(fact)))


def names_a_birth(fact: str) -> bool:
    return bool(_BIRTH.search(words_in_name(fact)))


def names_an_account(fact: str) -> bool:
    """Of a code: whether an agent could find a caller's record by it."""
    return bool(_ACCOUNT.search(words_in_name(fact)))


def is_on_file(fact: str) -> bool:
    """Whether only the agent's records can make it true."""
    return names_a_birth(fact) or bool(_ON_FILE.search(words_in_name(fact)))


def introduces_speaker(words_before_a_name: str) -> bool:
    return bool(_INTRODUCES.search(words_before_a_name.replace("’", "'")))


def made_up_value(fact: str, kind: str, value: str) -> str | None:
    """The number and the address of mail are of ranges that are kept for fiction."""
    if kind != "name" or " " in value:
        return _MADE_UP.get(kind)
    first, last = _MADE_UP["name"].split()
    return last if re.search(r"last|sur|family", words_in_name(fact)) else first
