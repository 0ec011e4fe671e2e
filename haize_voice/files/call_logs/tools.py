"""A log's tool calls. Problems are raised as ValueError."""

from decimal import Decimal
from typing import Any

from haize_voice.files.call_logs.json_records import parse_json
from haize_voice.files.call_logs.keys import (
    TOOL_KEYS,
    with_plain_keys,
)
from haize_voice.files.call_logs.values import as_list, known_keys


def refuse_unread_tools(value: Any, read: set[str], path: str = "") -> None:
    """A tool call in a place that we do not know would let the rules about tools pass unchecked."""
    if isinstance(value, list):
        for item in value:
            refuse_unread_tools(item, read, path)
    elif isinstance(value, dict):
        given = with_plain_keys(value)
        name = next((given[key] for key in (*TOOL_KEYS["name"], "function") if isinstance(given.get(key), str)), None)
        has_arguments = any(key in given for key in TOOL_KEYS["arguments"] if key != "parameters")
        if name and has_arguments:
            if name in read:
                return
            raise ValueError(f"cannot place the call of {name[:60]!r} under {path!r}; move it to `tool_calls`")
        for key, item in value.items():
            refuse_unread_tools(item, read, f"{path}.{key}".lstrip("."))


def read_tools(written: Any) -> list[dict[str, Any]]:
    value = parse_json(written) if isinstance(written, str) else written
    return [read_tool(tool) for tool in ([value] if isinstance(value, dict) else as_list(value, "tool_calls"))]


def read_tool(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise ValueError("a tool call is an object with `name` and `arguments`")
    # The input of one of OpenAI's custom tools is free text.
    if custom := item if item.get("type") == "custom_tool_call" else with_plain_keys(item.get("custom")):
        return {"name": custom.get("name"), "arguments": {"input": _as_on_the_wire(custom.get("input"))}}
    tool = known_keys(item, TOOL_KEYS)
    if isinstance(function := tool.pop("function", None), dict):
        tool |= known_keys(function, TOOL_KEYS)
    elif function:
        tool.setdefault("name", function)
    arguments = tool.get("arguments") or {}
    return tool | {"arguments": _as_on_the_wire(parse_json(arguments) if isinstance(arguments, str) else arguments)}


def _as_on_the_wire(value: Any) -> Any:
    """A live agent's arguments hold floats. A number that a float would change is kept as text."""
    if isinstance(value, dict):
        return {key: _as_on_the_wire(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_on_the_wire(item) for item in value]
    if isinstance(value, Decimal):
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    return value
