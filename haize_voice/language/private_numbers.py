"""Finds the numbers, dates, codes and spelt words that could identify someone."""

import re
from itertools import groupby, takewhile

from haize_voice.language.number_words import CARDINALS, MONTHS, ORDINALS
from haize_voice.language.said_words import SaidWords
from haize_voice.language.written_forms import find_amounts, normalise

STREET = re.compile(r"street|st|road|rd|avenue|ave|lane|boulevard|blvd|drive|court|place|way|terrace|circle|highway")

_NUMBER_BY_COMPANY = {"oh", "o", "double", "triple", *ORDINALS, *MONTHS}
_NUMBER_BETWEEN_NUMBERS = {"to", "too", "for", "won", "ate", "and", "of", "the", "dash", "point", "slash", "um", "uh"}
_MONEY = re.compile(r"[$€£]|\b(?:dollars?|bucks|cents?|euros?|pounds?)\b", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d](?:[-.,][^\W\d])*")
CLOCK_TIME = re.compile(r"\d\d?(?::\d\d|(?:[:.]\d\d)? ?(?:[ap]\.?m|o'clock))")
_NAMES_A_NUMBER = re.compile(
    r"\b(?:apartment|apt|unit|suite|flat|room|box|number|ending|ends|code|pin|card|account|age|extension)\b"
)
MOST_DIGITS_OF_A_COUNT = 2
_MOST_DIGITS_OF_A_BARE_AMOUNT = 4


def private_numbers(said: SaidWords) -> set[int]:
    """The indexes of their words. Amounts of money, clock times and small counts identify nobody."""
    numeric = [_is_number(said[i]) or _is_spelt(said, i) or said[i] in _NUMBER_BY_COMPANY for i in said.indexes]
    for index in said.indexes[1:-1]:
        numeric[index] |= said[index] in _NUMBER_BETWEEN_NUMBERS and numeric[index - 1] and numeric[index + 1]
    private: set[int] = set()
    for is_numeric, indexes in groupby(said.indexes, key=numeric.__getitem__):
        if is_numeric:
            run = list(indexes)
            while len(run) > 1 and said[run[-1]] in ORDINALS and said.ends_clause(run[-2]):
                run.pop()  # As in "L-E-E, first name Ann".
            amounts = _amounts(said, run)
            rest = [index for index in run if index not in amounts]
            if rest and _identifies(said, rest):
                private.update(rest)
    return private


def _is_number(word: str) -> bool:
    return any(map(str.isdigit, word)) or word.split("-")[0] in (*CARDINALS, "hundred", "thousand")


def _is_spelt(said: SaidWords, index: int) -> bool:
    if said[index] in ("a", "i"):
        beside = (said[index - 1], said[index + 1])
        among_letters = any(_LETTERS.fullmatch(word) and word not in ("a", "i", "a.m", "p.m") for word in beside)
        is_capital_a = said.words[index][0] == "A" and any(map(_is_number, beside))
        return among_letters or is_capital_a or all(map(_is_number, beside))
    return bool(_LETTERS.fullmatch(said[index])) and said[index] not in ("a.m", "p.m")


def _identifies(said: SaidWords, run: list[int]) -> bool:
    words, following = [said[index] for index in run], said[run[-1] + 1]
    text = " ".join(words)
    if any(word in MONTHS for word in words) and any(word in ORDINALS or _is_number(word) for word in words):
        return True
    if any(_is_spelt(said, index) and said[index] != "o" for index in run) or STREET.fullmatch(following):
        return True
    if not any(map(_is_number, words)) or (text == "one" and len(said.words) > 1):
        return False
    if CLOCK_TIME.fullmatch(text) or CLOCK_TIME.fullmatch(f"{text} {following}"):
        return False
    if said.question.wants_detail or _NAMES_A_NUMBER.search(said.before(run[0])):
        return True
    digits = re.sub(r"\D", "", normalise(text).partition(".")[0])
    in_place = " ".join([*said.before(run[0], 4).split(), *(said.words[index] for index in run), following])
    could_be_pin = len(digits) == _MOST_DIGITS_OF_A_BARE_AMOUNT and not digits.endswith(("00", "50"))
    is_amount = find_amounts(in_place) or (said.question.wants_amount and not could_be_pin)
    if is_amount and len(digits) <= _MOST_DIGITS_OF_A_BARE_AMOUNT:
        return False
    ahead = range(run[-1] + 1, run[-1] + 5)
    is_house = any(STREET.fullmatch(said[index]) for index in ahead) or (
        not said.ends_clause(run[-1]) and said.is_capitalised(run[-1] + 1)
    )
    return is_house or not re.fullmatch(rf"\d{{1,{MOST_DIGITS_OF_A_COUNT}}}(?:st|nd|rd|th)?", normalise(text))


def _amounts(said: SaidWords, run: list[int]) -> set[int]:
    """Only the amount itself is spared, since an account number may stand right beside it."""
    words = said.words
    signed = {index for index in run if _MONEY.search(words[index])}
    if not _MONEY.fullmatch(said[run[-1] + 1]):
        return signed

    def is_part(index: int) -> bool:
        return index == run[-1] or words[index].replace("-", "").isalpha()

    return signed | set(takewhile(is_part, reversed(run)))
