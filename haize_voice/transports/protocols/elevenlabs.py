"""ElevenLabs Agents."""

import re
from typing import Any

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, HangUp, Sound, Transfer
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, JsonObject, Message
from haize_voice.transports.messages import (
    Json,
    require,
    require_base64,
    require_of_tool,
    text_frames,
    to_base64,
    to_json,
    tool_frame,
)
from haize_voice.transports.protocols.hosted import HostedCodec, ToolOptions, service_fault, with_parameters
from haize_voice.transports.wire_audio import TELEPHONE, AudioReader, AudioWriter, WireFormat


class ElevenLabsOptions(ToolOptions):
    overrides: JsonObject = {}
    """Sent as `conversation_config_override`."""
    shows_tools: bool = False
    """All the agent's tools are client tools. Server tools do not show their arguments on the socket."""


class ElevenLabsCodec(HostedCodec[ElevenLabsOptions]):
    options_model = ElevenLabsOptions
    shows_transfers = True
    awaiting: str | None = "conversation_initiation_metadata"
    typical_message = {"type": awaiting}
    failure_codes = frozenset({1002, 1011})

    def __init__(self, call: CallSetup, options: ElevenLabsOptions) -> None:
        super().__init__(call, options)
        self.shows_tools = options.shows_tools
        self._interrupted_event_id = -1

    def opening(self) -> list[Message]:
        initiation = {
            "type": "conversation_initiation_client_data",
            "conversation_config_override": with_parameters(self.options.overrides, self.call),
            "dynamic_variables": dict(self.call.parameters),
        }
        return [to_json(initiation)]

    def encode(self, frame: Frame) -> list[Message]:
        if not isinstance(frame, Sound):
            return []
        return [to_json({"user_audio_chunk": to_base64(self._writer.write(frame.audio))})]

    def _read(self, kind: str, event: Json) -> list[Frame]:
        match kind:
            # The next reply may share the interruption's id. The vendor's JS client plays it, and its Python one not.
            case "audio" if _event_id(event, "audio_event") >= self._interrupted_event_id:
                return self._reader.read(require_base64(event, "audio_event.audio_base_64"))
            case "interruption":
                self._interrupted_event_id = _event_id(event, "interruption_event")
                return self._clear()
            case "agent_response":
                return text_frames(True, find(event, "agent_response_event.agent_response"))
            case "user_transcript":
                return text_frames(False, find(event, "user_transcription_event.user_transcript"))
            case "client_tool_call":
                return self._answer_tool_call(require_of_tool(event, "client_tool_call", dict))
            case "ping":
                self._reply("pong", event_id=_event_id(event, "ping_event"))
            case "conversation_initiation_metadata":
                self._begin(event.get("conversation_initiation_metadata_event"))
            case "agent_tool_response":
                return self._read_own_tool(event.get("agent_tool_response"))
            case "error" | "client_error":
                raise self._fault(event.get("error_event") or event)
        return []

    def _fault(self, error: Any) -> AgentError:
        name, code = find(error, "error_type") or find(error, "error_name"), find(error, "code")
        fault = service_fault(name or code, find(error, "message") or find(error, "reason"))
        is_crash = isinstance(code, int) and code in self.failure_codes and not self.awaiting
        if is_crash and fault.kind == "protocol" and name != "max_duration_exceeded":
            return AgentError(str(fault), "dropped")
        return fault

    def _read_own_tool(self, tool: Any) -> list[Frame]:
        """One that the service ran. Only its name shows."""
        name, kind = find(tool, "tool_name"), find(tool, "tool_type")
        if kind in ("webhook", "mcp") and self.shows_tools:
            self.shows_tools = False
            self.warn(f"the agent ran the server tool {name}, whose arguments do not show; unset `shows_tools`")
        if find(tool, "is_error"):
            return []
        return [HangUp()] if name == "end_call" else [Transfer()] if name == "transfer_to_number" else []

    def _begin(self, metadata: Any) -> None:
        self._writer = AudioWriter(_named_format(find(metadata, "user_input_audio_format")))
        self._reader = AudioReader(_named_format(find(metadata, "agent_output_audio_format")))
        self.awaiting = None

    def _answer_tool_call(self, tool_call: Json) -> list[Frame]:
        name = require_of_tool(tool_call, "tool_name", str)
        tool = tool_frame(name, tool_call.get("parameters"))
        if tool_call.get("expects_response") is False:
            return [tool]
        call_id, result = require_of_tool(tool_call, "tool_call_id", str), self.options.tool_result(name, self.call)
        self._reply("client_tool_result", tool_call_id=call_id, result=result, is_error=False)
        return [self.options.answered(tool)]


def _event_id(event: Json, body_key: str) -> int:
    """A number, though the vendor's client also takes it as text."""
    path = f"{body_key}.event_id"
    written = find(event, path)
    if isinstance(written, str) and re.fullmatch(r"[0-9]{1,18}", written):
        return int(written)
    return require(event, path, int)


def _named_format(name: Any) -> WireFormat:
    if name is None:
        return ElevenLabsCodec.default_format
    if name == "ulaw_8000":
        return TELEPHONE
    if match := re.fullmatch(r"pcm_(8000|16000|22050|24000|32000|44100|48000)", str(name)):
        return WireFormat("pcm16", int(match[1]))
    raise AgentError(f"set the agent's audio format to PCM or ulaw_8000; haize-voice cannot use {name}")
