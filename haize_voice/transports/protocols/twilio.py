"""Twilio Media Streams, bidirectional."""

from typing import Literal

from haize_voice.model.frame import Frame
from haize_voice.transports.codec import MalformedMessageError, Message
from haize_voice.transports.messages import Json, to_json
from haize_voice.transports.protocols.carrier import CarrierCodec, CarrierOptions, hex_id


class TwilioOptions(CarrierOptions):
    account_sid: str = "AC" + "0" * 32
    auth_token: str | None = None
    """Signs the webhook's request and the websocket's handshake."""
    direction: Literal["inbound", "outbound-api"] = "inbound"
    stream_host: str | None = None
    """A host, besides its own, that the webhook may send the stream to."""
    stream_url: str | None = None
    """Dialled in place of the URL that the webhook names."""


def call_sid(call_id: str) -> str:
    return "CA" + hex_id("call", call_id)


class TwilioCodec(CarrierCodec[TwilioOptions]):
    options_model = TwilioOptions
    schemes = ("ws", "wss", "http", "https")
    stream_key = "streamSid"
    sequence_key = "sequenceNumber"

    def opening(self) -> list[Message]:
        start = {
            "streamSid": self.stream_id,
            **self._call_ids(),
            "tracks": ["inbound"],
            "customParameters": dict(self.call.parameters),
            "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
        }
        connected = {"event": "connected", "protocol": "Call", "version": "1.0.0"}
        return [to_json(connected), self._event("start", start=start)]

    def _read(self, kind: str, event: Json) -> list[Frame]:
        if kind in ("media", "mark", "clear") and event.get("streamSid") != self.stream_id:
            raise MalformedMessageError(
                f"the agent sent `{kind}` without the streamSid that `start` gave it, so Twilio would discard it"
            )
        return super()._read(kind, event)

    def _new_stream_id(self) -> str:
        return "MZ" + hex_id("stream", self.call.call_id)

    def _call_ids(self) -> Json:
        return {"accountSid": self.options.account_sid, "callSid": call_sid(self.call.call_id)}

    def _dtmf(self, digit: str) -> str:
        return self._event("dtmf", dtmf={"track": "inbound_track", "digit": digit})

    def _stop(self) -> list[Message]:
        return [self._event("stop", stop=self._call_ids())]
