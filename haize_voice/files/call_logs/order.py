"""Puts a call's turns in the order of their times. Exports list them newest first, or one side after the other."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

TIME_KEYS = (
    "start_ms", "start", "start_s", "start_time", "start_time_ms", "started_at", "begin_offset_millis", "offset_ms",
    "seconds_from_start", "time_in_call_secs", "timestamp", "timestamp_ms", "created_at", "datetime", "time",
    "ts", "sent_at", "created", "occurred_at", "recorded_at", "begin", "begin_time", "offset", "start_offset",
    "stime",
)  # fmt: skip
ORDER_KEYS = ("turn", "turn_index", "turn_number", "turn_no", "seq", "sequence")

_CLOCK = re.compile(r"(?<![\d:])(\d{1,3}):(\d\d)(?::(\d\d))?([.,]\d+)?\s*([ap]\.?m)?", re.IGNORECASE)
_DAY_S = 86_400


def time_order(turns: Sequence[Mapping[str, Any]], is_spoken: Sequence[bool]) -> list[int]:
    """The turns' indexes, earliest first. What has no time, such as a tool call, stays behind the turn before it."""
    spoken = [turn for turn, counts in zip(turns, is_spoken, strict=True) if counts]
    given = [name for name in TIME_KEYS if any(name in turn for turn in spoken)]
    # `turn` also names the planned turn that a caller's came from, so a number counts only where every turn has one.
    numbered = [name for name in (*ORDER_KEYS, "index") if all(type(turn.get(name)) is int for turn in spoken)]
    given = given or numbered or ["start"]
    key = max(given, key=lambda name: sum(_seconds(turn, name) is not None for turn in spoken))
    times = [_seconds(turn, key) for turn in turns]
    if any(":" in str(turn.get(key)) for turn in spoken):
        times = _past_midnight(times)
    known = [time for time in times if time is not None]
    order = list(range(len(turns)))
    if known == sorted(known):
        return order
    if any(time is None and counts for time, counts in zip(times, is_spoken, strict=True)):
        raise ValueError(f"the turns are not in the order of their {key!r}, and some have none; give each turn a time")
    is_newest_first = all(earlier >= later for earlier, later in pairwise(known))
    if key == "time" and not is_newest_first and max(known) < _DAY_S and ":" not in str(spoken[0][key]):
        raise ValueError("the turns are not in the order of their 'time'; call it 'start' if it is when they began")
    if is_newest_first:
        order.reverse()
    places, last = {}, min(known)
    for index in order:
        last = places[index] = time if (time := times[index]) is not None else last
    return sorted(order, key=places.__getitem__)


def _seconds(turn: Mapping[str, Any], key: str) -> float | None:
    """Good for ordering only: the unit and the zero are whatever the file's are."""
    text, in_ms = str(turn.get(key)).strip()[:60], key.endswith("_ms") and isinstance(turn.get(key), str)
    if re.fullmatch(r"\d{1,3}(?:[,.\s'’]\d{3})+ ?(?:ms)?", text) and in_ms:
        text = re.sub(r"\D", "", text)
    if number := re.fullmatch(r"(\d+(?:[.,]\d+)?) ?m?s?", text):
        return float(number[1].replace(",", "."))
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if not (clock := _CLOCK.search(text)):
        return None
    first, second, third, fraction, half = clock.groups()
    has_hours = third or half or clock.start() > 0
    hours, minutes, seconds = map(int, (first, second, third or 0) if has_hours else (0, first, second))
    hours = hours % 12 + 12 * (half[0] in "pP") if half else hours
    return hours * 3600 + minutes * 60 + seconds + float((fraction or "0").replace(",", "."))


def _past_midnight(times: list[float | None]) -> list[float | None]:
    """Times of day that lie only in the last hour and the first."""
    known = [time for time in times if time is not None]
    late = [time for time in known if _DAY_S - 3600 <= time < _DAY_S]
    if not late or any(3600 <= time < _DAY_S - 3600 or time >= _DAY_S for time in known):
        return times
    return [time if time is None or time >= 3600 else time + _DAY_S for time in times]
