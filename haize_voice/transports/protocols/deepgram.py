"""Deepgram's Voice Agent API. Our audio never pauses for long, so it needs no KeepAlive."""

from typing import Any

from haize_voice.model.frame import Clear, Frame, Sound, Tool
from haize_voice.transports.codec import CallSetup, Codec, JsonObject, Message, SampleRateHz, UnknownMessageError
from haize_voice.transports.messages import parse_object, require, require_of_tool, text_frames, to_json, tool_frame
from haize_voice.transports.protocols.hosted import ToolOptions, service_fault, with_parameters
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat


class DeepgramOptions(ToolOptions):
    agent: JsonObject = {}
    """The agent itself: greeting, listen, think and speak, as in `Settings`."""
    sample_rate: SampleRateHz = 16_000


class DeepgramCodec(Codec[DeepgramOptions]):
    options_model = DeepgramOptions
    shows_tools = True
    awaiting: str | None = "Welcome"

    def __init__(self, call: CallSetup, options: DeepgramOptions) -> None:
        super().__init__(call, options)
        wire = WireFormat("pcm16", options.sample_rate)
        self._writer, self._reader = AudioWriter(wire), AudioReader(wire)

    def encode(self, frame: Frame) -> list[Message]:
        return [self._writer.write(frame.audio)] if isinstance(frame, Sound) else []

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, bytes):
            if self.awaiting == "Welcome":
                raise UnknownMessageError("the agent sent audio before `Welcome`")
            return self._reader.read(message)
        event = parse_object(message)
        match require(event, "type", str):
            case "Welcome" if self.awaiting == "Welcome":
                self.replies.append(self._settings())
                self.awaiting = "SettingsApplied"
            case "SettingsApplied":
                self.awaiting = None
            case "UserStartedSpeaking":
                self._reader.reset()
                return [Clear()]
            case "ConversationText":
                return text_frames(event.get("role") != "user", event.get("content"))
            case "FunctionCallRequest":
                return [self._answer(function) for function in require_of_tool(event, "functions", list)]
            case "Warning":
                self.warn(f"the agent's service warned: {event.get('description')}")
            case "Error":
                raise service_fault(event.get("code"), event.get("description"))
        return []

    def _settings(self) -> str:
        wire = {"encoding": "linear16", "sample_rate": self.options.sample_rate}
        audio = {"input": wire, "output": {**wire, "container": "none"}}
        return to_json({"type": "Settings", "audio": audio, "agent": with_parameters(self.options.agent, self.call)})

    def _answer(self, function: Any) -> Tool:
        name = require_of_tool(function, "name", str)
        tool = tool_frame(name, function.get("arguments"))
        if not function.get("client_side", True):
            return tool
        result = {"id": function.get("id"), "name": name, "content": self.options.tool_result(name, self.call)}
        self.replies.append(to_json({"type": "FunctionCallResponse", **result}))
        return self.options.answered(tool)
