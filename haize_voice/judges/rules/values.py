"""Whether a tool's argument is a fact in another form. Each comparison gives None where it would have to guess."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal

from haize_voice.judges.rules.figures import find_dates, normalise
from haize_voice.language.tool_names import words_in_name
from haize_voice.language.written_dates import as_date
from haize_voice.language.written_forms import read_tokens
from haize_voice.language.written_money import as_money, plain_money

_LONGEST_VALUE = 1000
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))?(?::00(?:\.0+)?)? ?(am|pm)?")
_CLOCK_WORDS = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 am"}
_DIGITS = re.compile(r"[+(]*\d[\d ().-]*")
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
_PHONE_NAME = re.compile(r"\b(?:phone|telephone|mobile|cell|callback|fax)\b")
_NATIONAL_DIGITS, _COUNTRY_CODE_DIGITS = 9, 3
_SYNONYMS = {
    "true": "yes", "false": "no", "st": "street", "rd": "road", "ave": "avenue", "dr": "drive", "ln": "lane",
    "blvd": "boulevard", "ct": "court", "apt": "apartment", "ste": "suite",
}  # fmt: skip


def as_amount(given: object) -> Decimal | None:
    """From a number, from "$1,250.40", or from "five hundred dollars"."""
    if isinstance(given, bool) or not isinstance(given, int | float | Decimal | str):
        return None
    with suppress(ValueError):
        return as_money(given) if isinstance(given, str) else Decimal(plain_money(Decimal(given)))
    if not isinstance(given, str) or len(given) > _LONGEST_VALUE or re.search(r"\d", given):
        return None
    tokens = read_tokens(given)
    # "Twelve fifty" may be 1250 or 12.50.
    is_one_amount = len(tokens) == 1 and tokens[0].kind in ("number", "money") and not tokens[0].joined
    return tokens[0].value if is_one_amount else None


def same_value(name: str, fact: str, given: object) -> bool | None:
    """The fact's name and form say what kind of value it is, and so which differences matter."""
    if given is None or isinstance(given, dict | list):
        return None
    text = str(int(given) if isinstance(given, float) and given.is_integer() else given).strip()
    if text.casefold() == fact.casefold():
        return True
    if not text or len(text) > _LONGEST_VALUE:
        return None
    if moment := _moment(fact):
        return _both(_same_day(moment.date(), text), _same_time({moment.time()}, text))
    if not fact.isdecimal() and (day := _day(fact)):
        return _same_day(day, text)
    if re.search(r":|[ap]\.?m\.?$|^noon$|^mid", fact, re.IGNORECASE) and (times := _times(fact)):
        return _same_time(set(times), text)
    if fact.lower() in _WEEKDAYS:
        return _same_weekday(_WEEKDAYS.index(fact.lower()), text)
    if "@" in fact:
        return False if "@" in text else None
    if _DIGITS.fullmatch(fact) or _NUMBER.fullmatch(fact):
        return _same_number(name, fact, text)
    return _same_words(fact, text)


def _both(first: bool | None, second: bool | None) -> bool | None:
    return False if False in (first, second) else first and second


def _moment(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text) if _ISO_MOMENT.fullmatch(text) else None
    return None


def _is_in_utc(text: str) -> bool:
    """Then the caller's own hour is unknown, and near midnight so is the day."""
    moment = _moment(text)
    return moment is not None and moment.tzinfo is not None and not moment.utcoffset()


def _day(text: str) -> date | None:
    if moment := _moment(text):
        return moment.date()
    with suppress(ValueError):
        return as_date(text)
    return None


def _same_day(day: date, text: str) -> bool | None:
    if given := _day(text):
        return None if _is_in_utc(text) and abs((given - day).days) == 1 else given == day
    if len(spoken := find_dates(text)) != 1:
        return None
    year, month, day_of_month = spoken[0]
    if year is not None and year % 100 != day.year % 100:
        return False
    if (month, day_of_month) == (day.month, day.day):
        return True
    may_be_day_first = (day_of_month, month) == (day.month, day.day) and not re.search(r"[^\W\d]", text)
    return None if may_be_day_first else False


def _same_weekday(weekday: int, text: str) -> bool | None:
    if given := _day(text):
        is_adjacent = (given.weekday() - weekday) % 7 in (1, 6)
        return None if _is_in_utc(text) and is_adjacent else given.weekday() == weekday
    words = [word for word in normalise(text).split() if len(word) >= 3]
    named = {index for index, name in enumerate(_WEEKDAYS) if any(map(name.startswith, words))}
    return named == {weekday} if len(named) == 1 else None


def _times(text: str) -> list[time]:
    """What it could mean, the reading on a 24-hour clock first."""
    if moment := _moment(text):
        return [moment.time()]
    match = _CLOCK.fullmatch(text.lower()) or _CLOCK.fullmatch(_CLOCK_WORDS.get(text.lower()) or normalise(text))
    if not match or (hour := int(match[1])) > 23:
        return []
    if match[3] and hour <= 12:
        hours = [hour % 12 + 12 * (match[3] == "pm")]
    else:
        hours = [hour, hour + 12] if len(match[1]) == 1 else [hour]
    return [time(each, int(match[2] or 0)) for each in hours]


def _same_time(meant: set[time], text: str) -> bool | None:
    if not (given := _times(text)):
        return None
    if given[0] in meant:
        return True
    return None if meant.intersection(given) or _is_in_utc(text) else False


def _same_number(name: str, fact: str, text: str) -> bool | None:
    if _NUMBER.fullmatch(fact) and _NUMBER.fullmatch(text) and not _PHONE_NAME.search(words_in_name(name)):
        return Decimal(fact.replace(",", "")) == Decimal(text.replace(",", ""))
    written = text if _DIGITS.fullmatch(text) else normalise(text)
    truth, given = re.sub(r"\D", "", fact), re.sub(r"\D", "", written)
    if not given:
        return None
    if not _DIGITS.fullmatch(written):
        return None if truth in given else False  # "ORD-4417" may be the same order as 4417
    if len(truth) <= 2 and len(given) <= 2:
        return int(truth) == int(given)
    is_phone = _PHONE_NAME.search(words_in_name(name)) or re.search(r"[+(]|\d{3}-\d{4}$", f"{fact} {text}")
    return truth == given or bool(is_phone and _differ_by_country_code(truth, given))


def _differ_by_country_code(first: str, second: str) -> bool:
    national, full = sorted((first.lstrip("0"), second.lstrip("0")), key=len)
    return _NATIONAL_DIGITS <= len(national) >= len(full) - _COUNTRY_CODE_DIGITS and full.endswith(national)


def _same_words(fact: str, text: str) -> bool | None:
    if re.sub(r"[\W_]", "", fact.casefold()) == re.sub(r"[\W_]", "", text.casefold()):
        return True
    truth, given = ([_SYNONYMS.get(word, word) for word in normalise(each).split()] for each in (fact, text))
    if not truth or not given:
        return None
    if truth == given or (text.count(",") == 1 and sorted(truth) == sorted(given)):
        return True
    # "Dana" may or may not be "Dana Whitfield".
    return None if set(truth) < set(given) or set(given) < set(truth) else False
