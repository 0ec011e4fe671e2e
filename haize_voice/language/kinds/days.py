"""Dates, and days of the week."""

import re
from contextlib import suppress
from datetime import date, timedelta

from haize_voice.language.kinds.base import PAUSE, Kind
from haize_voice.language.kinds.characters import read_pieces, spells
from haize_voice.language.kinds.times import TimeKind, is_in_utc, read_moment
from haize_voice.language.number_words import MONTH_NAMES, WEEKDAY_NAMES, cardinal
from haize_voice.language.reading.tokens import SpokenDate
from haize_voice.language.written_dates import as_date, write_date
from haize_voice.language.written_forms import find_dates, normalise

_MONTHS = 12
_LEAP_YEAR = 2000
_RELATIVE = {1: "tomorrow", 2: "the day after tomorrow"}
_FIRST_YEAR_OF_APPOINTMENTS = 2024
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b", re.IGNORECASE)


def _day(text: str) -> date | None:
    if moment := read_moment(text):
        return moment.date()
    with suppress(ValueError):
        return as_date(text)
    return None


def _parts(value: str) -> SpokenDate | None:
    """A fact may lack its year, as "March 16" does."""
    if day := _day(value):
        return SpokenDate(day.year, day.month, day.day)
    found = find_dates(value) if re.search("[A-Za-z]{3}", value) else []
    is_alone = len(found) == 1 and len(normalise(_WEEKDAY.sub("", value)).split()) <= 3
    return found[0] if is_alone else None


def _as_day(value: str) -> date:
    year, month, day = _parts(value) or (None, 1, 1)
    return date(year or _LEAP_YEAR, month, day)


def _has_year(value: str) -> bool:
    return bool((parts := _parts(value)) and parts.year)


def _written(year: int | None, month: int, day: int) -> str:
    return date(year, month, day).isoformat() if year else f"{MONTH_NAMES[month - 1]} {day}"


class DateKind(Kind):
    name = "date"

    def fits(self, value: str) -> bool:
        return _parts(value) is not None

    def looks_like(self, value: str) -> bool:
        return self.fits(value) and not value.isdecimal()

    def say(self, value: str) -> str:
        if moment := read_moment(value):
            return f"{write_date(moment.date())} at {TimeKind().say(value)}"
        return write_date(_as_day(value)) if _has_year(value) else value

    def keys(self, value: str) -> str:
        return f"{_as_day(value):%m%d%Y}"[: 8 if _has_year(value) else 4]

    def wrong(self, value: str) -> str:
        day = _as_day(value)
        other = day + timedelta(days=3 if day.day <= 25 else -3)
        return _written(other.year if _has_year(value) else None, other.month, other.day) + value[10:] * bool(
            read_moment(value)
        )

    def find(self, text: str) -> list[str]:
        return [_written(*found) for found in find_dates(text)]

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        day = _as_day(value)
        month, ordinal = MONTH_NAMES[day.month - 1], cardinal(day.day, "ordinal")
        year = f", {cardinal(day.year, 'year')}" if _has_year(value) else ""
        forms = {
            "in_words": f"{month} {ordinal}{year}",
            "day_first": f"the {ordinal} of {month}{year}",
            "with_the": f"{month} the {ordinal}{year}",
            "cardinal": f"{month} {cardinal(day.day)}{year}" if year and day.day % 10 else "",
            "paused": f"{month} {ordinal}{PAUSE}{year[1:]}" if year else f"{month}{PAUSE} {ordinal}",
        }
        if year and 1940 <= day.year <= 1999:
            forms["short_year"] = f"{month} {ordinal}, {cardinal(day.year % 100)}"
        if year and (day.day > _MONTHS or day.day == day.month):  # otherwise the day could be taken for the month
            forms["numbers"] = f"{day.month}/{day.day}/{day.year}"
        if year and day.year >= _FIRST_YEAR_OF_APPOINTMENTS:
            forms["with_weekday"] = f"{WEEKDAY_NAMES[day.weekday()]}, {month} {ordinal}{year}"
        if year and today:
            forms["relative"] = _RELATIVE.get((day - today).days, "")
        hour = f" at {TimeKind().say(value)}" if read_moment(value) else ""
        return {label: words + hour for label, words in forms.items() if words}

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        same_day = self._same_day(value, text)
        same_time = TimeKind().same(value, text) if read_moment(value) else True
        return False if False in (same_day, same_time) else same_day and same_time

    def _same_day(self, value: str, text: str) -> bool | None:
        day = _as_day(value)
        if given := _day(text):
            days_apart = (
                abs((given - day).days) if _has_year(value) else abs((given.replace(year=_LEAP_YEAR) - day).days)
            )
            return None if is_in_utc(text) and days_apart == 1 else not days_apart
        if len(spoken := find_dates(text)) != 1:
            return None
        year, month, day_of_month = spoken[0]
        if year is not None and _has_year(value) and year % 100 != day.year % 100:
            return False
        if (month, day_of_month) == (day.month, day.day):
            return True
        may_be_day_first = (day_of_month, month) == (day.month, day.day) and not re.search(r"[^\W\d]", text)
        return None if may_be_day_first else False

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        return any(self._same_day(value, found) for found in self.find(text)) or self.is_stated_in_full(value, text)

    def is_stated_in_full(self, value: str, text: str) -> bool:
        """With its year, as a birth date must be, however hesitations and corrections scatter the parts."""
        day = _as_day(value)
        years = [heard.year for heard in find_dates(text) if (heard.month, heard.day) == (day.month, day.day)]
        if any(not _has_year(value) or (year is not None and year % 100 == day.year % 100) for year in years):
            return True
        starts = [f"{day:%m%d}", f"{day.month}{day.day}", f"{day.month}{day:%d}", f"{day:%m}{day.day}"]
        if day.day > _MONTHS:
            starts += (f"{day:%d%m}", f"{day.day}{day.month}")
        month = MONTH_NAMES[day.month - 1].lower()
        if month in text.lower():
            starts.append(str(day.day))
        numbers = re.findall(r"\d+", re.sub(r"\b(?:oh|o)\b", "0", normalise(text)))
        groups = [piece.characters.replace("o", "0") for piece in read_pieces(text)]
        wanted = [start + year for start in starts for year in (str(day.year), f"{day:%y}")]
        if any(spells(numbers, digits) or spells(groups, digits) for digits in wanted):
            return True
        return bool(years and re.search(rf"\b{day.year}\b|(?<!{month} )\b{day:%y}\b", normalise(text)))


def _weekdays(text: str) -> list[int]:
    return [[name[:3] for name in WEEKDAY_NAMES].index(word[:3].title()) for word in _WEEKDAY.findall(text)]


class WeekdayKind(Kind):
    name = "weekday"

    def fits(self, value: str) -> bool:
        return bool(_WEEKDAY.fullmatch(re.sub(r"(?i)^(?:this|next) |\.$", "", value)))

    def looks_like(self, value: str) -> bool:
        return self.fits(value) and value.lower().endswith("day")

    def say(self, value: str) -> str:
        return _WEEKDAY.sub(WEEKDAY_NAMES[_weekdays(value)[0]], value.removesuffix("."))

    def wrong(self, value: str) -> str:
        day = _weekdays(value)[0]
        return WEEKDAY_NAMES[day + 2 if day < 3 else day - 2]

    def find(self, text: str) -> list[str]:
        return [WEEKDAY_NAMES[day] for day in _weekdays(" ".join(re.findall(r"(?i)\b\w+days?\b", text)))]

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        if " " in value:
            return {}
        days_ahead = (_weekdays(value)[0] - today.weekday()) % 7 if today else 0
        return {"coming": f"this coming {self.say(value)}", "relative": _RELATIVE.get(days_ahead, "")}

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        weekday = _weekdays(value)[0]
        if given := _day(text):
            is_adjacent = (given.weekday() - weekday) % 7 in (1, 6)
            return None if is_in_utc(text) and is_adjacent else given.weekday() == weekday
        named = set(_weekdays(text.replace("_", " ")))
        return named == {weekday} if len(named) == 1 else None
