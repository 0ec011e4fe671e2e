"""When and how a rendered turn goes down the line."""

from dataclasses import dataclass
from typing import Literal

from haize_voice.model.audio import Clip
from haize_voice.model.base import Value
from haize_voice.model.case import PlannedTurn

AnchorEvent = Literal["agent_done", "agent_speaks", "agent_sent", "tool_call", "caller_done"]


class Anchor(Value):
    """A moment in the agent's reply to the caller's previous turn (or in its greeting), and a delay after it.

    agent_done: the reply is over.
    agent_speaks: its first sound plays.
    agent_sent: its last audio has arrived, though it may still be playing.
    tool_call: it calls a tool.
    caller_done: the previous turn ends, or the call starts.
    """

    event: AnchorEvent = "agent_done"
    offset_ms: int = 0


class Stall(Value):
    """No frames leave for a while, starting this far into the turn. They are lost, not delayed."""

    at_ms: int
    duration_ms: int


@dataclass(frozen=True)
class Aside:
    """A sound that does not take the floor, such as a cough or "mm-hm", made while waiting for a turn."""

    name: str
    anchor: Anchor
    clip: Clip


@dataclass(frozen=True)
class Cue:
    """A turn that is ready to send."""

    turn: PlannedTurn
    clip: Clip
    anchor: Anchor = Anchor()  # noqa: RUF009 - frozen
    asides: tuple[Aside, ...] = ()
    stall: Stall | None = None
    interjections: tuple[Aside, ...] = ()
    """Made during the reply to this turn, where `asides` are made during the reply before it."""


class LineTiming(Value):
    """Timing effects that last the whole call."""

    echo_gain_db: float | None = None
    echo_delay_ms: int = 250
    jitter_ms: int = 0
    """Each frame is held back by up to this long. Order is kept, except on a line with packets."""
    long_wait_ms: int = 0
    """How long the caller waits for more, after a reply that leaves it nothing to answer."""
