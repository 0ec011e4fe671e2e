"""What the bundled voice protocols share: audio in one format each way, and a message that gives each away."""

from typing import Any, ClassVar

from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.model.frame import Clear, Frame, Sound
from haize_voice.transports.codec import CallSetup, Codec, Message, Options, OptionsT, SampleRateHz
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat


class SampleRateOptions(Options):
    sample_rate: SampleRateHz = SAMPLE_RATE_HZ


class AudioCodec(Codec[OptionsT]):
    """By default, the caller's audio goes as binary messages, and no other frame is sent."""

    default_format: ClassVar[WireFormat] = WireFormat("pcm16", SAMPLE_RATE_HZ)
    """Options named `encoding` and `sample_rate` change it."""
    typical_message: ClassVar[dict[str, Any] | None] = None
    """Part of a message that no protocol later in the registry would send. `...` stands for any value."""

    def __init__(self, call: CallSetup, options: OptionsT) -> None:
        super().__init__(call, options)
        self._writer, self._reader = AudioWriter(self._wire_format()), AudioReader(self._wire_format())

    @classmethod
    def recognises(cls, message: Any) -> bool:
        return cls.typical_message is not None and _contains(message, cls.typical_message)

    def encode(self, frame: Frame) -> list[Message]:
        return [self._writer.write(frame.audio)] if isinstance(frame, Sound) else []

    def note_pause(self) -> None:
        self._reader.start_reply()

    def _wire_format(self) -> WireFormat:
        encoding = getattr(self.options, "encoding", self.default_format.encoding)
        return WireFormat(encoding, getattr(self.options, "sample_rate", self.default_format.rate_hz))

    def _clear(self) -> list[Frame]:
        self._reader.reset()
        return [Clear()]


def _contains(value: Any, part: Any) -> bool:
    if not isinstance(part, dict):
        return part is ... or value == part
    return isinstance(value, dict) and all(key in value and _contains(value[key], part[key]) for key in part)
