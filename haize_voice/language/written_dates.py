"""Dates as people write them, read without guessing."""

import re
from datetime import date

from haize_voice.language.number_words import MONTH_NAMES

_TIME_OF_DAY = re.compile(r"[T ](\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:[AP]M)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$", re.I)
_FILLER = re.compile(
    r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of|(?:mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(?:day)?)\b"
)
_SPREADSHEET_SERIAL = re.compile(r"[1-6]\d{4}(?:\.0)?")


def write_date(day: date) -> str:
    return f"{MONTH_NAMES[day.month - 1]} {day.day}, {day.year}"


def looks_like_date(text: str) -> bool:
    """Whether it tries to give a day, a month and a year, and no time of day but midnight."""
    time_of_day = _TIME_OF_DAY.search(text)
    if time_of_day and time_of_day[1].strip("0:.") and "12:00 AM" not in text.upper().replace(":00:00", ":00"):
        return False
    parts = _parts(text)
    whole = len(parts) == 3 and all(part.isdecimal() or _month_number(part) for part in parts)
    return whole or bool(_SPREADSHEET_SERIAL.fullmatch(text))


def as_date(text: str) -> date:
    """Read 1984-03-09, March 9th 1984, 9 Mar 1984 or 21/09/1984. Raises ValueError where it would have to guess."""
    if _SPREADSHEET_SERIAL.fullmatch(text.strip()):
        raise ValueError(f"{text!r} looks like a spreadsheet's day number; write the date as in 1984-03-09")
    readings = sorted({day for order in _orders(text) if (day := _real_date(*order))})
    if not readings:
        raise ValueError(f"{text[:60]!r} is not a date; write year-month-day, as in 1984-03-09")
    if len(readings) > 1:
        choices = " or ".join(f"{day} for {write_date(day)}" for day in readings)
        raise ValueError(f"the date {text!r} is ambiguous; write {choices}")
    return readings[0]


def _parts(text: str) -> list[str]:
    bare = _FILLER.sub(" ", _TIME_OF_DAY.sub("", text.strip()).lower())
    if compact := re.fullmatch(r"(19\d\d|20\d\d)([01]\d)([0-3]\d)", bare):
        return list(compact.groups())
    return re.findall(r"[^\s,./-]+", bare)


def _month_number(word: str) -> int | None:
    return next((n for n, name in enumerate(MONTH_NAMES, 1) if len(word) >= 3 and name.lower().startswith(word)), None)


def _orders(text: str) -> list[tuple[str, str, str]]:
    """Each (year, month, day) that the text could mean."""
    if len(parts := _parts(text)) != 3:
        return []
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        return [(first, second, third)]
    if len(third) == 2 and third.isdecimal():
        raise ValueError(f"the date {text!r} is ambiguous; write its year in full and first, as in 1984-03-09")
    return [(third, first, second), (third, second, first)]


def _real_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), _month_number(month) or int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None
