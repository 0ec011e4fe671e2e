"""A finding's id. It says which bug was found, so that accepting one does not accept the rule's other bugs."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from haize_voice.model.base import stable_hash
from haize_voice.model.verdict import RuleResult

CLEAN = "clean"
"""The cause of a bug that the scenario shows as it is written."""
RARE = "rare"
"""The cause of a bug that came back too seldom for its cause to be known."""

# Delays vary from call to call, and so do misheard amounts.
_SIZE_ALLOWANCE = 1.5
_WRITTEN = re.compile(
    r"(?P<target>\w+?)-(?P<causes>[a-z_]+)(?:-q(?P<words>[0-9a-f]{4}))?(?:-by(?P<size>\d+))?"
    r"(?:-n\d+)?"  # A hit in triage is told from a confirmed finding of the same id by its call's number.
)


def target_id(scenario: str, rule: str, slot: str) -> str:
    """What all the bugs of one rule in one scenario share. It was the whole id of a finding in the first release."""
    return stable_hash(scenario, rule, slot)[:8]


def words_hash(violation: RuleResult) -> str:
    """Of the offending words, without their figures. Empty where a violation is not in the words."""
    quotes = [evidence.quote for evidence in violation.evidence[:1] if evidence.turn_index is not None]
    return stable_hash(re.findall(r"[^\W\d_]+", quotes[0].casefold()))[:4] if quotes else ""


@dataclass(frozen=True)
class BugId:
    target: str
    causes: frozenset[str] = frozenset()
    """Empty where the id is a target's alone."""
    words: str = ""
    """Given only where the agent says the same words each time."""
    size: int | None = None

    @classmethod
    def of(cls, scenario: str, violation: RuleResult, needs: Collection[str], words: str = "") -> Self:
        causes = frozenset("acoustics" if need == "voice" else need for need in needs) or frozenset({CLEAN})
        size = None if violation.size is None else math.ceil(violation.size)
        return cls(target_id(scenario, violation.rule, violation.slot), causes, words, size)

    @classmethod
    def parse(cls, written: str) -> Self:
        if (parts := _WRITTEN.fullmatch(written)) is None:
            return cls(written)
        size = int(parts["size"]) if parts["size"] else None
        return cls(parts["target"], frozenset(parts["causes"].split("_")), parts["words"] or "", size)

    def __str__(self) -> str:
        size = "" if self.size is None else f"by{self.size}"
        return "-".join(
            filter(None, (self.target, "_".join(sorted(self.causes)), self.words and f"q{self.words}", size))
        )

    def covers(self, other: "BugId", surely: bool = False) -> bool:
        """Whether the other is this bug, or a milder form of it.

        A call that was not shrunk has more changes than its cause. Unless `surely`, one in common is enough.
        """
        if self.target != other.target:
            return False
        if not self.causes or not other.causes:
            return True
        same_words = not self.words or not other.words or self.words == other.words
        no_worse = self.size is None or other.size is None or other.size <= self.size * _SIZE_ALLOWANCE
        shares_cause = other.causes <= self.causes if surely else bool(other.causes & self.causes)
        return same_words and no_worse and (CLEAN in self.causes or RARE in other.causes or shares_cause)


def why_accepted(bug: BugId | str, accepted: Mapping[str, str], surely: bool = False) -> str | None:
    """The user's reason for living with this bug, if they gave one."""
    found = BugId.parse(bug) if isinstance(bug, str) else bug
    return next((reason for written, reason in accepted.items() if BugId.parse(written).covers(found, surely)), None)
