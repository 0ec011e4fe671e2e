"""What hosted agents share: their client answers tool calls, and they report errors in words."""

import json
import re
from abc import abstractmethod
from dataclasses import replace
from typing import Any, TypeVar

from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.model.frame import Frame, Tool
from haize_voice.transports.codec import CallSetup, JsonObject, Message, Options
from haize_voice.transports.messages import Json, fill_template, parse_object, require, to_json
from haize_voice.transports.protocols.audio_codec import AudioCodec

_DEFAULT_RESULT = {"status": "ok"}
_KINDS: dict[FaultKind, str] = {
    "rate_limited": r"rate.?limit|too.many|concurren",
    "credentials": r"api.?key|unauthori[sz]ed|authenticat|quota",
}


class ToolOptions(Options):
    tool_results: JsonObject = {}
    """What each tool returns, by name."""

    def tool_result(self, name: str, call: CallSetup) -> str:
        result = with_parameters(self.tool_results.get(name, _DEFAULT_RESULT), call)
        return result if isinstance(result, str) else json.dumps(result)

    def answered(self, tool: Tool) -> Tool:
        """Mark a tool call whose result was ours, so that what follows from it convicts nobody."""
        return replace(tool, made_up_result=tool.name not in self.tool_results)


ToolOptionsT = TypeVar("ToolOptionsT", bound=ToolOptions)


class HostedCodec(AudioCodec[ToolOptionsT]):
    """Its events are JSON objects, each with a `type`."""

    shows_tools = True

    def decode(self, message: Message) -> list[Frame]:
        event = parse_object(message)
        return self._read(require(event, "type", str), event)

    def _reply(self, kind: str, **body: Any) -> None:
        self.replies.append(to_json({"type": kind, **body}))

    @abstractmethod
    def _read(self, kind: str, event: Json) -> list[Frame]: ...


def with_parameters(template: Any, call: CallSetup) -> Any:
    return fill_template(template, {"call_id": call.call_id, **call.parameters})


def service_fault(code: Any, description: Any) -> AgentError:
    said = ": ".join(str(part) for part in (code, description) if part) or "no reason given"
    kinds = [kind for kind, pattern in _KINDS.items() if re.search(pattern, said, re.IGNORECASE)]
    return AgentError(f"the agent's service reported an error: {said}", kinds[0] if kinds else "protocol")
