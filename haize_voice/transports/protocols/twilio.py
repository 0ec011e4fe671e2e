"""Twilio Media Streams, bidirectional."""

from haize_voice.model.frame import Frame
from haize_voice.transports.codec import MalformedMessageError, Message
from haize_voice.transports.messages import Json, to_json
from haize_voice.transports.protocols.carrier import CarrierCodec, hex_id
from haize_voice.transports.protocols.twilio_call import TwilioOptions, TwimlCodec


class TwilioCodec(CarrierCodec[TwilioOptions], TwimlCodec[TwilioOptions]):
    options_model = TwilioOptions
    is_common = True
    noun = "Stream"
    typical_message = {"event": "media", "streamSid": ...}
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
        return {"accountSid": self.options.account_sid, "callSid": self.call_sid}
