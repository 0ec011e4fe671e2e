"""Vapi's websocket transport: a request creates the call, and its answer names the socket."""

from typing import Any, Literal, Self

from pydantic import model_validator

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, HangUp, Transfer
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, JsonObject, Message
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
from haize_voice.transports.protocols.hosted import service_fault
from haize_voice.transports.wire_audio import WireFormat

_EVENTS = ("transcript", "tool-calls", "transfer-update", "status-update", "user-interrupted")
_SPARE_DURATION_S = 15


class VapiOptions(SampleRateOptions):
    assistant_id: str | None = None
    squad_id: str | None = None
    assistant: JsonObject = {}
    """One that is not stored at Vapi."""
    overrides: JsonObject = {}
    """Sent as `assistantOverrides`."""
    encoding: Literal["pcm16", "mulaw"] = "pcm16"
    stream_host: str | None = None
    """A host, besides the API's own, on which the call's socket may be."""
    shows_tools: bool = False
    """Each of the assistant's tools is reported in a `tool-calls` event."""

    @model_validator(mode="after")
    def _names_one_agent(self) -> Self:
        if sum(map(bool, (self.assistant_id, self.squad_id, self.assistant))) != 1:
            raise ValueError("give one of assistant_id, squad_id and assistant")
        for key, kind in (("clientMessages", list), ("variableValues", dict)):
            if not isinstance(self.overrides.get(key, kind()), kind):
                raise ValueError(f"{key} in overrides must be {'a list' if kind is list else 'an object'}")
        return self


class VapiCodec(AudioCodec[VapiOptions]):
    options_model = VapiOptions
    shows_transfers = True

    def __init__(self, call: CallSetup, options: VapiOptions) -> None:
        super().__init__(call, options)
        self.shows_tools = options.shows_tools
        self._tool_call_ids: set[str] = set()

    def call_request(self, call_length_ms: int) -> Json:
        options, wire = self.options, self._wire_format()
        asked_for = options.overrides.get("clientMessages", ())
        overrides = {
            # Vapi charges by the minute, so a call that we fail to end has to end itself.
            "maxDurationSeconds": call_length_ms // 1000 + _SPARE_DURATION_S,
            **options.overrides,
            "clientMessages": [*_EVENTS, *(one for one in asked_for if one not in _EVENTS)],
            "variableValues": {**options.overrides.get("variableValues", {}), **self.call.parameters},
        }
        agent = {"assistantId": options.assistant_id, "squadId": options.squad_id, "assistant": options.assistant}
        encoding = "pcm_s16le" if wire.encoding == "pcm16" else "mulaw"
        audio_format = {"format": encoding, "container": "raw", "sampleRate": wire.rate_hz}
        return {
            **{key: value for key, value in agent.items() if value},
            "squadOverrides" if options.squad_id else "assistantOverrides": overrides,
            "transport": {"provider": "vapi.websocket", "audioFormat": audio_format},
        }

    def encode(self, frame: Frame) -> list[Message]:
        return [to_json({"type": "end-call"})] if isinstance(frame, HangUp) else super().encode(frame)

    def decode(self, message: Message) -> list[Frame]:
        if isinstance(message, bytes):
            return self._reader.read(message)
        event = parse_object(message)
        match require(event, "type", str).partition("[")[0]:
            case "transcript" if event.get("transcriptType") == "final":
                return text_frames(event.get("role") != "user", event.get("transcript"))
            case "user-interrupted":
                return self._clear()
            case "tool-calls":
                return [tool for one in require_of_tool(event, "toolCallList", list) for tool in self._tool(one)]
            case "transfer-update":
                return _transfer(event.get("destination"))
            case "status-update" if event.get("status") == "forwarding":
                return _transfer(event.get("destination")) or [Transfer()]
            case "status-update" if event.get("status") == "ended":
                return [_ending(str(event.get("endedReason") or ""))]
            case "hangup":
                return [HangUp()]
        return []

    def _wire_format(self) -> WireFormat:
        return WireFormat("mulaw", 8_000) if self.options.encoding == "mulaw" else super()._wire_format()

    def _tool(self, tool_call: Any) -> list[Frame]:
        function = find(tool_call, "function") or tool_call
        name, call_id = require_of_tool(function, "name", str), find(tool_call, "id")
        if isinstance(call_id, str):
            if call_id in self._tool_call_ids:
                return []
            self._tool_call_ids.add(call_id)
        return [tool_frame(name, function.get("arguments", function.get("parameters")))]


def _transfer(destination: Any) -> list[Frame]:
    """A move to another assistant of the squad stays on this call."""
    target = find(destination, "number") or find(destination, "sipUri")
    return [Transfer(str(target))] if target else []


def _ending(reason: str) -> Frame:
    if "forwarded" in reason or "executed-transfer" in reason:
        return Transfer()
    if reason.startswith(("assistant-ended", "assistant-said", "customer-ended", "silence", "voicemail")) or not reason:
        return HangUp()
    fault = service_fault(reason, None)
    is_crash = fault.kind == "protocol" and ("pipeline-error" in reason or "in-progress.error" in reason)
    raise AgentError(str(fault), "dropped") if is_crash else fault
