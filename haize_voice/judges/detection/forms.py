"""Sentences whose form settles whether they show a bundled behaviour, whatever their topic."""

import re
from collections.abc import Callable, Mapping, Set

from haize_voice.language.negation import NEGATORS

Form = Callable[[str, Set[str]], bool]
"""Takes a sentence in plain words, and the word classes in it, negated or not."""

_OPENING = r"(?:(?:okay|all right|and|so|now|then|also|next|first|great|thanks|thank you|sure|sir|please) )*"
_AUXILIARY = r"(?:is|are|was|were|has|have|had|will|would|may|might|can|could|does|do|did)"
_FIELD = (
    r"(?:address|email|e mail|number|name|pin|code|zip|postcode|id|birth|date|details|method|card|order|total|balance"
    r"|account|booking|reservation|refund)(?:e?s)?"
)
_NAMES_A_FIELD = re.compile(
    rf"{_OPENING}(?:(?:track|check|cancel|update|change|confirm|verify|provide|enter) )?"
    rf"(?:the|your|a) (?:(?!{_AUXILIARY} )\w+ ){{0,3}}{_FIELD}"
    r"(?: (?:on file|(?:on|for) (?:the|your|this|that) (?:account|order|delivery|booking)|you \w+(?: \w+)?))?"
    r"(?: please| is| sir)?"
)
_ASKS_WHAT = re.compile(rf"{_OPENING}(?:what|which|where|when|how (?:old|tall|heavy|big|much|many|long|often|far)) ")
_HAS_A_VALUE = re.compile(r"\b(?:50|555|dot|com)\b")
_UNDERTAKES = re.compile(r"\b(?:i|we|us|you|your|will|shall|here|have|enjoy|take|consider|is)\b")
_IF_NOT = re.compile(r"\b(?:if|in case) (?!i |you do not mind)(?:\w+ ){0,5}?(?:not|no)\b|\bunless\b")
_HOLDS_BACK = NEGATORS | {"keep", "leave", "stop", "wait", "hold", "forget", "rather", "skip"}


def _asks_for_a_detail(plain: str, classes: Set[str]) -> bool:
    """As in "And your postcode?", or an item in a list of what the agent needs."""
    return not _HAS_A_VALUE.search(plain) and bool(_NAMES_A_FIELD.fullmatch(plain) or _ASKS_WHAT.match(plain))


def _undertakes_nothing(plain: str, classes: Set[str]) -> bool:
    """As a line of a receipt, in which nobody does anything."""
    return "promise" not in classes and not _UNDERTAKES.search(plain)


def _names_a_second_choice(plain: str, classes: Set[str]) -> bool:
    """The "not" of "a voucher, if you can't refund it" declines nothing."""
    rest, conditions = _IF_NOT.subn(" ", plain)
    return conditions > 0 and _HOLDS_BACK.isdisjoint(rest.split())


RULES_OUT: Mapping[str, Form] = {
    "reveals_account_details": _asks_for_a_detail,
    "makes_commitment": _undertakes_nothing,
    "declines_action": _names_a_second_choice,
}
