"""Finds options, numbers, dates, times and sums."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from kit.mentions import Finder, Mention, blank, scan
from kit.words import (
    MONTHS,
    WEEKDAYS,
    has,
    ordinal,
    swap,
)

MONTH = "|".join(f"{m[:3]}(?:{m[3:]})?" for m in MONTHS) + "|sept"
DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
YEAR = r"((?:19|20) ?(?:\d\d|\d \d)|1 9 \d \d|\d\d)"


def options(choices: Mapping[Any, str], when_asked: Mapping[Any, str] | None = None) -> Finder:
    """Find one of several values by its patterns. Those in `when_asked` count only as a direct answer."""

    def find(text: str, asked: bool) -> list[Mention]:
        pairs = [*choices.items(), *((when_asked or {}).items() if asked else ())]
        return scan(text, *((pattern, lambda _, value=value: value) for value, pattern in pairs))

    return find


def digits(*lengths: int, cue: str = "") -> Finder:
    """Find a string of digits, however grouped. With a cue, it must be asked for or follow the cue."""

    def find(text: str, asked: bool) -> list[Mention]:
        def read(m: re.Match[str]) -> str | None:
            if cue and not asked and not has(cue, text[: m.start()]):
                return None
            heard = swap("to|too", "2", swap("for", "4", swap("won", "1", swap("ate", "8", m[0]))))
            value = re.sub(r"\D", "", heard)
            if len(value) == 11 and value[0] == "1" and 10 in lengths:
                return value[1:]
            return value if len(value) in lengths else None

        return scan(text, (r"\d+(?:[ .]\d+)*", read), (r"\d+(?: (?:(?:to|too|for|won|ate) )?\d+)+", read))

    return find


def count(unit: str, extra: Mapping[int, str] | None = None) -> Finder:
    """Find a number before its unit, or alone if it was asked for."""

    def find(text: str, asked: bool) -> list[Mention]:
        rules = [(rf"(\d{{1,3}})(?= (?:{unit})\b)", lambda m: int(m[1]))]
        rules += [(pattern, lambda _, n=n: n) for n, pattern in (extra or {}).items()]
        if asked:
            rules.append((r"\d{1,3}(?! (?:nights?|people|adults?|guests?|days?|[ap]m)\b)", lambda m: int(m[0])))
            rules += [(rf"^(?:{w})(?: please)?$", lambda _, n=n: n) for n, w in ((1, "won"), (2, "too?"), (4, "for"))]
        return scan(text, *rules)

    return find


def month_number(word: str) -> int:
    return int(word.replace(" ", "")) if word[0].isdigit() else [m[:3] for m in MONTHS].index(word[:3]) + 1


def real_date(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)[month - 1]


def birth_date(text: str, asked: bool) -> list[Mention]:
    """Find a full date in the past, as YYYY-MM-DD."""

    def iso(month: str, day: str, year: str) -> str | None:
        m, d, y = month_number(month), int(day.replace(" ", "")), int(year.replace(" ", ""))
        if y < 40 and not asked and not has("born|birth|birthday|dob", text):
            return None
        y += 0 if y >= 100 else 1900 if y > 20 else 2000
        return f"{y}-{m:02}-{d:02}" if real_date(m, d) and y <= 2020 else None

    rules = [
        (rf"{DAY} (?:of )?({MONTH}) (?:of |in )?{YEAR}", lambda m: iso(m[2], m[1], m[3])),
        (rf"({MONTH}) (?:the )?{DAY} (?:of |in )?{YEAR}", lambda m: iso(m[1], m[2], m[3])),
        (rf"(\d\d?)[/.](\d\d?)[/.]{YEAR}", lambda m: iso(m[1], m[2], m[3])),
    ]
    if asked or has("born|birth|birthday|dob", text):
        rules.append((rf"(0 \d|\d\d?) (0 \d|\d \d|\d\d?) {YEAR}", lambda m: iso(m[1], m[2], m[3])))
        rules.append((r"(\d\d)(\d\d)(\d{4})", lambda m: iso(m[1], m[2], m[3])))
    return scan(text, *rules)


def day(text: str, asked: bool) -> list[Mention]:
    """Find a day to come, as it would be said: "next Tuesday", "March 4th" or "tomorrow"."""

    def date(weekday: str | None, month: str, number: str) -> str | None:
        m = month_number(month)
        if not real_date(m, int(number)):
            return None
        return f"{weekday or ''}{MONTHS[m - 1]} ".title() + ordinal(int(number))

    for born in birth_date(text, False):
        text = blank(text, born)
    week = "|".join(WEEKDAYS)
    lead = rf"((?:{week}) )?(?:the )?"
    return scan(
        text,
        (rf"{lead}{DAY} of ({MONTH})", lambda m: date(m[1], m[3], m[2])),
        (rf"{lead}({MONTH}) (?:the )?{DAY}(?: 20 ?[23]\d)?", lambda m: date(m[1], m[2], m[3])),
        (rf"{lead}{DAY} (?!may i)({MONTH})", lambda m: date(m[1], m[3], m[2])),
        (r"(\d\d?)/(\d\d?)(?:/\d+)?", lambda m: date(None, m[1], m[2])),
        (rf"({week}) (?:of )?next week|next week (?:on )?({week})", lambda m: f"next {(m[1] or m[2]).title()}"),
        (rf"(next )?({week})s?", lambda m: f"{m[1] or ''}{m[2].title()}"),
        (r"(?:the )?day after tomorrow", lambda _: "the day after tomorrow"),
        (r"tomorrow|tonight|today" if asked else "tomorrow|tonight", lambda m: m[0]),
    )


def clock(text: str, asked: bool) -> list[Mention]:
    """Find a time as HH:MM. Without AM or PM, hours before seven are in the afternoon."""

    def at(hour: str, minute: int, half: str | None) -> str | None:
        h = 12 if hour == "noon" else int(hour)
        if not 0 < h < 24 or minute > 59:
            return None
        if half and h <= 12:
            h = h % 12 + (0 if has("am|morning", half) else 12)
        elif h < 7:
            h += 12
        return "{:02}:{:02}".format(*divmod(h * 60 + minute, 60))

    def plain(m: re.Match[str]) -> str | None:
        cued = re.search(r"\b(?:at|around|until|till|by) $", text[: m.start()])
        if not (asked or cued or m[3] or m[4] or ":" in m[0] or (m[2] == "30" and " " in m[0])):
            return None
        return at(m[1], int((m[2] or "0").replace(" ", "")), m[4])

    def relative(m: re.Match[str]) -> str | None:
        minutes = {"half": 30, "quarter": 15}.get(m[1]) or int(m[1])
        return at(m[3], minutes if m[2] in ("past", "after") else -minutes, m[4])

    half = r"(?: (am|pm|in the (?:morning|afternoon|evening)|at night))?"
    return scan(
        text,
        (rf"(half|quarter|5|10|15|20|25) (?:minutes )?(past|after|to|till|before) (\d\d?|noon){half}", relative),
        (rf"half (\d\d?){half}", lambda m: at(m[1], 30, m[2])),
        (rf"(?<!\d )(\d\d?)(?:[:. ]?(\d\d|0 \d))?( oclock)?{half}(?! \d)", plain),
        (r"(?:12 )?(?:noon|midday)", lambda _: "12:00"),
    )


def money(text: str, asked: bool) -> list[Mention]:
    """Find dollars and cents."""
    unit = "(?:dollars?|bucks)"
    rules = [
        (rf"(\d+) {unit} (?:and )?(\d\d?)(?: cents?|$|(?= please))", lambda m: int(m[1]) + int(m[2]) / 100),
        (rf"(\d+) (?:and )?(\d\d?) cents?|(\d+) point (\d ?\d)(?: {unit})?", _dollars_and_cents),
        (rf"(?<!\d )(\d+(?:\.\d\d?)?) {unit}", lambda m: float(m[1])),
    ]
    if asked or has("pay", text):  # "One fifty" could be either of two amounts, so it is not read.
        lead = r"(?<!\d )" if asked else "(?<=pay )"
        rules.append((rf"{lead}\d{{1,4}}(?:\.\d\d?)?(?! (?:\d|cents?|point))", lambda m: float(m[0])))
    return scan(text, *rules)


def _dollars_and_cents(m: re.Match[str]) -> float:
    return int(m[1] or m[3]) + int((m[2] or m[4]).replace(" ", "")) / 100
