"""What a call stores about the run's other calls, and how two calls are timed against each other."""

from haize_voice.model.base import Value
from haize_voice.model.facts import Facts, Kinds


class PairTiming(Value):
    """When the second of two calls is dialled. A call in real time goes by `after_ms`, and any other by its turns."""

    after_ms: int = 1000
    after_turns: int = 0
    turns_together: bool = False
    """Both callers send each turn at once, where otherwise they alternate."""
    overlaps: bool = True
    """False where the second is dialled once the first is over."""


class OtherCall(Value):
    """Times are on the wall clock, and count from when this call was dialled."""

    scenario: str
    made_up: bool = False
    """Its caller had made-up details in place of the scenario's."""
    is_partner: bool = False
    """We timed the two against each other."""
    answered: bool = True
    """False where it was turned away, or closed before its caller spoke."""
    has_spoken: bool = True
    """Its caller had begun a turn by the time this call closed."""
    began_ms: float
    ended_ms: float | None = None
    """Absent if it outlasted this call."""
    joined_after_turns: int = 0
    """How many turns the earlier of the two callers had begun when the later was dialled."""
    ended_after_turns: int = 0
    """How many turns this caller had begun when it ended."""
    has_details: bool = False
    """Its caller has details that this one has not."""
    details: Facts = {}
    """Only those of them that came up on this call, so that no other fact of that caller's is stored here."""
    kinds: Kinds = {}

    @property
    def overlapped(self) -> bool:
        return self.ended_ms is None or self.ended_ms > 0


class Overlap(Value):
    length_ms: float
    """Until the line closed."""
    turns: int
    """How many this caller began."""
    began_alone: bool = True
    others: tuple[OtherCall, ...]

    @property
    def partner(self) -> OtherCall | None:
        return next((other for other in self.others if other.is_partner), None)
