"""A call to build on: a scenario's clean call, or one in which the agent did something new."""

from dataclasses import dataclass

from haize_voice.perturb.changes import Change
from haize_voice.search.trace import Trace, TraceStep


@dataclass(eq=False)
class CorpusEntry:
    """Changes that took the agent somewhere new, at `step`. A scenario's root has none."""

    scenario: str
    trace: Trace | None = None
    """Absent until the scenario's clean call is in."""
    cause: tuple[Change, ...] = ()
    context: tuple[Change, ...] = ()
    """Earlier changes that seemed to do nothing. They are dropped, unless the cause fails without them."""
    step: TraceStep | None = None
    seed: int = 0
    interest: float = 1.0
    needs_context: bool = False
    is_unfair: bool = False
    """It is a milder copy of a call that broke a rule unfairly."""
    follow_ups: int = 0

    @property
    def changes(self) -> tuple[Change, ...]:
        return (*self.context, *self.cause) if self.needs_context or not self.cause else self.cause

    @property
    def priority(self) -> float:
        return self.interest / (1 + self.follow_ups)
