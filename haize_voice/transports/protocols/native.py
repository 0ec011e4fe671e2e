"""haize-voice's own protocol, version 1, as docs/native-protocol.md describes it."""

from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Dtmf, Frame, HangUp, Mark, Sound, Tick
from haize_voice.transports.codec import CallSetup, Codec, Message, Options, SampleRateHz, UnknownMessageError
from haize_voice.transports.messages import (
    Json,
    parse_object,
    require,
    require_of_tool,
    text_frames,
    to_json,
    tool_frame,
)
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat

VERSION = 1


class NativeOptions(Options):
    sample_rate: SampleRateHz = SAMPLE_RATE_HZ


class NativeCodec(Codec[NativeOptions]):
    options_model = NativeOptions
    carries_dtmf = True
    awaiting: str | None = "ready"

    def __init__(self, call: CallSetup, options: NativeOptions) -> None:
        super().__init__(call, options)
        wire = WireFormat("pcm16", options.sample_rate)
        self._writer, self._reader = AudioWriter(wire), AudioReader(wire)
        self._clocks = ["lockstep", "realtime"] if call.offers_lockstep else ["realtime"]

    def opening(self) -> list[Message]:
        start = {
            "type": "start",
            "version": VERSION,
            "call_id": self.call.call_id,
            "sample_rate": self.options.sample_rate,
            "clocks": self._clocks,
            "opens": self.call.opens,
            "parameters": dict(self.call.parameters),
        }
        return [to_json(start)]

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Sound(audio):
                return [self._writer.write(audio)]
            case Dtmf(digit):
                return [to_json({"type": "dtmf", "digit": digit})]
            case Mark(name):
                return [to_json({"type": "mark", "name": name})]
            case Tick(elapsed_ms):
                return [to_json({"type": "tick", "elapsed_ms": elapsed_ms})]
            case HangUp():
                return [to_json({"type": "hang_up"})]
        return []

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, bytes):
            if self.awaiting:
                raise UnknownMessageError("the agent sent audio before `ready`")
            return self._reader.read(message)
        event = parse_object(message)
        match require(event, "type", str):
            case "ready":
                self._accept(event)
            case "error":
                raise AgentError(f"the agent reported an error: {event.get('message', 'no reason given')}")
            case kind if self.awaiting:
                raise UnknownMessageError(f"the agent sent a message before `ready`: {kind}")
            case "clear":
                self._reader.reset()
                return [Clear()]
            case "mark":
                return [Mark(require(event, "name", str))]
            case "text":
                return text_frames(event.get("speaker") != "caller", require(event, "text", str))
            case "tool":
                return [tool_frame(require_of_tool(event, "name", str), event.get("arguments"))]
            case "ack":
                return [Tick(require(event, "elapsed_ms", int))]
            case "hang_up":
                return [HangUp()]
        return []

    def _accept(self, ready: Json) -> None:
        if not self.awaiting:
            return
        version, clock = ready.get("version", VERSION), ready.get("clock", "realtime")
        if version != VERSION:
            raise AgentError(f"haize-voice speaks version {VERSION} of the native protocol; the agent speaks {version}")
        if clock not in self._clocks:
            raise AgentError(f"the agent must choose a clock from {' or '.join(self._clocks)}, but chose {clock}")
        self.clock, self.shows_tools, self.awaiting = clock, ready.get("tools") is True, None
