"""Reading and writing JSON messages, when what arrives may be anything."""

import base64
import json
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, Text, Tool
from haize_voice.model.paths import find
from haize_voice.transports.codec import MalformedMessageError, Message

T = TypeVar("T")
Json = dict[str, Any]

_KIND_NAMES = {str: "text", int: "a whole number", dict: "an object", list: "a list"}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_ENCODER, _DECODER = json.JSONEncoder(separators=(",", ":")), json.JSONDecoder(parse_constant=lambda _: None)


def to_json(message: Mapping[str, Any]) -> str:
    return _ENCODER.encode(message)


def to_base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")


def parse_json(text: str) -> Any:
    """Parse into values that can be stored again: no NaN, and no half of a surrogate pair."""
    try:
        value = _DECODER.decode(text)
        if _SURROGATE_ESCAPE.search(text):
            value = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        raise MalformedMessageError(f"the agent sent text that is not JSON: {text}") from None
    return value


def parse_object(message: Message) -> Json:
    if isinstance(message, bytes):
        raise MalformedMessageError("the agent sent a binary message, where this protocol has only JSON text")
    value = parse_json(message)
    if not isinstance(value, dict):
        raise MalformedMessageError(f"the agent sent JSON that is not an object: {message}")
    return value


def require(message: Any, path: str, kind: type[T]) -> T:
    value = find(message, path)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise MalformedMessageError(f"the agent sent a message whose `{path}` is missing or not {_KIND_NAMES[kind]}")
    return value


def require_of_tool(tool_call: Any, path: str, kind: type[T]) -> T:
    """A tool call is never skipped as other bad messages are, since a rule would then pass without having seen it."""
    try:
        return require(tool_call, path, kind)
    except MalformedMessageError:
        raise AgentError(f"the agent sent a tool call whose `{path}` is missing or not {_KIND_NAMES[kind]}") from None


def require_base64(message: Json, path: str) -> bytes:
    text = require(message, path, str)
    try:
        return base64.b64decode(text.replace("\n", "").replace("\r", ""), validate=True)
    except ValueError:
        raise MalformedMessageError(f"the agent sent a message whose `{path}` is not base64") from None


def text_frames(is_agent: bool, text: Any) -> list[Frame]:
    if not isinstance(text, str) or not text.strip():
        return []
    return [Text("agent" if is_agent else "caller", text)]


def tool_frame(name: str, arguments: Any) -> Tool:
    """Arguments come as an object, or as a model's JSON text. If that is broken, the call still counts."""
    if isinstance(arguments, str):
        try:
            arguments = parse_json(arguments or "{}")
        except MalformedMessageError:
            return Tool(name, {"unparsed": arguments})
    if arguments is None:
        return Tool(name)
    return Tool(name, arguments if isinstance(arguments, dict) else {"unparsed": arguments})


def map_strings(value: Any, change: Callable[[str], Any]) -> Any:
    """Change each string within a JSON value, but not the keys."""
    if isinstance(value, dict):
        return {key: map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def fill_template(template: Any, values: Mapping[str, Any]) -> Any:
    """Fill `{name}` in the strings of a JSON value, in one pass. Braces around any other name stay.

    A string that is one placeholder and nothing else takes the value itself, which may be a list.
    """

    def as_text(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return value if isinstance(value, str) else json.dumps(value)

    def fill(text: str) -> Any:
        whole = _PLACEHOLDER.fullmatch(text)
        return values.get(whole[1], text) if whole else _PLACEHOLDER.sub(as_text, text)

    return map_strings(template, fill)
