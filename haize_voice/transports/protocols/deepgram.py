"""Deepgram's Voice Agent API. Our audio never pauses for long, so it needs no KeepAlive."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from haize_voice.model.frame import Frame, Tool
from haize_voice.transports.codec import JsonObject, Message, SampleRateHz, UnknownMessageError, parse_if_text
from haize_voice.transports.messages import Json, require_of_tool, text_frames, to_json, tool_frame
from haize_voice.transports.protocols.hosted import HostedCodec, ToolOptions, service_fault, with_parameters


def _object_or_id(written: Any) -> Any:
    return parse_if_text(written) if str(written).lstrip().startswith("{") else written


class DeepgramOptions(ToolOptions):
    agent: Annotated[dict[str, Any] | str, BeforeValidator(_object_or_id)] = {}
    """The agent itself, as in `Settings`: its greeting, listen, think and speak, or the id of a stored one."""
    settings: JsonObject = {}
    """More keys for `Settings`, such as `mip_opt_out` and `tags`."""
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
                own = with_parameters({**self.options.settings, "agent": self.options.agent}, self.call)
                self.replies.append(to_json({**own, "type": "Settings", "audio": audio}))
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
