"""Gemini's and Bedrock's messages, in which a part is known by its one key, and has no `type`."""

from typing import Any

from haize_voice.files.call_logs.keys import Record, with_plain_keys

_TYPE_BY_KEY = {
    "function_call": "tool_use",
    "tool_use": "tool_use",
    "function_response": "tool_result",
    "tool_result": "tool_result",
    "thought": "thinking",
    "reasoning_content": "thinking",
    "cache_point": "cache_breakpoint",
}


def is_gemini_message(record: Record) -> bool:
    return "role" in record and isinstance(record.get("parts"), list)


def with_typed_parts(message: Record) -> Record:
    """The message as Anthropic would write it."""
    if is_gemini_message(message) and not message.get("content"):
        role = "assistant" if message["role"] == "model" else message["role"]
        message = message | {"role": role, "content": message["parts"]}
    parts = message.get("content")
    return message | {"content": list(map(_typed, parts))} if isinstance(parts, list) else message


def _typed(part: Any) -> Any:
    given = with_plain_keys(part)
    key = next((key for key in _TYPE_BY_KEY if given.get(key)), None)
    return part if key is None or "type" in given else with_plain_keys(given[key]) | {"type": _TYPE_BY_KEY[key]}
