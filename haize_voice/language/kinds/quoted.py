"""Where words of our own state a known value."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from haize_voice.language.kinds.base import Kind

_BEFORE = r"(?<![\w$£€#/@'-])(?<!\d[.,:])"
_AFTER = r"(?![\w%/@'-]|[.,:]\d|\.\w)"
_NOT_A_COUNT = r"(?! ?(?:[ap]\.?m\b|o'clock|dollars?|bucks|percent))"


@dataclass(frozen=True)
class Figure:
    """A value, and its place in a text."""

    start: int
    end: int
    kind: Kind
    value: str

    def replaced(self, text: str, wording: str) -> str:
        return text[: self.start] + wording + text[self.end :]


def without_overlaps(figures: Iterable[Figure]) -> list[Figure]:
    """In the text's order. Of two that overlap, the one given first stays."""
    kept: list[Figure] = []
    for figure in figures:
        if all(figure.end <= other.start or other.end <= figure.start for other in kept):
            kept.append(figure)
    return sorted(kept, key=lambda figure: figure.start)


def find_quoted(text: str, values: Iterable[tuple[Kind, str]], today: date | None = None) -> list[Figure]:
    """Each value wherever it stands, in any of its kind's wordings."""
    found = [
        Figure(*match.span(), kind, value)
        for kind, value in values
        if value and kind.fits(value)
        for match in _pattern(kind, value, today).finditer(text)
    ]
    return without_overlaps(sorted(found, key=lambda figure: figure.start - figure.end))


@lru_cache(1024)
def _pattern(kind: Kind, value: str, today: date | None) -> re.Pattern[str]:
    ways = {value, kind.say(value), kind.spell(value), *kind.forms(value, today).values()}
    if kind.name == "money":
        ways = ways - {value} | {kind.say(value) + ".00"}
    after = _AFTER + _NOT_A_COUNT * (kind.name in ("quantity", "code"))
    longest_first = sorted(filter(None, ways), key=len, reverse=True)
    return re.compile(f"{_BEFORE}(?:{'|'.join(map(re.escape, longest_first))}){after}", re.IGNORECASE)
