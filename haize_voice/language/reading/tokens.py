"""Text as a list of words, figures and marks, which later passes merge into numbers, amounts and dates."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple


class SpokenDate(NamedTuple):
    year: int | None
    month: int
    day: int


@dataclass(frozen=True)
class Token:
    kind: Literal["word", "mark", "number", "ordinal", "time", "money", "date"]
    text: str
    """Its canonical form. A number's keeps its leading zeros."""

    value: Decimal = Decimal(0)
    date: SpokenDate | None = None
    spelt: bool = False
    """Whether a number was written in words."""

    joined: bool = False
    """Whether it was said as several numbers in a row."""

    @property
    def digits(self) -> str:
        """A whole number's digits; empty for anything else."""
        return self.text if self.kind == "number" and self.text.isdecimal() else ""


class Tokens(list[Token]):
    def at(self, index: int) -> Token:
        """Looking past either end finds an empty mark."""
        return self[index] if 0 <= index < len(self) else Token("mark", "")

    def text(self, index: int) -> str:
        return self.at(index).text

    def skip(self, index: int, *optional: str) -> int:
        """The index after as many of these words and marks as stand here, in this order."""
        for text in optional:
            index += self.text(index) == text
        return index


Found = tuple[Token, int] | None
"""A merged token, and the index after the last one that it replaces."""

_IN_THOUSANDS = r"[0-9]{1,3}(?:,[0-9]{3}){1,9}"
_IN_LAKHS = r"[0-9]{1,2}(?:,[0-9]{2}){1,9},[0-9]{3}"
_TOKEN = re.compile(
    r"(?P<time>\b[0-9]{1,2}:[0-5][0-9](?![0-9]))"
    rf"|(?P<figure>(?:{_IN_THOUSANDS}|{_IN_LAKHS})(?![0-9])(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)"
    r"(?P<ordinal>(?:st|nd|rd|th)\b)?"
    r"|(?P<word>[^\W\d_]+(?:'[^\W\d_]+)*)"
    r"|[$£€₹¢%/,.?!;:—-]"
)
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[’‘ʼ`]", "'"),
        (r"[‐‑–−]", "-"),
        (r"(?<![a-z])([ap])\. ?m\b\.?", r"\1m"),
        (r"(?<=[a-z])-(?=[a-z])", " "),
        (r"\b([0-9]{1,4})\.([0-9]{1,3})\.([0-9]{2,4})\b", r"\1/\2/\3"),
        (r"\b([0-9]{1,2})\.([0-5][0-9])(?= ?[ap]m\b)", r"\1:\2"),
        (r"([$£€][0-9,]{1,20}) \.([0-9]{2})\b", r"\1.\2"),
        (r"\bper cent\b|%", " percent "),
        (r"\b(?:u\.?s\.?) ?(?=dollars\b|\$)", ""),
        (r"\b(?:rs\.?|inr) ?(?=[0-9])", "₹"),
        (r"&", " and "),
    )
]


def tokenise(text: str) -> Tokens:
    plain = "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))
    for pattern, replacement in _RESPELLINGS:
        plain = pattern.sub(replacement, plain)
    return Tokens(map(_token, _TOKEN.finditer(plain)))


def _token(match: re.Match[str]) -> Token:
    if match["time"]:
        return clock_time(match[0].replace(":", ""))
    if not match["figure"]:
        return Token("word" if match["word"] else "mark", match[0])
    figure = match["figure"].replace(",", "")
    if figure.isdecimal():
        return ordinal(Decimal(figure)) if match["ordinal"] else Token("number", figure, Decimal(figure))
    return Token("number", f"{Decimal(figure):f}", Decimal(figure))


def number(value: Decimal | int, spelt: bool = True) -> Token:
    whole = Decimal(value).to_integral_value()
    exact = whole if whole == value else Decimal(value)
    return Token("number", f"{exact:f}", exact, spelt=spelt)


def ordinal(value: Decimal) -> Token:
    digits = f"{value:f}"
    suffix = "th" if digits[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")
    return Token("ordinal", digits + suffix, value)


def clock_time(digits: str) -> Token:
    hour, minute = int(digits[:-2]), digits[-2:]
    return Token("time", f"{hour}" if minute == "00" else f"{hour}:{minute}", Decimal(hour))


def merge(tokens: Tokens, read: Callable[[Tokens, int], Found]) -> Tokens:
    """One pass from the left, replacing whatever `read` finds."""
    merged, index = Tokens(), 0
    while index < len(tokens):
        token, index = read(tokens, index) or (tokens[index], index + 1)
        merged.append(token)
    return merged
