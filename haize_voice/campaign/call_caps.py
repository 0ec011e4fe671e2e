"""The most calls and minutes that one command may spend."""

import math
from dataclasses import dataclass

from haize_voice.model.errors import HaizeVoiceError
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.transports.opening import make_transport
from haize_voice.transports.registry import is_text_protocol

METERED_CALLS = 50
METERED_MINUTES = 60.0


class CapReachedError(HaizeVoiceError):
    """No more calls may be placed."""


@dataclass
class CallCaps:
    max_calls: float
    max_minutes: float
    longest_call_minutes: float
    calls: int = 0
    minutes: float = 0

    @classmethod
    def of(cls, settings: Settings) -> "CallCaps":
        limits = settings.limits
        is_metered = not is_text_protocol(settings.protocol) and make_transport(settings).is_metered
        calls, minutes = (METERED_CALLS, METERED_MINUTES) if is_metered else (math.inf, math.inf)
        return cls(limits.max_calls or calls, limits.max_minutes or minutes, limits.call_length / 60_000)

    def add(self, call: Call) -> None:
        conditions = call.take.transcript.conditions
        self.calls += 1
        self.minutes += conditions.duration_ms / 60_000 if conditions else 0

    def refusal(self, more_calls: int) -> str:
        """Why this many more might pass a cap, if they might. Each is taken to last as long as a call can."""
        if self.calls + more_calls > self.max_calls:
            return f"the cap of {self.max_calls:,} calls was reached; raise limits.max_calls for more"
        if self.minutes + more_calls * self.longest_call_minutes > self.max_minutes:
            return (
                f"one more call could pass the cap of {self.max_minutes:g} minutes; raise limits.max_minutes for more"
            )
        return ""

    def has_room_for(self, calls: int) -> bool:
        """Whether this many more calls of the usual length are likely to fit."""
        minutes = self.minutes + calls * self.minutes / max(self.calls, 1) + self.longest_call_minutes
        return self.calls + calls <= self.max_calls and minutes <= self.max_minutes
