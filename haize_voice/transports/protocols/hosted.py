"""What hosted agents share: their client answers tool calls, and they report errors in words."""

import json
import re
from dataclasses import replace
from typing import Any

from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.model.frame import Tool
from haize_voice.transports.codec import CallSetup, JsonObject, Options
from haize_voice.transports.messages import fill_template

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


def with_parameters(template: Any, call: CallSetup) -> Any:
    return fill_template(template, {"call_id": call.call_id, **call.parameters})


def service_fault(code: Any, description: Any) -> AgentError:
    said = ": ".join(str(part) for part in (code, description) if part) or "no reason given"
    kinds = [kind for kind, pattern in _KINDS.items() if re.search(pattern, said, re.IGNORECASE)]
    return AgentError(f"the agent's service reported an error: {said}", kinds[0] if kinds else "protocol")
