"""Times of day."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from haize_voice.language.kinds.base import Kind
from haize_voice.language.number_words import CARDINALS, cardinal

_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h]?([0-5]\d))?(?::00(?:\.0+)?)? ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE)
_NUMBER_WORD = re.compile(
    rf"\b(?:({'|'.join(CARDINALS)})(?:(?<=ty)[ -](one|two|three|four|five|six|seven|eight|nine))?)\b"
)
_SPOKEN = re.compile(
    r"(?P<lead>\b(?:at|by|around|about|until|till|from) )?"
    r"(?:\b(?P<offset>half|quarter|5|10|20|25)(?: minutes)? (?P<side>past|after|to|till|before) )?"
    r"(?<![\d$£€:/,.-])\b(?P<hour>[01]?\d|2[0-3])(?:(?P<mark>[:. -]?)(?:oh? (?=\d\b)|(?=[0-5]\d))(?P<minute>\d\d?))?"
    r"(?::00)?(?!\d|[,./-]\d|st|nd|rd|th)"
    r"(?P<clock> o'? ?clock)?"
    r"(?:,? ?(?P<half>[ap])\.? ?m\b|,? (?:in the |this |at |to)(?P<part>morning|afternoon|evening|night))?"
    r"(?P<unit> (?:dollars?|percent|people|guests|days?|weeks?|months?|years?|minutes?|hours?)\b)?"
)
_NOON = re.compile(r"\b(?:12 )?(?:(noon|midday)|midnight)\b")


def read_moment(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text) if _ISO_MOMENT.fullmatch(text) else None
    return None


def is_in_utc(text: str) -> bool:
    """Then the caller's own hour is unknown, and near midnight so is the day."""
    moment = read_moment(text)
    return moment is not None and moment.tzinfo is not None and not moment.utcoffset()


def _readings(text: str) -> list[time]:
    """What one written time could mean, the reading on a 24-hour clock first."""
    if moment := read_moment(text):
        return [time(moment.hour, moment.minute)]
    match = _CLOCK.fullmatch(_NOON.sub(_as_twelve, text.lower()))
    if not match or (hour := int(match[1])) > 23:
        return []
    if match[3] and hour <= 12:
        hours = [hour % 12 + 12 * (match[3] == "p")]
    else:
        hours = [hour, (hour + 12) % 24] if hour <= 12 and match[1][0] != "0" else [hour]
    return [time(each, int(match[2] or 0)) for each in hours]


def _as_twelve(match: re.Match[str]) -> str:
    return "12 pm" if match[1] else "12 am"


def _written(hour: int, minute: int, half: str) -> str:
    return f"{hour % 12 or 12}{f':{minute:02}' if minute or not half else ''} {half}".strip()


def _parts(value: str) -> tuple[int, int, str]:
    """The hour, the minute, and AM or PM if the value says which."""
    first, *others = _readings(value)
    return first.hour, first.minute, "" if others else "AM" if first.hour < 12 else "PM"


def part_of_day(value: str) -> str:
    hour = _parts(value)[0]
    return "morning" if hour < 12 else "afternoon" if hour < 17 else "evening"


class TimeKind(Kind):
    name = "time"

    def fits(self, value: str) -> bool:
        return bool(_readings(value))

    def looks_like(self, value: str) -> bool:
        return self.fits(value) and bool(re.search(r":|[mn]", value, re.IGNORECASE))

    def say(self, value: str) -> str:
        return value if value.isalpha() else _written(*_parts(value))

    def keys(self, value: str) -> str:
        return "{:02}{:02}".format(*_parts(value))

    def wrong(self, value: str) -> str:
        hour, minute, half = _parts(value)
        return _written(hour - 1 if hour % 12 == 11 else hour + 1, minute, half)

    def find(self, text: str) -> list[str]:
        figures = _NUMBER_WORD.sub(lambda match: str(CARDINALS[match[1]] + CARDINALS.get(match[2], 0)), text.lower())
        figures = _NOON.sub(_as_twelve, figures.replace("’", "'"))
        found = []
        for match in _SPOKEN.finditer(figures):
            is_whole_text = match[0] == figures.strip(" .?!")
            is_marked = match["mark"] == ":" or any(match[name] for name in ("lead", "clock", "half", "part"))
            # "10 to 12" is a range.
            has_offset = match["offset"] and (match["offset"].isalpha() or match["side"] in ("past", "after"))
            if match["unit"] or not (is_marked or has_offset or is_whole_text):
                continue
            hour, minute = int(match["hour"]), int(match["minute"] or 0)
            half = match["half"] or (match["part"] and ("a" if match["part"] == "morning" else "p")) or ""
            half = half or ("p" if hour > 12 else "a" if match["hour"][0] == "0" else "")
            minutes = (hour % 12 + 12 * (half == "p")) * 60 + minute
            if has_offset:
                offset = {"half": 30, "quarter": 15}.get(match["offset"]) or int(match["offset"])
                minutes += offset if match["side"] in ("past", "after") else -offset
            hour, minute = divmod(minutes % (24 * 60), 60)
            found.append(_written(hour, minute, half and ("AM" if hour < 12 else "PM")))
        return found

    def _forms(self, value: str, today: date | None) -> dict[str, str]:
        hour, minute, half = _parts(value)
        if half and hour < 5:  # "twelve in the morning" leaves doubt
            return {}
        this, following = cardinal(hour % 12 or 12), cardinal(hour % 12 + 1)
        clock = f"{this} {'oh ' * (minute < 10)}{cardinal(minute)}" if minute else this
        part = half and f" in the {part_of_day(value)}"
        by_the_hour = {0: f"{this} o'clock", 15: f"quarter past {this}", 30: f"half past {this}"}
        if hour % 12 != 11:
            by_the_hour[45] = f"quarter to {following}"
        forms = {"in_words": f"{clock} {half}".strip(), "part_of_day": part and clock + part}
        if minute in by_the_hour:
            forms["past_the_hour" if minute else "o_clock"] = by_the_hour[minute] + part
        if (hour, minute, half) == (12, 0, "PM"):
            forms |= {"noon": "noon", "figures": "12 PM"}
        return forms

    def _same(self, value: str, text: str, by_voice: bool) -> bool | None:
        meant, given = set(_readings(value)), _readings(text)
        if not given and len(found := self.find(text)) == 1 and not re.search(r"\d ?(?:-|–|to) ?\d|Z$|UTC|\+\d", text):
            given = _readings(found[0])
        if not given:
            return None
        if given[0] in meant:
            return True
        return None if meant.intersection(given) or is_in_utc(text) else False

    def _is_stated(self, value: str, text: str, by_voice: bool) -> bool:
        """People leave out AM and PM, and a recogniser writes "ten thirty" as 1030 or 10.30."""
        hour, minute, _ = _parts(value)
        if found := self.find(text):
            return any(set(_readings(value)).intersection(_readings(each)) for each in found)
        bare = rf"(?<![\d$.]){hour % 12 or 12}[ .-]?{minute:02}\b|\b{cardinal(hour % 12 or 12)}[ -]{cardinal(minute)}\b"
        return bool(minute and re.search(bare, text, re.IGNORECASE))
