"""Audio to and from RTP payloads. Each codec has state, so payloads must pass in order."""

from typing import Any, Protocol

import av
import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16, silence, to_int16
from haize_voice.model.frame import Sound
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat


class PayloadCodec(Protocol):
    def encode(self, audio: Audio) -> bytes: ...
    def decode(self, payload: bytes) -> Audio: ...


def payload_codec(name: str) -> PayloadCodec:
    return _G722() if name == "g722" else _G711(WireFormat("mulaw" if name == "pcmu" else "alaw", 8_000))


class _G711:
    def __init__(self, wire: WireFormat) -> None:
        self._writer, self._reader = AudioWriter(wire), AudioReader(wire)

    def encode(self, audio: Audio) -> bytes:
        return self._writer.write(audio)

    def decode(self, payload: bytes) -> Audio:
        frames = self._reader.read(payload)
        return next((frame.audio for frame in frames if isinstance(frame, Sound)), silence(0))


class _G722:
    def __init__(self) -> None:
        self._encoder: Any = av.CodecContext.create("g722", "w")
        self._decoder: Any = av.CodecContext.create("g722", "r")
        for context in (self._encoder, self._decoder):
            context.sample_rate, context.layout, context.format = SAMPLE_RATE_HZ, "mono", "s16"

    def encode(self, audio: Audio) -> bytes:
        frame = av.AudioFrame.from_ndarray(to_int16(audio)[np.newaxis], format="s16", layout="mono")
        frame.sample_rate = SAMPLE_RATE_HZ
        return b"".join(map(bytes, self._encoder.encode(frame)))

    def decode(self, payload: bytes) -> Audio:
        frames = self._decoder.decode(av.Packet(payload)) if payload else ()
        return np.concatenate([silence(0), *(from_int16(frame.to_ndarray()[0]) for frame in frames)])
