"""Plivo audio streams, bidirectional."""

import time
from collections import deque
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import model_validator

from haize_voice.model.audio import to_ms
from haize_voice.model.frame import Cleared, Frame, Mark, Sound
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, MalformedMessageError, Message, Options, SampleRateHz
from haize_voice.transports.messages import Json, require, require_base64
from haize_voice.transports.protocols.carrier import CarrierCodec, uuid_id
from haize_voice.transports.wire_audio import Encoding, WireFormat

_CONTENT_TYPES: dict[Encoding, str] = {"mulaw": "audio/x-mulaw", "pcm16": "audio/x-l16"}
_ENCODINGS = {content_type: encoding for encoding, content_type in _CONTENT_TYPES.items()}
_SEPARATORS = str.maketrans({";": "%3B", "=": "%3D"})


class PlivoOptions(Options):
    encoding: Literal["mulaw", "pcm16"] = "pcm16"
    sample_rate: SampleRateHz = 8_000

    @model_validator(mode="after")
    def _mulaw_is_narrowband(self) -> Self:
        if self.encoding == "mulaw" and self.sample_rate != 8_000:
            raise ValueError("mulaw is always at 8000 Hz; for another sample_rate, set encoding to pcm16")
        return self


@dataclass
class _Checkpoint:
    after_samples: int
    was_cleared: bool = False


class PlivoCodec(CarrierCodec[PlivoOptions]):
    options_model = PlivoOptions
    typical_message = {"event": "playAudio"}
    stream_key = "streamId"
    sequence_key = "sequenceNumber"
    counter_type = int

    def __init__(self, call: CallSetup, options: PlivoOptions) -> None:
        super().__init__(call, options)
        self._started_ms = round(time.time() * 1000)
        self._extra_headers = ";".join(
            f"{name.translate(_SEPARATORS)}={value.translate(_SEPARATORS)}" for name, value in call.parameters.items()
        )
        self._samples_received = 0
        self._checkpoints: deque[_Checkpoint] = deque()
        # More may arrive between a Clear and its Cleared, so each Clear notes how things stood.
        self._clears: deque[tuple[int, list[_Checkpoint]]] = deque()

    def opening(self) -> list[Message]:
        start = {
            **self._call_ids(),
            "tracks": ["inbound"],
            "mediaFormat": {"encoding": _CONTENT_TYPES[self.options.encoding], "sampleRate": self.options.sample_rate},
        }
        return [self._event("start", start=start)]

    def encode(self, frame: Frame) -> list[Message]:
        """Unlike Twilio, Plivo acknowledges a checkpoint only if the audio before it really played."""
        match frame:
            case Cleared(dropped_samples):
                samples, waiting = self._clears.popleft() if self._clears else (0, [])
                for checkpoint in waiting:
                    checkpoint.was_cleared |= checkpoint.after_samples > samples - dropped_samples
                return [self._event("clearedAudio")]
            case Mark() if self._checkpoints and self._checkpoints.popleft().was_cleared:
                return []
        return super().encode(frame)

    def _read(self, kind: str, event: Json) -> list[Frame]:
        match kind:
            case "playAudio":
                frames = self._read_audio(event)
                self._samples_received += sum(len(frame.audio) for frame in frames if isinstance(frame, Sound))
                return frames
            case "checkpoint":
                mark = Mark(require(event, "name", str))
                self._checkpoints.append(_Checkpoint(self._samples_received))
                return [mark]
            case "clearAudio":
                self._clears.append((self._samples_received, list(self._checkpoints)))
                return self._clear()
            case "sendDTMF":
                return []
        raise self._unknown(kind)

    def _read_audio(self, event: Json) -> list[Frame]:
        content_type = require(event, "media.contentType", str).partition(";")[0]
        if content_type == "wav":  # Plivo does not document it, but agents in production send it.
            self._reader.expect(self._format_of(event, _CONTENT_TYPES["pcm16"]))
            frames = self._reader.read(require_base64(event, "media.payload"))
            self._reader.saw_wav_header = False
            return frames
        self._reader.expect(self._format_of(event, content_type))
        if self._reader.wire.encoding == "mulaw" and "encoding" not in self.options.model_fields_set:
            self.warn("the agent speaks mu-law but gets Plivo's default, PCM16; if it hears noise, set encoding=mulaw")
        return super()._read_audio(event)

    def _format_of(self, event: Json, content_type: str) -> WireFormat:
        rate = str(find(event, "media.sampleRate") or self.options.sample_rate)
        if content_type not in _ENCODINGS or rate not in ("8000", "16000", "24000", str(self.options.sample_rate)):
            raise MalformedMessageError(f"the agent sent audio that Plivo cannot play: {content_type} at {rate} Hz")
        return WireFormat(_ENCODINGS[content_type], int(rate))

    def _event(self, kind: str, **body: Any) -> str:
        headers = {"extra_headers": self._extra_headers} if kind in ("start", "media", "dtmf") else {}
        return super()._event(kind, **body, **headers)

    def _timestamp(self) -> str:
        return str(self._started_ms + to_ms(self._samples_sent))

    def _call_ids(self) -> Json:
        return {"callId": uuid_id("call", self.call.call_id), "streamId": self.stream_id, "accountId": "MA" + "0" * 18}

    def _mark(self, name: str) -> str:
        return self._event("playedStream", name=name)

    def _dtmf(self, digit: str) -> str:
        return self._event("dtmf", dtmf={"track": "inbound", "digit": digit, "timestamp": self._timestamp()})

    def _stop(self) -> list[Message]:
        return []
