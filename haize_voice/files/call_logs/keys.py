"""The keys that a call, a turn and a tool call may have, and safe ways to look into records of unknown shape."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

Record = dict[str, Any]

CALL_KEYS = {
    "id": ("id", "call_id", "conversation_id", "session_id"),
    "facts": ("facts",),
    "kinds": ("kinds",),
    "turns": ("turns", "transcript", "messages"),
    "tool_calls": ("tool_calls", "function_calls"),
    "violations": ("violations", "labels"),
}
TURN_LIST_KEYS = ("turns", "transcript_with_tool_calls", "transcript_object", "transcript", "messages", "sentences")
"""Ours and the platforms'. In a table or a database, each may hold its list as JSON text."""
TURN_KEYS = {
    "speaker": ("speaker", "role"),
    "text": ("text", "content", "message", "transcript"),
    "acts": ("acts", "act"),
    **{key: (key,) for key in ("amount", "start_ms", "end_ms", "start", "end")},
    # From the transcripts of calls that we placed.
    **{key: (key,) for key in ("cut_short", "exact", "kind", "meant", "protocol_text", "unclear")},
    **{key: (key,) for key in ("lost_audio", "may_be_cut")},
    "tool_calls": ("tool_calls", "function_call", "function_calls", "functions"),
}
TOOL_KEYS = {
    "name": ("name", "tool", "tool_name", "function_name"),
    "arguments": ("arguments", "args", "params", "params_as_json", "parameters", "input"),
    "at_ms": ("at_ms",),
    "after_turns": ("after_turns",),
    "function": ("function",),
}
RUNS_LLM = "_runs_llm"
"""A platform's reader adds this key, which no plain key can equal."""


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    """`Call ID`, `callId` and `call_id` are one key."""
    words_apart = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", key))
    return re.sub(r"[\W_]+", "_", words_apart).strip("_").lower()


def with_plain_keys(value: Any) -> Record:
    """Empty for anything but an object."""
    return {plain_key(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def records_in(value: Any) -> list[Record]:
    """The objects of a list, with plain keys. Empty for anything but a list."""
    items = value if isinstance(value, list) else []
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise ValueError(f"item {number}: expected an object, such as a turn with `speaker` and `text`")
    return [with_plain_keys(item) for item in items]


def holds_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def first_given(record: Record, names: tuple[str, ...]) -> Any:
    return next((record[name] for name in names if record.get(name) is not None), None)


def fullest_turns(*calls: Record) -> Any:
    """A list of turns has the tool calls and times that the same call as plain text lacks."""
    forms = [call[name] for call in calls for name in CALL_KEYS["turns"] if call.get(name) is not None]
    return max(forms, key=lambda form: (bool(form), isinstance(form, list)), default=None)


def with_turns(call: Record, turns: Any, *, shows_tools: bool = False) -> Record:
    """With `shows_tools`, the log would hold any tool call, so one that holds none proves that none was made."""
    kept = {key: value for key, value in call.items() if key not in CALL_KEYS["turns"]}
    if shows_tools and kept.get("tool_calls") is None:
        kept["tool_calls"] = []
    return kept | {"turns": turns or []}


def from_platform(call: Record, turns: Any, runs_llm: bool | None, *, has_own_list: bool = False) -> Record:
    """An LLM that the platform does not run can have tools that it never logs. `runs_llm` is None if unknown.

    The user vouches for a log by adding `tool_calls` to it. With `has_own_list`, the platform wrote that key.
    """
    is_vouched = call.get("tool_calls") is not None and not has_own_list
    return with_turns(call, turns, shows_tools=bool(runs_llm)) | ({} if is_vouched else {RUNS_LLM: runs_llm})
