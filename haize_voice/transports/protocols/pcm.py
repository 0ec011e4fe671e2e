"""Headerless PCM16 in binary messages, with no handshake and no events."""

from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.model.frame import Frame, Sound
from haize_voice.transports.codec import CallSetup, Codec, Message, Options, SampleRateHz, UnknownMessageError
from haize_voice.transports.guess import is_pipecat_frame
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat


class PcmOptions(Options):
    sample_rate: SampleRateHz = SAMPLE_RATE_HZ
    output_sample_rate: SampleRateHz | None = None
    """The rate at which the agent speaks, if it listens at another."""


class PcmCodec(Codec[PcmOptions]):
    options_model = PcmOptions
    parameters_in_url = True

    def __init__(self, call: CallSetup, options: PcmOptions) -> None:
        super().__init__(call, options)
        self._writer = AudioWriter(WireFormat("pcm16", options.sample_rate))
        self._reader = AudioReader(WireFormat("pcm16", options.output_sample_rate or options.sample_rate))

    def encode(self, frame: Frame) -> list[Message]:
        return [self._writer.write(frame.audio)] if isinstance(frame, Sound) else []

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, str):
            raise UnknownMessageError(f"the agent sent text, where this protocol has only binary audio: {message}")
        if is_pipecat_frame(message):
            raise UnknownMessageError("the agent sent protobuf, not bare audio")
        return self._reader.read(message)
