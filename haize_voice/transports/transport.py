"""What carries spoken calls. A transport lives for the whole run, and gives one connection for each call."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from haize_voice.model.audio import Audio, silence
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame
from haize_voice.model.settings import Settings
from haize_voice.transports.codec import CallSetup, Options

if TYPE_CHECKING:
    from haize_voice.transports.target import Target


@dataclass(frozen=True)
class Capabilities:
    """What one connection can do. It is known once the call is open, since a handshake may settle it."""

    clears: bool = False
    """The agent says when it cuts a reply off. If not, that is found from its audio."""
    keys: bool = False
    """Keys travel as events. If not, they are sent as tones."""
    tool_calls: bool = False
    """Every tool call shows. If not, rules about tools go unjudged."""
    transfers: bool = False
    """A transfer shows, so rules about transfers alone are judged even where other tools do not show."""
    text: bool = False
    """The agent gets and gives text, and we do its hearing and speaking."""
    packets: bool = False
    """Audio travels in numbered packets, so the connection heeds each Sound's `lost` and `late_ms`."""
    paced: bool = False
    """The agent's audio reaches us only as fast as it plays, however fast the agent made it."""
    clock: Literal["realtime", "lockstep"] = "realtime"
    drops_audio_on_close: bool = False
    """What the agent left queued when it closed the line is never heard. If not, it plays out."""


@dataclass(frozen=True)
class NetworkGap:
    """A gap in the agent's audio that the network is known to have made."""

    end_ms: int
    ms: int
    spoils_words: bool = False


class Connection(ABC):
    """One call. One task may send while another receives.

    Marks and text need no declaring: a connection that has them gives `Mark` and `Text` frames.
    """

    early_speech: Audio = silence(0)
    """What the agent said before it answered."""

    @property
    @abstractmethod
    def capabilities(self) -> Capabilities: ...

    @property
    def warnings(self) -> list[str]:
        """What was wrong but not fatal, each said once, with no secret in it."""
        return []

    @property
    def unreadable(self) -> AgentError | None:
        """The fault to record if the call ends now: the agent was not silent, but none of its audio could be read."""
        return None

    @property
    def is_idle(self) -> bool:
        """Whether an agent that gets text will send nothing more until it is asked."""
        return False

    @property
    def network_gaps(self) -> Sequence[NetworkGap]:
        return ()

    def as_carried(self, audio: Audio) -> Audio:
        """The caller's whole channel as the agent got it, for a line that changes it."""
        return audio

    @abstractmethod
    async def send(self, frames: Sequence[Frame]) -> None:
        """Does nothing once the line has closed: `receive` says why it did, after the agent's last frames."""

    @abstractmethod
    async def receive(self) -> list[Frame]:
        """Wait for the next frames. Cancelling loses none. The end is a HangUp, a Transfer or an AgentError."""

    @abstractmethod
    async def close(self) -> None:
        """End the call if it is not over. It is always called, also when a run stops, and takes seconds at most."""


class Transport(ABC):
    """Making one does no I/O. Whatever its calls share is opened by the first, and kept until `aclose`."""

    options_model: ClassVar[type[Options]] = Options
    schemes: ClassVar[tuple[str, ...]] = ()
    """If any, the agent's address must be a URL with one of them."""
    takes_calls: ClassVar[bool] = False
    """With a trigger hook, `open` runs it and waits for the agent's call."""
    may_end_unseen: ClassVar[bool] = False
    """The agent can end or transfer the call through an API, which leaves our line open and silent."""

    def __init__(self, target: "Target", settings: Settings) -> None:
        self.target, self.settings = target, settings

    @classmethod  # noqa: B027
    def prepare(cls, address: str) -> None:
        """Check, before any call, whatever else the transport needs of the agent's address. Raises InputError."""

    @property
    def is_metered(self) -> bool:
        """Whether a call may cost money or ring a real phone. If so, calls and minutes are capped by default."""
        return False

    @property
    def may_retry(self) -> bool:
        """Whether a call that did not connect may be opened again."""
        return True

    @property
    def needs_one_process(self) -> str:
        """Why its calls cannot be spread over a cluster's workers, if they cannot."""
        return ""

    @abstractmethod
    async def open(self, call: CallSetup) -> Connection:
        """Raises AgentError, with no secret in it, if the call never connects. Cancelling leaves nothing open."""

    async def aclose(self) -> None:  # noqa: B027
        """The run is over."""
