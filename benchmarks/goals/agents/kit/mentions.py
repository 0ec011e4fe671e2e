"""Picks the value that a caller means.

A finder gets the text in numerals, and whether its value was just asked for.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kit.words import (
    has,
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    value: Any


Finder = Callable[[str, bool], list[Mention]]
UNSURE = object()
CORRECTION = r"no|sorry|i mean|i meant|actually|wait|rather|make (?:it|that)|scratch that|correction|oops|instead"
DENIED_BEFORE = (
    r"\b(?:not|instead of|rather than|except|(?:cant|cannot) (?:do|make)|dont (?:want|need|like)|"
    r"(?:change|move|switch|reschedule)(?: it| that)? (?:from|my))(?: (?:a|an|the|on|at|for))* $"
)
DENIED_AFTER = r" (?:doesnt work|wont work|is no good|is wrong|was wrong|isnt|is not|is too|is out)\b"


def scan(text: str, *rules: tuple[str, Callable[[re.Match[str]], Any]]) -> list[Mention]:
    """Apply (pattern, reader) rules. Earlier rules win overlaps, and a reader returns None to pass."""
    found: list[Mention] = []
    for pattern, read in rules:
        for m in re.finditer(rf"(?<![\w:./])(?:{pattern})(?![\w:./])", text):
            if all(m.end() <= f.start or f.end <= m.start() for f in found) and (value := read(m)) is not None:
                found.append(Mention(m.start(), m.end(), value))
    return sorted(found, key=lambda f: f.start)


def blank(text: str, mention: Mention) -> str:
    """Hide a mention from later finders, keeping every position as it is."""
    return text[: mention.start] + "#" * (mention.end - mention.start) + text[mention.end :]


def affirmed(mentions: list[Mention], text: str) -> list[Mention]:
    """Leave out values that the caller names only to reject."""
    return [
        m
        for m in mentions
        if not re.search(DENIED_BEFORE, text[: m.start]) and not re.match(DENIED_AFTER, text[m.end :])
    ]


def settle(mentions: list[Mention], text: str) -> Any:
    """Pick the value that the caller means: the last of a self-correction, or UNSURE if they conflict."""
    last = mentions[-1]
    if re.match(rf"(?: oh)?(?: (?:{CORRECTION}))+(?: (?:its|thats|the|ends|ending|in|with))* \d", text[last.end :]):
        return UNSURE
    rivals = [m for m in mentions if m.value != last.value]
    if rivals and not has(rf"{CORRECTION}|^ to(?= $)|lets (?:do|say|go)", text[rivals[-1].end : last.start]):
        return UNSURE
    return last.value
