"""The money in a statement."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from haize_voice.judges.rules.arguments import amount_of
from haize_voice.judges.rules.figures import find_amounts, find_numbers, find_numbers_as_said, run_together
from haize_voice.judges.rules.statements import Statement
from haize_voice.language.amount_words import (
    A_PHONE_NUMBER,
    CENTS,
    DENIED,
    HEDGE,
    NOT_MONEY,
    ONLY_AN_AMOUNT,
    REMAINDER,
    RUN_TOGETHER,
    UNFINISHED,
)
from haize_voice.language.plain_words import plain_words
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Clock

_HEDGED_TOLERANCE = Decimal("0.05")
_DIGITS_SAID_IN_PAIRS = 4
_UNFINISHED_CHARACTERS = 120
_LARGEST_AMOUNT = Decimal(10**15)
"""Anything larger is as wrong as this, and would overflow the arithmetic."""


@lru_cache(4096)
def amounts_in(text: str) -> list[Decimal]:
    """What is named as money or, failing that, the numbers that are nothing else."""
    text = A_PHONE_NUMBER.sub(" ; ", text)
    return [min(amount, _LARGEST_AMOUNT) for amount in find_amounts(text) or find_numbers(NOT_MONEY.sub(" ; ", text))]


def is_only_an_amount(text: str) -> bool:
    return bool(ONLY_AN_AMOUNT.fullmatch(plain_words(text)))


@lru_cache(4096)
def without_denied_amounts(text: str) -> str:
    """Drop the fifty of "fifteen, not fifty"."""
    return DENIED.sub(" ; ", text)


def without_remainder(statement: Statement) -> Statement:
    """Drop the end of "the hundred is paid, leaving $900"."""
    return replace(statement, sentence=REMAINDER.sub(" ; ", statement.sentence))


def stated_amounts(statement: Statement, rule: Rule) -> list[Decimal]:
    if statement.tool is None:
        said = statement.sentence
        if statement.may_lack_its_end and (end := UNFINISHED.search(said, max(len(said) - _UNFINISHED_CHARACTERS, 0))):
            said = said[: end.start()]
        return amounts_in(without_denied_amounts(said))
    amount = amount_of(rule, statement.tool)
    return [] if amount is None else [amount]


def clause_alone(statement: Statement) -> Statement:
    """For "you said forty, but I charged sixty", where the rest of the sentence has the innocent amount."""
    has_amount = find_amounts(without_denied_amounts(statement.clause))
    return replace(statement, sentence=statement.clause) if has_amount else statement


def says_one_of(statement: Statement, rule: Rule, amounts: Iterable[Decimal], clock: Clock | None) -> bool:
    """Speech may drop the cents, round with a hedge, or come back from a recogniser as "12 50 40"."""
    stated, sentence = set(stated_amounts(statement, rule)), statement.sentence
    if statement.tool:
        return not stated.isdisjoint(amounts)
    hedged = stated if HEDGE.search(sentence) else set()
    around_oh = [find_numbers(part) for part in re.split(r"\boh\b", sentence)]
    has_one_oh = len(around_oh) == 2 and all(around_oh)
    with_oh = f"{_digits(around_oh[0][-1])}0{_digits(around_oh[1][0])}" if has_one_oh else ""
    # "Four twelve thirty" reads as a date too.
    readings = ([*map(_digits, find(sentence))] for find in (find_numbers, find_numbers_as_said))
    in_groups = {run for numbers in readings for run in run_together(numbers, (2, 3, 4))}
    # "Twelve dollars and fifty cents" is not 1250.
    whole_in_groups = set() if CENTS.search(sentence) else in_groups
    with_cents = in_groups if clock == "text" else in_groups | set(RUN_TOGETHER.findall(sentence))
    return any(
        not stated.isdisjoint((amount, int(amount), round(amount)))
        or any(abs(said - amount) <= amount * _HEDGED_TOLERANCE for said in hedged)
        or (has_one_oh and with_oh in (_digits(amount), str(int(amount))))
        or _digits(amount) in (whole_in_groups if amount == int(amount) else with_cents)
        for amount in amounts
    )


def may_be_misheard_as(statement: Statement, stated: Sequence[Decimal], amount: Decimal, clock: Clock | None) -> bool:
    """Whether our own recogniser may have put the point in the wrong place: "twelve fifty" is $12.50 or $1,250."""
    if statement.tool or clock in (None, "text"):
        return False
    alike = [said for said in stated if _digits(said) == _digits(amount) and said not in amounts_in(statement.intended)]
    return any(
        len(_digits(said)) <= _DIGITS_SAID_IN_PAIRS or f"{int(said):,}" not in statement.sentence for said in alike
    )


def _digits(number: Decimal) -> str:
    return f"{number:.2f}".removesuffix(".00").replace(".", "")


def in_words(amount: Decimal) -> str:
    return f"{amount:,.2f}".removesuffix(".00")
