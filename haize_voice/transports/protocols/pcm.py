"""Headerless PCM16 in binary messages, with no handshake and no events."""

from typing import Any

from haize_voice.model.frame import Frame
from haize_voice.transports.codec import CallSetup, Message, SampleRateHz, UnknownMessageError
from haize_voice.transports.protocols.audio_codec import AudioCodec, SampleRateOptions
from haize_voice.transports.protocols.pipecat_frames import is_pipecat_frame
from haize_voice.transports.wire_audio import WireFormat

_SHORTEST_AUDIO_BYTES = 160


class PcmOptions(SampleRateOptions):
    output_sample_rate: SampleRateHz | None = None
    """The rate at which the agent speaks, if it listens at another."""


class PcmCodec(AudioCodec[PcmOptions]):
    options_model = PcmOptions
    parameters_in_url = True
    has_separate_rates = True
    is_common = True

    def __init__(self, call: CallSetup, options: PcmOptions) -> None:
        super().__init__(call, options)
        self._reader.expect(WireFormat("pcm16", options.output_sample_rate or options.sample_rate))

    @classmethod
    def recognises(cls, message: Any) -> bool:
        """The audio could be Vonage's too."""
        return isinstance(message, bytes) and len(message) >= _SHORTEST_AUDIO_BYTES and not is_pipecat_frame(message)

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, str):
            raise UnknownMessageError(f"the agent sent text, where this protocol has only binary audio: {message}")
        if is_pipecat_frame(message):
            raise UnknownMessageError("the agent sent protobuf, not bare audio")
        return self._reader.read(message)
