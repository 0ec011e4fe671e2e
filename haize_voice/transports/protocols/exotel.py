"""Exotel's Voicebot applet."""

import numpy as np

from haize_voice.model.audio import silence, to_samples
from haize_voice.model.frame import Frame, Sound
from haize_voice.transports.codec import CallSetup, Message, SampleRateHz
from haize_voice.transports.messages import Json, require_base64, to_json
from haize_voice.transports.protocols.carrier import KEY_PRESS_MS, CarrierCodec, CarrierOptions, hex_id
from haize_voice.transports.wire_audio import WireFormat

_CHUNK_SAMPLES = to_samples(100)
_PLAYABLE_BYTES = range(3_200, 100_001, 320)


class ExotelOptions(CarrierOptions):
    sample_rate: SampleRateHz = 8_000


class ExotelCodec(CarrierCodec[ExotelOptions]):
    options_model = ExotelOptions
    default_format = WireFormat("pcm16", 8_000)
    typical_message = {"event": "media", "stream_sid": ...}
    stream_key = "stream_sid"
    sequence_key = "sequence_number"

    def __init__(self, call: CallSetup, options: ExotelOptions) -> None:
        super().__init__(call, options)
        self._unsent = silence(0)
        self._was_playable = True

    def encode(self, frame: Frame) -> list[Message]:
        if not isinstance(frame, Sound):
            return super().encode(frame)
        self._unsent = np.concatenate([self._unsent, frame.audio])
        if len(self._unsent) < _CHUNK_SAMPLES:
            return []
        chunk, self._unsent = self._unsent, silence(0)
        return super().encode(Sound(chunk))

    def _read_audio(self, event: Json) -> list[Frame]:
        size = len(require_base64(event, "media.payload"))
        # The last chunk of a reply is whatever was left.
        if size >= _PLAYABLE_BYTES.stop or not (size in _PLAYABLE_BYTES or self._was_playable):
            self.warn("Exotel leaves gaps unless each chunk of audio is 3.2 to 100 kB, in multiples of 320 bytes")
        self._was_playable = size in _PLAYABLE_BYTES
        return super()._read_audio(event)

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
