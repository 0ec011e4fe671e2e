"""Deepgram's Voice Agent API. Our audio never pauses for long, so it needs no KeepAlive."""

from typing import Any

from haize_voice.model.frame import Frame, Tool
from haize_voice.transports.codec import JsonObject, Message, SampleRateHz, UnknownMessageError
from haize_voice.transports.messages import Json, require_of_tool, text_frames, tool_frame
from haize_voice.transports.protocols.hosted import HostedCodec, ToolOptions, service_fault, with_parameters


class DeepgramOptions(ToolOptions):
    agent: JsonObject = {}
    """The agent itself: greeting, listen, think and speak, as in `Settings`."""
    sample_rate: SampleRateHz = 16_000


class DeepgramCodec(HostedCodec[DeepgramOptions]):
    options_model = DeepgramOptions
    awaiting: str | None = "Welcome"
    typical_message = {"type": awaiting}

    def decode(self, message: Message) -> list[Frame]:
        if not isinstance(message, bytes):
            return super().decode(message)
        if self.awaiting == "Welcome":
            raise UnknownMessageError("the agent sent audio before `Welcome`")
        return self._reader.read(message)

    def _read(self, kind: str, event: Json) -> list[Frame]:
        match kind:
            case "Welcome" if self.awaiting == "Welcome":
                wire = {"encoding": "linear16", "sample_rate": self.options.sample_rate}
                audio = {"input": wire, "output": {**wire, "container": "none"}}
                self._reply("Settings", audio=audio, agent=with_parameters(self.options.agent, self.call))
                self.awaiting = "SettingsApplied"
            case "SettingsApplied":
                self.awaiting = None
            case "UserStartedSpeaking":
                return self._clear()
            case "ConversationText":
                return text_frames(event.get("role") != "user", event.get("content"))
            case "FunctionCallRequest":
                return [self._answer(function) for function in require_of_tool(event, "functions", list)]
            case "Warning":
                self.warn(f"the agent's service warned: {event.get('description')}")
            case "Error":
                raise service_fault(event.get("code"), event.get("description"))
        return []

    def _answer(self, function: Any) -> Tool:
        name = require_of_tool(function, "name", str)
        tool = tool_frame(name, function.get("arguments"))
        if not function.get("client_side", True):
            return tool
        result = self.options.tool_result(name, self.call)
        self._reply("FunctionCallResponse", id=function.get("id"), name=name, content=result)
        return self.options.answered(tool)
