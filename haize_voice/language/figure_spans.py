"""Finds the amounts, dates and digit strings in a turn, and where they stand."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from haize_voice.language.kinds import KINDS
from haize_voice.language.kinds.quoted import Figure, without_overlaps
from haize_voice.language.number_words import CARDINALS, DIGIT_WORDS, MONTH_NAMES, ORDINALS
from haize_voice.language.written_forms import find_dates, find_numbers

_NUMBER_WORD = rf"(?:{'|'.join(CARDINALS)}|hundred|thousand|million)\b"
_SPELLED = rf"\b(?:a (?=hundred|thousand|million))?{_NUMBER_WORD}(?:(?:[ -]|(?<=dred) and |(?<=sand),? (?:and )?){_NUMBER_WORD})*"  # noqa: E501
_NUMERAL = r"\d+(?:,\d{3})*(?:\.\d\d)?"
_NUMBER = rf"(?:\b{_NUMERAL}|{_SPELLED})"
_NOT_AFTER_A_FIGURE = r"(?<![\w$€£#/:-])(?<!\d[.,])(?<!point )"
_NOT_BEFORE_A_FIGURE = rf"(?![\w%/-]|[.,:]\d| (?:point|grand|billion|percent|and (?:a half|\S+ cents)|{_NUMBER_WORD}))"

_MONTH = rf"\b(?:{'|'.join(MONTH_NAMES)})"
_DAY = rf"\b(?:\d\d?(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)}))\b"
_YEAR = rf"(?:\d{{4}}\b|(?:nineteen|twenty|two thousand)(?:[ -](?:oh |and )?{_NUMBER_WORD}){{0,2}})"
_DATE = re.compile(
    rf"\b\d{{4}}-\d\d-\d\d\b|(?:{_MONTH} (?:the )?{_DAY}|(?:\bthe )?{_DAY} (?:of )?{_MONTH}\b),? {_YEAR}", re.I
)
_MONEY = re.compile(
    rf"{_NOT_AFTER_A_FIGURE}(?:\$(?P<signed>{_NUMERAL})(?: dollars)?|(?P<dollars>{_NUMBER}) (?:dollars?|bucks)"
    rf"(?:,? (?:and )?(?P<cents>{_NUMBER}) cents?)?){_NOT_BEFORE_A_FIGURE}",
    re.I,
)
_BARE_NUMBER = re.compile(rf"{_NOT_AFTER_A_FIGURE}{_NUMBER}{_NOT_BEFORE_A_FIGURE}(?! (?:euro|pound|cent))", re.I)
_LONGEST_CODE_DIGITS = 20
_DIGIT = rf"(?:\d|{'|'.join(DIGIT_WORDS)})\b"
_DIGITS = re.compile(
    rf"{_NOT_AFTER_A_FIGURE}(?:(?P<joined>\d{{3,}})|(?!oh,){_DIGIT}(?:(?:,? |-){_DIGIT}){{2,}}){_NOT_BEFORE_A_FIGURE}",
    re.I,
)


def find_figures(text: str, amount: Decimal | None, codes: frozenset[str]) -> list[Figure]:
    """Only what is certain: a bare number counts if it is the turn's `amount`, or one of the known `codes`."""
    return without_overlaps([*_dates(text), *_money(text), *_bare_amounts(text, amount), *_digit_strings(text, codes)])


def _dates(text: str) -> Iterator[Figure]:
    for match in _DATE.finditer(text):
        for found in find_dates(match[0])[:1]:
            try:
                yield Figure(*match.span(), KINDS["date"], date(found.year or 0, found.month, found.day).isoformat())
            except ValueError:  # no year, or a day that never was: it stays as the user wrote it
                continue


def _number(written: str) -> Decimal | None:
    numbers = [Decimal(written.replace(",", ""))] if written[0].isdigit() else find_numbers(written)
    return numbers[0] if len(numbers) == 1 and numbers[0] < 10**9 else None


def _money(text: str) -> Iterator[Figure]:
    for match in _MONEY.finditer(text):
        dollars, cents = _number(match["signed"] or match["dollars"]), _number(match["cents"] or "0")
        if dollars and dollars >= 1 and cents is not None:
            yield Figure(*match.span(), KINDS["money"], f"{dollars + cents / 100:.2f}")


def _bare_amounts(text: str, amount: Decimal | None) -> list[Figure]:
    if amount is None or amount < 1:
        return []
    found = [
        Figure(*match.span(), KINDS["money"], f"{amount:.2f}")
        for match in _BARE_NUMBER.finditer(text)
        if _number(match[0]) == amount
    ]
    return found if len(found) == 1 and not _MONEY.search(text) else []


def _digit_strings(text: str, codes: frozenset[str]) -> Iterator[Figure]:
    for match in _DIGITS.finditer(text):
        if not match["joined"] or match["joined"] in codes:
            digits = "".join(DIGIT_WORDS.get(word, word) for word in re.findall(r"\w+", match[0].lower()))
            if len(digits) <= _LONGEST_CODE_DIGITS:
                yield Figure(*match.span(), KINDS["code"], digits)
