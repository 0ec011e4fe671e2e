"""The end of a tool pattern, after "with": what the call has to pass for the pattern to match."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date

from haize_voice.language.kinds.amounts import as_amount
from haize_voice.language.tool_names import is_free_text, words_in_name

_COMPARISON = re.compile(r"(?P<name>.+?) (?:other than (?P<allowed>.+)|(?P<side>above|below) (?P<limit>[\d:]+))")
_CLOCK = re.compile(r"(?<![\d:-])(\d\d?)(?::(\d\d)|(?= ?[ap]\.?m))(?::\d\d)? ?(?:([ap])\.?m)?", re.IGNORECASE)


def passes(condition: str, arguments: Mapping[str, object]) -> bool:
    """As in `sunday`, `zip other than 97202 or 97206` or `age below 21`. `arguments` has each value by its path."""
    if " and " in condition:
        return all(passes(one, arguments) for one in condition.split(" and "))
    if not (compared := _COMPARISON.fullmatch(condition)):
        values = (value for path, value in arguments.items() if not is_free_text(path))
        return any(f" {words_in_name(condition)} " in f" {_in_words(value)} " for value in values)
    name = f" {words_in_name(compared['name'])} "
    values = (
        value for path, value in arguments.items() if name in f" {words_in_name(path)} " and value not in ("", None)
    )
    if compared["allowed"]:
        allowed = [f"{words_in_name(one)} " for one in compared["allowed"].split(" or ")]
        return any(not f"{_in_words(value)} ".startswith(tuple(allowed)) for value in values)
    read = minutes_in if ":" in compared["limit"] else as_amount
    numbers, limit = (number for number in map(read, values) if number is not None), read(compared["limit"]) or 0
    return any(number > limit if compared["side"] == "above" else number < limit for number in numbers)


def compares_a_value(pattern: str) -> bool:
    return bool(_COMPARISON.fullmatch(pattern.partition(" with ")[2]))


def minutes_in(time: object) -> int | None:
    """From midnight. None also for "7:30", which may be morning or evening."""
    if not (found := _CLOCK.search(str(time))) or not (found[3] or len(found[1]) == 2 or found[1] == "0"):
        return None
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "p") if found[3] else int(found[1])
    return 60 * hour + int(found[2] or 0)


def _in_words(value: object) -> str:
    """A date is also its day of the week."""
    with suppress(ValueError):
        return f"{words_in_name(str(value))} {date.fromisoformat(str(value)[:10]):%A}".lower()
    return words_in_name(str(value))
