"""haize-voice's own protocol, version 1, as docs/native-protocol.md describes it."""

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, Frame, HangUp, Mark, Tick
from haize_voice.transports.codec import Message, UnknownMessageError
from haize_voice.transports.messages import (
    Json,
    parse_object,
    require,
    require_of_tool,
    text_frames,
    to_json,
    tool_frame,
)
from haize_voice.transports.protocols.audio_codec import AudioCodec, SampleRateOptions

VERSION = 1


class NativeCodec(AudioCodec[SampleRateOptions]):
    options_model = SampleRateOptions
    carries_dtmf = True
    awaiting: str | None = "ready"
    is_common = True
    typical_message = {"type": "ready", "version": ..., "clock": ...}

    @property
    def _clocks(self) -> list[str]:
        return ["lockstep", "realtime"] if self.call.offers_lockstep else ["realtime"]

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
            case Dtmf(digit):
                return [to_json({"type": "dtmf", "digit": digit})]
            case Mark(name):
                return [to_json({"type": "mark", "name": name})]
            case Tick(elapsed_ms):
                return [to_json({"type": "tick", "elapsed_ms": elapsed_ms})]
            case HangUp():
                return [to_json({"type": "hang_up"})]
        return super().encode(frame)

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, bytes):
            if self.awaiting:
                raise UnknownMessageError("the agent sent audio before `ready`")
            return self._reader.read(message)
        event = parse_object(message)
        match require(event, "type", str):
            case "ready" if self.awaiting:
                self._accept(event)
            case "error":
                raise AgentError(f"the agent reported an error: {event.get('message', 'no reason given')}")
            case kind if self.awaiting:
                raise UnknownMessageError(f"the agent sent a message before `ready`: {kind}")
            case "clear":
                return self._clear()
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
        version, clock = ready.get("version", VERSION), ready.get("clock", "realtime")
        if version != VERSION:
            raise AgentError(f"haize-voice speaks version {VERSION} of the native protocol; the agent speaks {version}")
        if clock not in self._clocks:
            raise AgentError(f"the agent must choose a clock from {' or '.join(self._clocks)}, but chose {clock}")
        self.clock, self.shows_tools, self.awaiting = clock, ready.get("tools") is True, None
