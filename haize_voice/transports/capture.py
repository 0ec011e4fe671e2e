"""What a call shows on the wire and its take does not keep, for a diagnosis."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from haize_voice.transports.wire_audio import AudioReader

_MAX_AUDIO_BYTES = 4 * 2**20


@dataclass
class Capture:
    connected: bool = False
    other_protocol: str | None = None
    """The one that a message of the agent's belonged to, if not the configured one."""
    audio: bytearray = field(default_factory=bytearray)
    """The agent's, before decoding."""
    reader: "AudioReader | None" = None

    def add_audio(self, reader: "AudioReader", data: bytes) -> None:
        self.reader = reader
        self.audio += data[: _MAX_AUDIO_BYTES - len(self.audio)]


current_capture: ContextVar[Capture | None] = ContextVar("capture", default=None)


@contextmanager
def capturing() -> Iterator[Capture]:
    """Observe the call that this block places, over any voice protocol."""
    outer = current_capture.set(capture := Capture())
    try:
        yield capture
    finally:
        current_capture.reset(outer)
