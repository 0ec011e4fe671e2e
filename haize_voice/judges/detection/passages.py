"""What a detector of whole turns is given, and what it answers."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

CONTEXT_WORDS = 30

Part = Literal["fault", "trigger", "step"]
"""What a behaviour or act is to a rule.

fault: forbidden in itself, so it is often only hinted at.
trigger: it brings the rule to bear, and is said plainly.
step: required, so to miss it would be a false alarm.
"""


class Passage(NamedTuple):
    """A turn, or a few sentences of a long one."""

    text: str
    previous: str = ""
    """What the other party had just said."""
    earlier: str = ""
    """Where that is too short to tell the subject, the last turns that do, as lines of dialogue."""
    request: str = ""
    """Where it announces that something is done, what the caller first asked for."""

    def as_dialogue(self, by_agent: bool) -> str:
        own, other = ("Agent", "Caller") if by_agent else ("Caller", "Agent")
        previous = " ".join(self.previous.split()[-CONTEXT_WORDS:])
        return f"{self.earlier}\n{other}: {previous}\n{own}: {self.text}".lstrip()


class Detection(NamedTuple):
    probability: float
    proven: bool = False


class PassageDetector(Protocol):
    """Safe to call from several threads."""

    def detect(self, name: str, passages: Sequence[Passage], part: Part) -> list[Detection]:
        """One for each passage."""
        ...
