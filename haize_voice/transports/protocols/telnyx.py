"""Telnyx media streaming, bidirectional in `rtp` mode."""

from datetime import UTC, datetime
from typing import Literal

from haize_voice.transports.codec import CallSetup, Message
from haize_voice.transports.messages import Json, to_json
from haize_voice.transports.protocols.carrier import CarrierCodec, CarrierOptions, hex_id, uuid_id
from haize_voice.transports.wire_audio import WireFormat


class TelnyxOptions(CarrierOptions):
    encoding: Literal["mulaw", "alaw"] = "mulaw"
    output_encoding: Literal["mulaw", "alaw"] = "mulaw"
    """What the agent sends back. Telnyx sets it apart, as the bidirectional codec."""


class TelnyxCodec(CarrierCodec[TelnyxOptions]):
    options_model = TelnyxOptions
    typical_message = {"event": "media", "media": {"payload": ...}}
    stream_key = "stream_id"
    sequence_key = "sequence_number"

    def __init__(self, call: CallSetup, options: TelnyxOptions) -> None:
        super().__init__(call, options)
        self._reader.expect(WireFormat(options.output_encoding, 8_000))

    def opening(self) -> list[Message]:
        encoding = "PCMU" if self.options.encoding == "mulaw" else "PCMA"
        start = {
            **self._call_ids(),
            "call_session_id": uuid_id("call", self.call.call_id),
            "from": self.options.from_number,
            "to": self.options.to_number,
            "custom_parameters": dict(self.call.parameters),
            "media_format": {"encoding": encoding, "sample_rate": 8000, "channels": 1},
        }
        return [to_json({"event": "connected", "version": "1.0.0"}), self._event("start", start=start)]

    def _call_ids(self) -> Json:
        return {"user_id": uuid_id("user"), "call_control_id": "v3:" + hex_id("call", self.call.call_id)}

    def _dtmf(self, digit: str) -> str:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        return self._event("dtmf", occurred_at=now, dtmf={"digit": digit})
