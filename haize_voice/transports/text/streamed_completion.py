"""A chat completion that came as server-sent events, which a voice platform's custom LLM always sends."""

import re
from typing import Any

from haize_voice.model.errors import AgentError
from haize_voice.model.paths import find
from haize_voice.transports.messages import Json, parse_json


def is_event_stream(body: str) -> bool:
    return bool(re.match(r"\s*(?:data|event|id|retry|):", body))


def joined_completion(body: str) -> Any:
    """As it would have come whole. An error among the events is given in its place."""
    texts: list[str] = []
    tool_calls: list[Json] = []
    by_index: dict[str, Json] = {}
    has_choice = False
    for data in re.findall(r"^data:(.*)", body.replace("\r", "\n"), re.MULTILINE):
        chunk = None if data.strip() in ("", "[DONE]") else parse_json(data)
        if find(chunk, "error"):
            return chunk
        has_choice |= find(chunk, "choices.0") is not None
        delta = find(chunk, "choices.0.delta") or find(chunk, "choices.0.message")
        texts += [text for key in ("content", "refusal") if isinstance(text := find(delta, key), str)]
        pieces = find(delta, "tool_calls") or []
        if not isinstance(pieces, list):
            raise AgentError("the tool calls are not a list")
        for piece in pieces:
            index, call_id = str(find(piece, "index")), find(piece, "id")
            # Some servers give every call the same index, or none.
            if index not in by_index or (call_id and call_id != by_index[index]["id"]):
                by_index[index] = {"id": call_id, "type": "function", "function": {"name": None, "arguments": ""}}
                tool_calls.append(by_index[index])
            _extend(by_index[index]["function"], find(piece, "function"))
    return {"choices": [{"message": {"content": "".join(texts), "tool_calls": tool_calls}}] if has_choice else []}


def _extend(function: Json, piece: Any) -> None:
    function["name"] = function["name"] or find(piece, "name")
    arguments = find(piece, "arguments")
    if isinstance(arguments, str) and isinstance(function["arguments"], str):
        function["arguments"] += arguments
    elif arguments:
        function["arguments"] = arguments
