"""Vonage Voice API websockets: binary PCM16, with JSON events beside it."""

import json

from haize_voice.model.frame import Clear, Cleared, Dtmf, Frame, Mark, Sound
from haize_voice.transports.codec import CallSetup, Codec, Message, Options, SampleRateHz, UnknownMessageError
from haize_voice.transports.messages import parse_object, require, to_json
from haize_voice.transports.protocols.carrier import KEY_PRESS_MS
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat


class VonageOptions(Options):
    sample_rate: SampleRateHz = 16_000


class VonageCodec(Codec[VonageOptions]):
    options_model = VonageOptions
    carries_dtmf = True

    def __init__(self, call: CallSetup, options: VonageOptions) -> None:
        super().__init__(call, options)
        wire = WireFormat("pcm16", options.sample_rate)
        self._writer, self._reader = AudioWriter(wire), AudioReader(wire)

    def opening(self) -> list[Message]:
        content_type = f"audio/l16;rate={self.options.sample_rate}"
        return [to_json({**self.call.parameters, "event": "websocket:connected", "content-type": content_type})]

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Sound(audio):
                return [self._writer.write(audio)]
            case Dtmf(digit):
                return [to_json({"event": "websocket:dtmf", "digit": digit, "duration": KEY_PRESS_MS})]
            case Mark(payload):
                return [to_json({"event": "websocket:notify", "payload": json.loads(payload)})]
            case Cleared():
                return [to_json({"event": "websocket:cleared"})]
        return []

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, bytes):
            return self._reader.read(message)
        command = parse_object(message)
        match command.get("action"):
            case "notify":
                # The agent gets its payload back whole, so that is the mark's name.
                return [Mark(to_json(require(command, "payload", dict)))]
            case "clear":
                self._reader.reset()
                return [Clear()]
        raise UnknownMessageError("the agent sent a JSON message whose `action` is neither clear nor notify")
