"""Plivo audio streams, bidirectional."""

from typing import Literal, Self

from pydantic import model_validator

from haize_voice.model.frame import Cleared, Frame, Mark
from haize_voice.model.paths import find
from haize_voice.transports.codec import MalformedMessageError, Message, Options, SampleRateHz
from haize_voice.transports.messages import Json, require, to_json
from haize_voice.transports.protocols.carrier import CarrierCodec, uuid_id
from haize_voice.transports.wire_audio import Encoding, WireFormat

_CONTENT_TYPES: dict[Encoding, str] = {"mulaw": "audio/x-mulaw", "pcm16": "audio/x-l16"}
_ENCODINGS = {content_type: encoding for encoding, content_type in _CONTENT_TYPES.items()}


class PlivoOptions(Options):
    encoding: Literal["mulaw", "pcm16"] = "mulaw"
    sample_rate: SampleRateHz = 8_000

    @model_validator(mode="after")
    def _mulaw_is_narrowband(self) -> Self:
        if self.encoding == "mulaw" and self.sample_rate != 8_000:
            raise ValueError("mulaw is always at 8000 Hz; for another sample_rate, set encoding to pcm16")
        return self


class PlivoCodec(CarrierCodec[PlivoOptions]):
    options_model = PlivoOptions
    typical_message = {"event": "playAudio"}
    stream_key = "streamId"
    sequence_key = "sequenceNumber"
    counter_type = int

    def opening(self) -> list[Message]:
        start = {
            **self._call_ids(),
            "tracks": ["inbound"],
            "mediaFormat": {"encoding": _CONTENT_TYPES[self.options.encoding], "sampleRate": self.options.sample_rate},
        }
        return [self._event("start", start=start, extra_headers=to_json(dict(self.call.parameters)))]

    def encode(self, frame: Frame) -> list[Message]:
        return [self._event("clearedAudio")] if isinstance(frame, Cleared) else super().encode(frame)

    def _read(self, kind: str, event: Json) -> list[Frame]:
        match kind:
            case "playAudio":
                self._reader.expect(self._format_of(event))
                return self._read_audio(event)
            case "checkpoint":
                return [Mark(require(event, "name", str))]
            case "clearAudio":
                return self._clear()
        raise self._unknown(kind)

    def _format_of(self, event: Json) -> WireFormat:
        content_type = require(event, "media.contentType", str).partition(";")[0]
        rate = str(find(event, "media.sampleRate") or self.options.sample_rate)
        if content_type not in _ENCODINGS or rate not in ("8000", "16000", "24000", str(self.options.sample_rate)):
            raise MalformedMessageError(f"the agent sent audio that Plivo cannot play: {content_type} at {rate} Hz")
        return WireFormat(_ENCODINGS[content_type], int(rate))

    def _call_ids(self) -> Json:
        return {"callId": uuid_id("call", self.call.call_id), "streamId": self.stream_id, "accountId": "MA" + "0" * 18}

    def _mark(self, name: str) -> str:
        return self._event("playedStream", name=name)

    def _dtmf(self, digit: str) -> str:
        return self._event("dtmf", dtmf={"track": "inbound", "digit": digit, "timestamp": self._timestamp()})

    def _stop(self) -> list[Message]:
        return []
