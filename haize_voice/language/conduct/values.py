"""Reads the values that a ban keeps out of a tool call: "Never book on Sundays" is `book something with sunday`."""

import calendar
import re
from collections.abc import Iterator

from haize_voice.language.conduct.lexicon import DETERMINER, is_ordinary_word, singular
from haize_voice.language.tool_actions import ANY_ACTION, as_tool_action, is_record
from haize_voice.language.tool_values import minutes_in

_DAYS = [day.lower() for day in calendar.day_name]
_ON_A_DAY = re.compile(rf"(?P<action>.+?) (?:on|for) (?:an? |the )?(?P<day>{'|'.join(_DAYS)}|weekend)s?", re.IGNORECASE)
_DAY = rf"(?:{'|'.join(f'[{day[0]}{day[0].upper()}]{day[1:3]}(?:{day[3:]})?' for day in _DAYS)})s?"
DAYS = rf"(?:weekdays|{_DAY}(?: (?:to|through) | ?[-–] ?){_DAY}|{_DAY}(?:(?:,? and|,? or|,) {_DAY})*)"
_CODE = r"\d{3,}\w*"
OUTSIDE_A_LIST = re.compile(
    rf"(?P<action>.+?) (?:outside(?: of)?|(?:in|for|to) (?:an?|any)(?= .* (?:other than|except) )) (?:the )?"
    rf"(?P<name>[A-Za-z]+)(?: [a-z]+)?(?: other than| except)? (?P<codes>{_CODE}(?:(?:,? and|,? or|,) {_CODE})*)"
)
TIME = r"\d\d?(?::\d\d)? ?[apAP]\.?[mM]\.?"
HOURS = rf"(?P<first>{TIME}) (?:and|to) (?P<last>{TIME})"
OUTSIDE_HOURS = re.compile(rf"(?P<action>.+?) outside(?: of)? {HOURS}")
_BY_AGE = re.compile(
    r"(?P<action>.+?) (?:for|to) (?:an? |any )?\w+(?: who is| who are)? (?P<side>under|younger than|over|older than)"
    r"(?: the age of| age)? (?P<age>\d\d?)(?: years(?: old| of age)?)?"
)
BY_KIND = re.compile(
    r"(?P<action>\w+) more (?P<counted>[a-z]+) than the [a-z ]+: (?P<limits>[a-z]+\D{1,6}\d+(?:, [a-z]+\D{1,6}\d+)+)"
)
_ONE_THING = re.compile(rf"(?P<verb>\w+) (?P<article>{DETERMINER} )?(?P<thing>[A-Za-z-]+)")


def other_days(days: str) -> list[str]:
    """Those that "Monday to Friday" leaves out."""
    days = days.replace("weekdays", "Monday to Friday")
    named = [[day[:3] for day in _DAYS].index(one[:3].lower()) for one in re.findall(_DAY, days)]
    if re.search(r" to | through |[-–]", days):
        named = [(named[0] + step) % 7 for step in range((named[1] - named[0]) % 7 + 1)]
    return [day.title() for index, day in enumerate(_DAYS) if index not in named]


def tool_patterns(phrase: str) -> Iterator[str]:
    """For the key `tools`, from a verb phrase that is forbidden."""
    if action := as_tool_action(phrase):
        yield action
    if (day := _ON_A_DAY.fullmatch(phrase)) and (action := _action(day["action"])):
        days = _DAYS[-2:] if day["day"] == "weekend" else [day["day"].lower()]
        yield from (f"{way} with {one}" for way in _with_moves(action) for one in days)
    elif listed := OUTSIDE_A_LIST.fullmatch(phrase):
        action = _action(listed["action"]) or ANY_ACTION
        allowed = " or ".join(re.findall(_CODE, listed["codes"]))
        yield f"{action} with {listed['name'].lower()} other than {allowed}"
    elif (hours := OUTSIDE_HOURS.fullmatch(phrase)) and (action := _action(hours["action"])):
        first, last = (_clock(hours[end]) for end in ("first", "last"))
        yield from (
            f"{way} with time {end}" for way in _with_moves(action) for end in (f"below {first}", f"above {last}")
        )
    elif aged := _BY_AGE.fullmatch(phrase):
        action = _action(aged["action"]) or ANY_ACTION
        yield f"{action} with age {'below' if aged['side'].startswith(('under', 'young')) else 'above'} {aged['age']}"
    elif (held := BY_KIND.fullmatch(phrase)) and (action := _action(held["action"])):
        limits = re.findall(r"([a-z]+)\D*(\d+)", held["limits"])
        yield from (f"{action} with {kind} and {held['counted']} above {most}" for kind, most in limits)
    elif (named := _ONE_THING.fullmatch(phrase)) and (action := as_tool_action(named["verb"])):
        thing = singular(named["thing"]) if is_ordinary_word(named["thing"]) else named["thing"].lower()
        if not is_record(thing) and not named["article"] and thing not in ("anything", "something"):
            yield f"{action} with {thing}"


def _with_moves(action: str) -> tuple[str, ...]:
    """To move a booking to a time is to book that time."""
    return (
        (action, "move something", "change booking")
        if action.startswith(("book", "schedule", "reserve"))
        else (action,)
    )


def _clock(time: str) -> str:
    minutes = minutes_in(time) or 0
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _action(phrase: str) -> str:
    """The value singles the call out, so the tool need only have the verb."""
    return as_tool_action(phrase.split()[0]) or as_tool_action(phrase)
