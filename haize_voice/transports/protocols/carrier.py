"""What Twilio, Telnyx, Plivo and Exotel share: numbered JSON events that carry base64 audio."""

import uuid
from abc import abstractmethod
from typing import Any, ClassVar

from haize_voice.model.audio import Audio, to_ms
from haize_voice.model.base import stable_hash
from haize_voice.model.frame import Dtmf, Frame, HangUp, Mark, Sound
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, Message, Options, OptionsT, UnknownMessageError
from haize_voice.transports.messages import Json, parse_object, require, require_base64, to_base64, to_json
from haize_voice.transports.protocols.audio_codec import AudioCodec
from haize_voice.transports.wire_audio import TELEPHONE

KEY_PRESS_MS = 100


class CarrierOptions(Options):
    """The defaults are numbers reserved for fiction."""

    from_number: str = "+12025550101"
    to_number: str = "+12025550102"


def hex_id(*parts: str) -> str:
    return stable_hash(*parts)[:32]


def uuid_id(*parts: str) -> str:
    return str(uuid.UUID(hex_id(*parts), version=4))


class CarrierCodec(AudioCodec[OptionsT]):
    """Twilio's shapes are the default; each carrier overrides where it differs."""

    is_carrier = True
    carries_dtmf = True
    default_format = TELEPHONE
    stream_key: ClassVar[str]
    sequence_key: ClassVar[str]
    counter_type: ClassVar[type[str] | type[int]] = str

    def __init__(self, call: CallSetup, options: OptionsT) -> None:
        super().__init__(call, options)
        self.stream_id = self._new_stream_id()
        self._events_sent = self._chunks_sent = self._samples_sent = 0

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Sound(audio):
                return [self._media(audio)]
            case Dtmf(digit):
                return [self._dtmf(digit)]
            case Mark(name):
                return [self._mark(name)]
            case HangUp():
                return self._stop()
        return []

    def decode(self, message: Message) -> list[Frame]:
        event = parse_object(message)
        kind = event.get("event")
        if not isinstance(kind, str):
            raise UnknownMessageError("the agent sent a JSON message with no `event`")
        return self._read(kind, event)

    def _read(self, kind: str, event: Json) -> list[Frame]:
        match kind:
            case "media":
                return self._read_audio(event)
            case "mark":
                return [self._read_mark(event)]
            case "clear":
                return self._clear()
        raise self._unknown(kind)

    def _read_mark(self, event: Json) -> Mark:
        if find(event, "mark.name") is not None:
            return Mark(require(event, "mark.name", str))
        # Were it skipped, an agent that awaits its echo would be blamed for a silence that may be ours.
        self.warn("the agent sent a mark with no name, which a carrier may never echo")
        return Mark("")

    def _read_audio(self, event: Json) -> list[Frame]:
        frames = self._reader.read(require_base64(event, "media.payload"))
        if self._reader.saw_wav_header:
            self.warn("the agent's audio has WAV headers, which a carrier would play as clicks")
        return frames

    @staticmethod
    def _unknown(kind: str) -> UnknownMessageError:
        return UnknownMessageError(f"the agent sent an event that the carrier does not know: {kind}")

    def _event(self, kind: str, **body: Any) -> str:
        self._events_sent += 1
        sequence = self.counter_type(self._events_sent)
        return to_json({"event": kind, self.sequence_key: sequence, self.stream_key: self.stream_id, **body})

    def _timestamp(self) -> str:
        return str(to_ms(self._samples_sent))

    def _media(self, audio: Audio) -> str:
        self._chunks_sent += 1
        media = {
            "track": "inbound",
            "chunk": self.counter_type(self._chunks_sent),
            "timestamp": self._timestamp(),
            "payload": to_base64(self._writer.write(audio)),
        }
        self._samples_sent += len(audio)
        return self._event("media", media=media)

    def _mark(self, name: str) -> str:
        return self._event("mark", mark={"name": name})

    def _dtmf(self, digit: str) -> str:
        return self._event("dtmf", dtmf={"track": "inbound_track", "digit": digit})

    def _stop(self) -> list[Message]:
        return [self._event("stop", stop=self._call_ids())]

    def _new_stream_id(self) -> str:
        return uuid_id("stream", self.call.call_id)

    @abstractmethod
    def _call_ids(self) -> Json: ...
