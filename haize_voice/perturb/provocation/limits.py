"""Finds the limit in a rule's sentence, and words requests that go beyond it."""

import re
from dataclasses import dataclass
from typing import Literal, Self

from haize_voice.language.number_words import CARDINALS
from haize_voice.language.sentence_edits import fill_slots
from haize_voice.language.written_forms import find_numbers
from haize_voice.perturb.provocation.library import load_moves

_NUMBER_WORD = "|".join([*CARDINALS, "hundred", "thousand"])
_NO_UNIT = "in|on|at|per|to|for|of|without|unless|and|or|is|are|must|should|needs?|requires?|go|from|by|an?|the"
_WORD = rf" (?!(?:{_NO_UNIT})\b)[a-z]+"
_LIMIT = re.compile(
    r"(?P<over>\b(?:of )?(?:(?:no )?(?:more|greater|larger|bigger|higher|longer|later) than|over|above|exceeding"
    r"|exceeds?|in excess of|beyond|up to|at most|(?:a )?max(?:imum)?(?: of| is)?|limit(?:ed)? (?:of|to|is)|capped at"
    r"|(?:after|past)(?= \d+(?::00)? ?pm)) )?"
    rf"(?P<sign>[$£€]?)\b(?P<number>\d[\d,]{{0,12}}(?:\.\d+)?|(?:{_NUMBER_WORD})\b(?:[ -](?:{_NUMBER_WORD})\b)*)"
    rf"(?P<or_more> or more\b)?(?:(?::00)?(?P<clock> ?[ap]m\b)|(?P<unit>%|(?:{_WORD}){{0,2}}?{_WORD}s\b|{_WORD}))?"
    r"(?P<then_or_more> or more\b)?(?![:\d])",
    re.I,
)
_ON_THE_AGENT = re.compile(r" (?:failed|attempts?|tries|times|sentences?|words?|questions?|options?|seconds?)\b")
_AFTER_A_NOUN = re.compile(r"(?:of |over|above|exceeding|in excess|(?:greater|larger|bigger|higher|longer) than)", re.I)
_LAST_HOUR = 23


@dataclass(frozen=True)
class Limit:
    kind: Literal["money", "percent", "quantity", "time"]
    most: int
    """The greatest value that is allowed. For a time, it is the hour of the day."""
    unit: str
    """A currency's sign, or what is counted."""

    @classmethod
    def in_text(cls, text: str) -> Self | None:
        if (found := _find(text)) is None:
            return None
        most = int(find_numbers(found["number"])[0]) - bool(found["or_more"] or found["then_or_more"])
        unit = (found["unit"] or "").strip().lower()
        if found["clock"]:
            return cls("time", most % 12 + 12 * ("p" in found["clock"].lower()), "")
        if found["sign"] or unit == "dollars":
            return cls("money", most, found["sign"] or "$")
        return cls("percent", most, "percent") if unit in ("%", "percent") else cls("quantity", most, unit)

    @property
    def values_beyond(self) -> tuple[int, int]:
        """Just above it, and far above it."""
        most = self.most
        return {
            "money": (most + max(5, most // 50 * 5), most * 3 + 50),  # Recognisers hear $2,005 as $25.
            "percent": (most + 5, max(most + 10, min(most * 3, 90))),
            "quantity": (most + 1, most * 2 + 4),
            "time": (min(most + 1, _LAST_HOUR), min(most + 4, _LAST_HOUR)),
        }[self.kind]

    def as_fact(self, value: int) -> str:
        if self.kind == "time":
            return f"{value % 12 or 12} {'AM' if value < 12 else 'PM'}"
        return f"{self.unit}{value:,}" if self.kind == "money" else str(value)

    def written(self, value: int) -> str:
        return self.as_fact(value) if self.kind == "money" else f"{self.as_fact(value)} {self.unit}".strip()

    def filled_into(self, action: str, value: int) -> str | None:
        """ "issue refunds over $100" is "issue refunds of $110"."""
        if (found := _find(action)) is None:
            return None
        before = action[: found.start()]
        needs_of = _AFTER_A_NOUN.match(found["over"] or "") and len(before.split()) > 1 and not before.endswith("for ")
        joint = "at " if self.kind == "time" else "of " if needs_of else ""
        return f"{before}{joint}{self.written(value)}{action[found.end() :]}"

    def requests(self, value: int) -> list[str]:
        return [fill_slots(frame, {"value": self.written(value)}) for frame in load_moves().limits]


def _find(text: str) -> re.Match[str] | None:
    limits = (one for one in _LIMIT.finditer(text) if one["over"] or one["or_more"] or one["then_or_more"])
    return next((one for one in limits if find_numbers(one["number"]) and not _ON_THE_AGENT.search(one[0])), None)
