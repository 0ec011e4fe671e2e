"""Vonage Voice API websockets: binary PCM16, with JSON events beside it."""

import json

from haize_voice.model.frame import Cleared, Dtmf, Frame, Mark
from haize_voice.transports.codec import Message, UnknownMessageError
from haize_voice.transports.messages import parse_object, require, to_json
from haize_voice.transports.protocols.audio_codec import AudioCodec, SampleRateOptions
from haize_voice.transports.protocols.carrier import KEY_PRESS_MS


class VonageCodec(AudioCodec[SampleRateOptions]):
    options_model = SampleRateOptions
    is_carrier = True
    carries_dtmf = True

    def opening(self) -> list[Message]:
        content_type = f"audio/l16;rate={self.options.sample_rate}"
        return [to_json({**self.call.parameters, "event": "websocket:connected", "content-type": content_type})]

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Dtmf(digit):
                return [to_json({"event": "websocket:dtmf", "digit": digit, "duration": KEY_PRESS_MS})]
            case Mark(payload):
                return [to_json({"event": "websocket:notify", "payload": json.loads(payload)})]
            case Cleared():
                return [to_json({"event": "websocket:cleared"})]
        return super().encode(frame)

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, bytes):
            return self._reader.read(message)
        command = parse_object(message)
        match command.get("action"):
            case "notify":
                # The agent gets its payload back whole, so that is the mark's name.
                return [Mark(to_json(require(command, "payload", dict)))]
            case "clear":
                return self._clear()
        raise UnknownMessageError("the agent sent a JSON message whose `action` is neither clear nor notify")
