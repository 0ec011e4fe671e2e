"""Exotel's Voicebot applet."""

from haize_voice.transports.codec import Message, SampleRateHz
from haize_voice.transports.messages import Json, to_json
from haize_voice.transports.protocols.carrier import KEY_PRESS_MS, CarrierCodec, CarrierOptions, hex_id
from haize_voice.transports.wire_audio import WireFormat


class ExotelOptions(CarrierOptions):
    sample_rate: SampleRateHz = 8_000


class ExotelCodec(CarrierCodec[ExotelOptions]):
    options_model = ExotelOptions
    default_format = WireFormat("pcm16", 8_000)
    typical_message = {"event": "media", "stream_sid": ...}
    stream_key = "stream_sid"
    sequence_key = "sequence_number"

    def opening(self) -> list[Message]:
        start = {
            "stream_sid": self.stream_id,
            **self._call_ids(),
            "from": self.options.from_number,
            "to": self.options.to_number,
            "custom_parameters": dict(self.call.parameters),
            "media_format": {"encoding": "audio/x-raw", "sample_rate": str(self.options.sample_rate), "bit_rate": "16"},
        }
        return [to_json({"event": "connected"}), self._event("start", start=start)]

    def _call_ids(self) -> Json:
        return {"call_sid": hex_id("call", self.call.call_id), "account_sid": "haize-voice"}

    def _dtmf(self, digit: str) -> str:
        return self._event("dtmf", dtmf={"digit": digit, "duration": str(KEY_PRESS_MS)})

    def _stop(self) -> list[Message]:
        return [self._event("stop", stop={**self._call_ids(), "reason": "callended"})]
