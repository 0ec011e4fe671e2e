"""What a campaign tells whoever is watching."""

from collections.abc import Callable
from dataclasses import dataclass

from haize_voice.model.finding import Finding
from haize_voice.model.summary import CallCounts
from haize_voice.model.take import Call


@dataclass(frozen=True)
class Stage:
    """Work that places no call, such as loading models."""

    text: str


@dataclass(frozen=True)
class CallsPlanned:
    """All is loaded, and dialling begins."""

    notice: str
    """The most that it may spend."""
    calls: int | None = None
    """The search or sweep calls that progress is measured in."""


@dataclass(frozen=True)
class CallFinished:
    call: Call
    counts: CallCounts | None = None
    """Those of the run or sweep so far, as its summary has them."""


@dataclass(frozen=True)
class FindingChanged:
    finding: Finding


@dataclass(frozen=True)
class Warned:
    text: str


Event = Stage | CallsPlanned | CallFinished | FindingChanged | Warned
Emit = Callable[[Event], None]


def ignore(event: Event) -> None:
    """An Emit for when nobody is watching."""
