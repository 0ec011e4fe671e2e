"""What a protocol implements. A codec turns frames into messages and back, and does no I/O.

Third-party protocols build on this file and on wire_audio.py, so both change only by addition.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar
from urllib.parse import urlencode

from pydantic import BeforeValidator, ConfigDict, Field

from haize_voice.model.base import Value
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame

Message = str | bytes
"""One websocket message, text or binary."""

MAX_WARNINGS = 20


@dataclass(frozen=True)
class CallSetup:
    call_id: str
    parameters: Mapping[str, str] = field(default_factory=dict)
    opens: Literal["agent", "caller"] = "agent"
    offers_lockstep: bool = False
    """False where the settings or the policy need the wall clock."""
    trigger: Callable[[str], Awaitable[object]] | None = None
    """Asks the agent to call this address of ours."""


class MalformedMessageError(AgentError):
    """One message cannot be read. It is skipped with a warning; any other AgentError ends the call."""


class UnknownMessageError(MalformedMessageError):
    """A well-formed message that is no part of this protocol."""


class Options(Value):
    """A protocol's own settings. Values may arrive as text, from YAML or the command line."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


def parse_if_text(written: Any) -> Any:
    try:
        return json.loads(written) if isinstance(written, str) else written
    except ValueError as error:
        raise ValueError(f"not valid JSON ({error})") from None


JsonObject = Annotated[dict[str, Any], BeforeValidator(parse_if_text)]
JsonList = Annotated[list[Any], BeforeValidator(parse_if_text)]
SampleRateHz = Annotated[int, Field(ge=8_000, le=48_000, multiple_of=25)]

OptionsT = TypeVar("OptionsT", bound=Options)


class AgentProtocol(Generic[OptionsT]):
    """What voice and text protocols share. An instance serves one call."""

    options_model: ClassVar[type[Options]] = Options
    schemes: ClassVar[tuple[str, ...]] = ("ws", "wss")
    shows_tools = False
    """Whether every tool call shows on the wire. If not, rules about tools go unjudged."""
    shows_transfers = False
    """Whether a transfer shows on the wire, as a `Transfer` frame."""

    def __init__(self, call: CallSetup, options: OptionsT) -> None:
        self.call = call
        self.options = options
        self.warnings: list[str] = []

    @classmethod
    def prepare(cls, address: str) -> None:
        """Check, before any call, whatever else the protocol needs of the agent's address. Raises InputError."""

    def warn(self, problem: str) -> None:
        if len(self.warnings) < MAX_WARNINGS and problem not in self.warnings:
            self.warnings.append(problem)


class Codec(AgentProtocol[OptionsT], ABC):
    """A voice protocol over a websocket."""

    parameters_in_url: ClassVar[bool] = False
    """For protocols with no place for the call's parameters: they join the URL's query."""
    adds_to_path: ClassVar[bool] = False
    """It dials below the agent's address, where another protocol finds nothing."""
    has_separate_rates: ClassVar[bool] = False
    """The agent may listen at another rate than it speaks, and is not told the caller's."""
    is_common: ClassVar[bool] = False
    """The doctor tries the common bundled protocols when the configured one gets no sound from the agent."""
    failure_codes: ClassVar[frozenset[int]] = frozenset()
    """Close codes with which this service reports a failure of its own, whatever they mean elsewhere."""
    is_carrier: ClassVar[bool] = False
    """Queued audio is dropped when the agent closes. It can also end or transfer the call by REST, unseen by us."""
    carries_text: ClassVar[bool] = False
    """We play a platform that hears and speaks for the agent, so its frames are `Prompt` and `Words`, not `Sound`."""
    carries_dtmf = False
    clock: Literal["realtime", "lockstep"] = "realtime"
    awaiting: str | None = None
    """The message that the handshake still needs from the agent. No frame is encoded until this is None."""

    def __init__(self, call: CallSetup, options: OptionsT) -> None:
        super().__init__(call, options)
        self.replies: list[Message] = []
        """What `decode` wants sent at once, such as a pong."""

    @classmethod
    def recognises(cls, message: Any) -> bool:
        """Whether these bytes, or this JSON value, show that an agent speaks this protocol."""
        return False

    @property
    def is_idle(self) -> bool:
        """Whether an agent that gets text will send nothing more until it is asked."""
        return False

    def socket_url(self, url: str) -> str:
        """What to dial for this call, given the agent's address."""
        if not (self.parameters_in_url and self.call.parameters):
            return url
        return url + ("&" if "?" in url else "?") + urlencode(self.call.parameters)

    def first_frames(self) -> list[Frame]:
        """What the platform does for the agent as the call opens, before any message."""
        return []

    def signature_headers(self, url: str, form: Mapping[str, str]) -> dict[str, str]:
        """What signs a request: the one that opens the websocket, or a webhook's, which has a form."""
        return {}

    def opening(self) -> list[Message]:
        """The messages to send as soon as the socket is open."""
        return []

    @abstractmethod
    def encode(self, frame: Frame) -> list[Message]:
        """The messages for one of the caller's frames; none where the protocol has no word for it."""

    @abstractmethod
    def decode(self, message: Message) -> list[Frame]:
        """The frames in one of the agent's messages. Raises nothing but AgentError."""

    def note_pause(self) -> None:
        """All of the agent's audio has long been played, so whatever comes next begins a reply."""

    def for_log(self, message: Message) -> Message:
        """The log shows only a binary message's size. Give one that is not audio as text."""
        return message
