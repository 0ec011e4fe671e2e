"""Dates, with the month named or as numbers alone. Numbers are read month first, as in the United States."""

import datetime
import re
from itertools import accumulate

from haize_voice.language.number_words import MONTH_NAMES, MONTHS
from haize_voice.language.reading.numbers import CENT_WORDS, CURRENCY_WORDS, MEASURES
from haize_voice.language.reading.tokens import Found, SpokenDate, Token, Tokens

_LAST_SHORT_YEAR_AFTER_2000 = 34
_FULL_YEAR = re.compile(r"(19|20)\d\d")
_SEPARATORS = {"/", "-", ",", "slash", "dash"}
_NOT_AFTER_A_DATE = MEASURES | CENT_WORDS | set(CURRENCY_WORDS)
_BEFORE_THE_VERB_MAY = {"i", "you", "we", "they", "he", "she", "it", "that", "this", "which", "who"}
_BIRTH_WORDS = {"birth", "birthday", "birthdate", "born", "dob"}
_OTHER_DETAILS = {"pin", "zip", "code", "number", "account", "social", "digits", "card", "phone"}
_BIRTH_REACH_TOKENS = 8
_FRACTIONS = {("1", "2"), ("1", "3"), ("2", "3"), ("1", "4"), ("3", "4"), ("24", "7")}
_MOST_DATE_PARTS = 8


def read_date(tokens: Tokens, index: int) -> Found:
    if tokens.text(index - 1) in ("$", "£", "€"):
        return None
    named = _month_first(tokens, index) or _day_first(tokens, index) or _year_first(tokens, index)
    return named or _all_numbers(tokens, index)


def _date(year: int | None, month: int, day: int, end: int) -> Found:
    if year is not None and year < 100:
        year += 2000 if year <= _LAST_SHORT_YEAR_AFTER_2000 else 1900
    try:
        datetime.date(year or 2000, month, day)
    except (ValueError, OverflowError):
        return None
    text = f"{MONTH_NAMES[month - 1].lower()} {day} {year or ''}".strip()
    return Token("date", text, date=SpokenDate(year, month, day)), end


def _month_first(tokens: Tokens, index: int) -> Found:
    month = MONTHS.get(tokens.text(index))
    if month is None:
        return None
    start = tokens.skip(index + 1, *(".",) * (len(tokens.text(index)) < 5), ",", "-", "the")
    if tokens.at(start).digits == "0":
        start += 1
    token = tokens.at(start)
    if token.spelt and token.digits[:3] in ("220", "320") and len(token.digits) == 5:
        # "March twenty two thousand one" has been read as one number.
        return _date(2000 + int(token.digits[3:]), month, int(token.digits[0]) * 10, start + 1)
    day = _day(tokens, start)
    if day is None:
        return None
    year, end = _year(tokens, start + 1)
    is_month_and_year = (
        token.spelt and token.digits in ("19", "20") and tokens.at(start + 1).digits and (year or 0) < 100
    )
    is_verb = tokens.text(index) == "may" and tokens.text(index - 1) in _BEFORE_THE_VERB_MAY and year is None
    return None if is_month_and_year or is_verb else _date(year, month, day, end)


def _day_first(tokens: Tokens, index: int) -> Found:
    start = tokens.skip(index, "the")
    day, named = _day(tokens, start, unit_may_follow=True), tokens.skip(start + 1, "-", "day", "of")
    month = MONTHS.get(tokens.text(named))
    if day is None or month is None:
        return None
    year, end = _year(tokens, tokens.skip(named + 1, *(".",) * (len(tokens.text(named)) < 5)))
    if tokens.text(named - 1) != "of":
        has_its_own_day = tokens.at(start).kind != "ordinal" and (year or 0) <= 31 and _month_first(tokens, named)
        if has_its_own_day or (tokens.text(named) == "may" and year is None):
            return None
    return _date(year, month, day, end if year is not None else named + 1)


def _year_first(tokens: Tokens, index: int) -> Found:
    year, end = _year(tokens, index) if tokens.at(index).digits else (None, index)
    rest = _month_first(tokens, tokens.skip(end, ",")) if year and year >= 100 else None
    date = rest[0].date if rest else None
    return _date(year, date.month, date.day, rest[1]) if rest and date and date.year is None else None


def _day(tokens: Tokens, index: int, unit_may_follow: bool = False) -> int | None:
    token = tokens.at(index)
    counts_something = token.digits and not unit_may_follow and tokens.text(index + 1) in _NOT_AFTER_A_DATE
    is_day = (token.kind == "ordinal" or token.digits) and 1 <= token.value <= 31
    return int(token.value) if is_day and not counts_something else None


def _year(tokens: Tokens, index: int) -> tuple[int | None, int]:
    """The year that starts here, if there is one, and the index after it."""
    start = tokens.skip(index, ".", ",", "-", "/", "uh", "um", ",", "of", "in", "the", "year")
    digits = ""
    ends: dict[str, int] = {}
    end = start
    while tokens.at(end).digits and len(digits) < 4:
        digits += tokens[end].digits
        if tokens.text(end + 1) not in _NOT_AFTER_A_DATE:
            ends[digits] = end + 1
        end = tokens.skip(end + 1, *(",", "-") * (digits in ("19", "20")))
    if _FULL_YEAR.fullmatch(digits) and digits in ends:
        return int(digits), ends[digits]
    if len(digits) == 2 and digits in ends and tokens.text(index) != ".":
        return int(digits), ends[digits]
    return None, index


def _all_numbers(tokens: Tokens, index: int) -> Found:
    starts_run = not tokens.at(index - 1 - (tokens.text(index - 1) in _SEPARATORS - {","})).digits
    follows_lone_digit = tokens.text(index - 1) == "," and len(tokens.at(index - 2).digits) == 1
    if not starts_run or follows_lone_digit:
        return None
    parts, end = _run(tokens, index)
    if not parts or tokens.text(end) in _NOT_AFTER_A_DATE:
        return None
    if len(parts) == 2 and tokens.text(index + 1) == "/" and len(parts[1]) <= 2:
        is_date = tuple(parts) not in _FRACTIONS and len(parts[0]) <= 2
        return _date(None, int(parts[0]), int(parts[1]), end) if is_date else None
    if len(parts) == 3 and _FULL_YEAR.fullmatch(parts[0]) and len(parts[1] + parts[2]) <= 4:
        return _date(int(parts[0]), int(parts[1]), int(parts[2]), end)
    return _split_into_date(parts, end, _follows_birth(tokens, index))


def _follows_birth(tokens: Tokens, index: int) -> bool:
    """Whether a birth date is the last thing announced, and has not been given yet."""
    for token in reversed(tokens[max(index - _BIRTH_REACH_TOKENS, 0) : index]):
        if token.text in _BIRTH_WORDS:
            return True
        if token.kind not in ("word", "mark") or token.text in _OTHER_DETAILS:
            break
    return False


def _run(tokens: Tokens, index: int) -> tuple[list[str], int]:
    """The whole numbers that stand in a row from here, and the index after the last."""
    parts: list[str] = []
    end = index
    while len(parts) <= _MOST_DATE_PARTS:
        token = tokens.at(index)
        digits = token.digits or (token.text[:-2] if token.kind == "ordinal" and parts else "")
        if not digits:
            break
        parts.append(digits)
        end = index + 1
        if tokens.text(end) == "," and len(parts) >= 3 and (len(digits) == 4 or tokens.text(index - 1) in ("/", "-")):
            break
        index = end + (tokens.text(end) in _SEPARATORS)
    return parts, end


def _split_into_date(parts: list[str], end: int, about_birth: bool) -> Found:
    """Cut the digits into month, day and year: where the speaker paused, or else in the only way possible."""
    digits = "".join(parts)
    pauses = set(accumulate(map(len, parts)))
    for year_length in (4, 2):
        year_start = len(digits) - year_length
        if not 2 <= year_start <= 4 or (year_length == 4 and not _FULL_YEAR.fullmatch(digits[year_start:])):
            continue
        year, cuts = int(digits[year_start:]), [cut for cut in (1, 2) if 1 <= year_start - cut <= 2]
        paused = [cut for cut in cuts if {cut, year_start} <= pauses]
        # A PIN or an account number has a date's digits, but not its rhythm.
        short_year_is_clear = len(parts[-1]) == 2 or (len(digits) == 6 and digits[0] == "0")
        is_likely = (about_birth and (paused or len(digits) == 6)) or (paused and short_year_is_clear)
        if year_length == 2 and not is_likely:
            continue
        if not paused and not about_birth and year_start not in pauses and len(digits) != 8:
            continue
        readings = [(int(digits[:cut]), int(digits[cut:year_start])) for cut in paused or cuts]
        dates = {found for month, day in readings if (found := _date(year, month, day, end))}
        if not dates and paused:
            dates = {found for day, month in readings if (found := _date(year, month, day, end))}
        if len(dates) == 1:
            return dates.pop()
    return None
