"""OpenAI Realtime. Some compatible servers still have the beta's session and event names."""

from collections import deque
from typing import Any

from haize_voice.model.audio import SAMPLE_RATE_HZ
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, Frame, Sound
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, JsonObject, Message
from haize_voice.transports.messages import (
    Json,
    require_base64,
    require_of_tool,
    text_frames,
    to_base64,
    to_json,
    tool_frame,
)
from haize_voice.transports.protocols.hosted import HostedCodec, ToolOptions, service_fault, with_parameters
from haize_voice.transports.wire_audio import Encoding, WireFormat

_FORMATS: dict[Encoding, Json] = {
    "pcm16": {"type": "audio/pcm", "rate": 24_000},
    "mulaw": {"type": "audio/pcmu"},
    "alaw": {"type": "audio/pcma"},
}
_BETA_FORMATS: dict[Encoding, str] = {"pcm16": "pcm16", "mulaw": "g711_ulaw", "alaw": "g711_alaw"}


class OpenAiRealtimeOptions(ToolOptions):
    session: JsonObject = {}
    """The agent itself: instructions, tools, voice and turn detection, as in `session.update`."""
    encoding: Encoding = "pcm16"


class OpenAiRealtimeCodec(HostedCodec[OpenAiRealtimeOptions]):
    options_model = OpenAiRealtimeOptions
    awaiting: str | None = "session.created"
    typical_message = {"type": awaiting}

    def __init__(self, call: CallSetup, options: OpenAiRealtimeOptions) -> None:
        super().__init__(call, options)
        self._samples_by_item: dict[str, int] = {}
        # More audio may arrive between a Clear and its Cleared, so each Clear sets aside the items that it cut.
        self._clears: deque[dict[str, int]] = deque()
        self._cut_items: set[str] = set()
        self._tool_call_ids: set[str] = set()
        self._running_mcp_calls: set[str] = set()
        self._is_responding = self._owes_response = False
        self._is_interruptible = True

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Sound(audio):
                return [to_json({"type": "input_audio_buffer.append", "audio": to_base64(self._writer.write(audio))})]
            case Cleared(dropped_samples) if self._clears:
                return _truncations(self._clears.popleft(), dropped_samples)
        return []

    def _wire_format(self) -> WireFormat:
        return WireFormat(self.options.encoding, 24_000 if self.options.encoding == "pcm16" else 8_000)

    def _read(self, kind: str, event: Json) -> list[Frame]:
        match kind:
            case "response.output_audio.delta" | "response.audio.delta":
                return self._read_audio(event)
            case "input_audio_buffer.speech_started" if self._is_interruptible:
                return self._interrupt()
            case "response.output_audio_transcript.done" | "response.audio_transcript.done":
                return text_frames(True, event.get("transcript"))
            case "conversation.item.input_audio_transcription.completed":
                return text_frames(False, event.get("transcript"))
            case "response.function_call_arguments.done" if "name" in event:
                return self._answer_tool_call(event)
            case "response.output_item.done" if _is_whole_tool_call(event.get("item")):
                return self._answer_tool_call(event["item"])
            case "response.output_item.added" if find(event, "item.type") == "mcp_call":
                self._running_mcp_calls.add(str(find(event, "item.id")))
            case "response.output_item.done" | "conversation.item.done":
                return self._read_mcp_item(event.get("item"))
            case "response.created":
                self._is_responding = True
            case "response.mcp_call.completed" | "response.mcp_call.failed":
                self._finish_mcp_call(str(event.get("item_id")))
            case "response.done":
                self._finish_response(event.get("response"))
            case "session.created" if self.awaiting == "session.created":
                self._reply("session.update", session=self._session(event.get("session")))
                self.awaiting = "session.updated"
            case "session.updated" if self.awaiting == "session.updated":
                self._begin(event.get("session"))
            case "error":
                self._read_error(event.get("error"))
        return []

    def _session(self, created: Any) -> Json:
        own, encoding = with_parameters(self.options.session, self.call), self.options.encoding
        if find(created, "type") is None and (find(created, "modalities") or find(created, "input_audio_format")):
            return {**own, **dict.fromkeys(("input_audio_format", "output_audio_format"), _BETA_FORMATS[encoding])}
        audio_format = {"format": _FORMATS[encoding]}
        voice = {"audio": {"output": {"voice": own.pop("voice")}}} if "voice" in own else {}
        session = _merged({"type": "realtime", **voice}, own)
        return _merged(session, {"audio": {"input": audio_format, "output": audio_format}})

    def _begin(self, session: Any) -> None:
        self.awaiting = None
        detection = find(session, "audio.input.turn_detection") or find(session, "turn_detection")
        self._is_interruptible = find(detection, "interrupt_response") is not False
        if self.call.opens == "agent":
            self._reply("response.create")

    def _read_audio(self, event: Json) -> list[Frame]:
        item, audio = str(event.get("item_id") or ""), require_base64(event, "delta")
        if item in self._cut_items:
            return []
        if item not in self._samples_by_item:
            self._reader.reset()
        frames = self._reader.read(audio)
        samples = sum(len(frame.audio) for frame in frames if isinstance(frame, Sound))
        self._samples_by_item[item] = self._samples_by_item.get(item, 0) + samples
        return frames

    def _interrupt(self) -> list[Frame]:
        self._clears.append(self._samples_by_item)
        self._cut_items.update(filter(None, self._samples_by_item))
        self._samples_by_item = {}
        return [Clear()]

    def _answer_tool_call(self, tool_call: Json) -> list[Frame]:
        name, call_id = require_of_tool(tool_call, "name", str), require_of_tool(tool_call, "call_id", str)
        if call_id in self._tool_call_ids:
            return []
        self._tool_call_ids.add(call_id)
        item = {"type": "function_call_output", "call_id": call_id, "output": self.options.tool_result(name, self.call)}
        self._reply("conversation.item.create", item=item)
        self._owes_response = True
        self._respond_if_owed()
        return [self.options.answered(tool_frame(name, tool_call.get("arguments")))]

    def _read_mcp_item(self, item: Any) -> list[Frame]:
        """The server runs these tools itself, but the model goes on only when its client asks."""
        kind, item_id = find(item, "type"), str(find(item, "id"))
        if kind == "mcp_approval_request":
            name = find(item, "name")
            raise AgentError(f"the MCP tool {name} awaits approval, which we never give; set its require_approval")
        if kind != "mcp_call":
            return []
        if item.get("output") is not None or item.get("error") is not None:
            self._finish_mcp_call(item_id)
        if item_id in self._tool_call_ids:
            return []
        self._tool_call_ids.add(item_id)
        return [tool_frame(require_of_tool(item, "name", str), item.get("arguments"))]

    def _finish_mcp_call(self, item_id: str) -> None:
        if item_id in self._running_mcp_calls:
            self._running_mcp_calls.remove(item_id)
            self._owes_response = True
            self._respond_if_owed()

    def _respond_if_owed(self) -> None:
        """The server refuses a new response while one is under way."""
        if self._owes_response and not (self._is_responding or self._running_mcp_calls):
            self._owes_response = False
            self._reply("response.create")

    def _finish_response(self, response: Any) -> None:
        status = find(response, "status")
        if status == "failed":
            error = find(response, "status_details.error")
            raise service_fault(find(error, "code"), find(error, "message"))
        # After a barge-in, the server starts the next response by itself.
        self._is_responding, self._owes_response = False, self._owes_response and status != "cancelled"
        self._respond_if_owed()

    def _read_error(self, error: Any) -> None:
        fault = service_fault(find(error, "code"), find(error, "message"))
        if self.awaiting or fault.kind != "protocol" or find(error, "code") == "session_expired":
            raise fault
        self.warn(str(fault))


def _is_whole_tool_call(item: Any) -> bool:
    return bool(find(item, "type") == "function_call" and find(item, "status") != "incomplete")


def _truncations(samples_by_item: dict[str, int], dropped_samples: int) -> list[Message]:
    """Tell the model how much of each item was heard. What was dropped is the end of the queue."""
    messages: list[Message] = []
    for item, samples in reversed(samples_by_item.items()):
        if dropped_samples > 0 and item:
            played_ms = max(0, samples - dropped_samples) * 1000 // SAMPLE_RATE_HZ
            cut = {"item_id": item, "content_index": 0, "audio_end_ms": played_ms}
            messages.insert(0, to_json({"type": "conversation.item.truncate", **cut}))
        dropped_samples -= samples
    return messages


def _merged(base: Json, changes: Json) -> Json:
    merged = dict(base)
    for key, change in changes.items():
        both_objects = isinstance(change, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], change) if both_objects else change
    return merged
