"""One line of a diagnosis."""

from dataclasses import dataclass
from typing import Literal

from haize_voice.model.transcript import Utterance


@dataclass(frozen=True)
class DoctorCheck:
    status: Literal["ok", "warning", "problem"]
    """A problem would spoil a run. A warning would leave part of the policy unjudged, or is only likely."""
    subject: str
    text: str
    remedy: str = ""
    heard: tuple[Utterance, ...] = ()
