"""The few things that cross a line, whatever the protocol. Audio is always in the harness's own format."""

from dataclasses import dataclass, field
from typing import Any, Literal

from haize_voice.model.audio import Audio

MAX_REPLY_CHARACTERS = 10_000
"""For an agent that gives text. It is about ten minutes of speech."""


@dataclass(frozen=True)
class Sound:
    """Either way. The harness sends whole 20 ms frames; an agent sends any length, often faster than real time."""

    audio: Audio
    lost: bool = False
    """Only on a line with packets: this one is numbered, but never sent."""
    late_ms: float = 0
    """Only on a line with packets: this one is held back, and later ones may overtake it. From the agent: the network
    held it back, so the gap before it is no pause."""


@dataclass(frozen=True)
class Clear:
    """From the agent: drop its audio that has not played yet."""


@dataclass(frozen=True)
class Cleared:
    """To the agent, after each Clear: how much was dropped, for protocols that acknowledge or truncate."""

    dropped_samples: int


@dataclass(frozen=True)
class Mark:
    """From the agent: a place in its audio. Sent back once all audio before it has played or been cleared."""

    name: str


@dataclass(frozen=True)
class Dtmf:
    """One key, as an event. Only SIP carries those that the agent presses."""

    digit: str


@dataclass(frozen=True)
class Text:
    """From the agent: what it meant to say, or what it thinks the caller said."""

    speaker: Literal["agent", "caller"]
    text: str
    follows_audio: bool = False
    """The agent's own words, sent once it has said them."""


@dataclass(frozen=True)
class Tool:
    """From the agent: an action that it took."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    made_up_result: bool = field(default=False, compare=False)
    """We answered it with a stock result, which the agent's real tool might never give."""


@dataclass(frozen=True)
class HangUp:
    """Either way: the call is over. An agent's queued audio still plays out, except on a carrier's line."""


@dataclass(frozen=True)
class Transfer:
    """From the agent: it hands the call to this number or address. We never follow, so it ends the call."""

    target: str = ""


CallerInput = Literal["speech", "keys"]


@dataclass(frozen=True)
class Words:
    """From the agent: text for its platform to speak. The pieces of a reply join as they are."""

    text: str
    is_last: bool = True
    yields_to: frozenset[CallerInput] = frozenset()
    """What interrupts it."""
    hears: frozenset[CallerInput] = frozenset()
    """What still reaches the agent while it plays on."""
    preempts: bool = False
    """It cuts off what is playing."""
    then: HangUp | Transfer | None = None
    """What happens once its reply has been spoken, unless that is interrupted."""


@dataclass(frozen=True)
class Prompt:
    """To an agent that gets text: what its platform made of the caller."""

    text: str
    kind: CallerInput = "speech"


@dataclass(frozen=True)
class Spoken:
    """To an agent that gets text: the next of its words that have played, and how long they took."""

    text: str
    ms: int
    was_interrupted: bool = False


@dataclass(frozen=True)
class Quiet:
    """To an agent that gets text, as its platform's clock: how long neither side has spoken."""

    ms: int


@dataclass(frozen=True)
class Hold:
    """From the agent: it puts the call on hold, and does not hear the caller until it takes it off."""

    is_on: bool


@dataclass(frozen=True)
class Tick:
    """Lockstep only. To the agent: the clock now stands here. From it: everything up to here has been answered."""

    elapsed_ms: int


Frame = (
    Sound
    | Clear
    | Cleared
    | Mark
    | Dtmf
    | Text
    | Tool
    | HangUp
    | Transfer
    | Hold
    | Tick
    | Words
    | Prompt
    | Spoken
    | Quiet
)
