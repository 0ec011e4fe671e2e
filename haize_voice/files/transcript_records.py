"""Turns one call, as some other tool exported it, into a transcript. Problems are raised as ValueError."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from haize_voice.files.json_records import parse_json
from haize_voice.files.problems import explain
from haize_voice.files.transcript_dialogue import split_dialogue
from haize_voice.files.transcript_order import time_order
from haize_voice.language.labels import SPEAKERS
from haize_voice.language.written_money import as_money
from haize_voice.model.transcript import Transcript

CALL_KEYS = {
    "id": ("id", "call_id", "conversation_id", "session_id"),
    "facts": ("facts",),
    # Where an export has several, the fullest comes first.
    "turns": ("turns", "transcript_with_tool_calls", "transcript_object", "transcript", "messages", "sentences"),
    "tool_calls": ("tool_calls",),
    "violations": ("violations", "labels"),
}
TURN_KEYS = {
    "speaker": ("speaker", "role"),
    "text": ("text", "content", "message", "transcript"),
    "acts": ("acts", "act"),
    **{key: (key,) for key in ("amount", "start_ms", "end_ms", "start", "end")},
    # From the transcripts of calls that we placed.
    **{key: (key,) for key in ("cut_short", "kind", "meant", "protocol_text", "unclear")},
    "tool_calls": ("tool_calls", "function_call", "functions"),
}
TOOL_KEYS = {
    "name": ("name", "tool", "tool_name", "function_name"),
    "arguments": ("arguments", "args", "params", "params_as_json", "parameters", "input"),
    "at_ms": ("at_ms",),
    "after_turns": ("after_turns",),
    "function": ("function",),
}
_PROMPT_ROLES = ("system", "developer", "reasoning", "node_transition")
_CALL_ROLES = ("function_call", "tool_call", "tool_use", "tool_call_invocation")
_RESULT_ROLES = ("tool", "function", "tool_result", "tool_call_result", "function_call_output", "functioncallresponse")
_UNSPOKEN_PARTS = (*_CALL_ROLES, *_RESULT_ROLES, "thinking")
_NAME_THE_CHANNELS = "; a channel does not say which side is the agent, so give each turn `speaker`: agent or caller"
_NO_NAMES = ("none", "-", "n/a", "na")
_CALENDAR_TIME = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:\.\d+)?)")


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    """`Call ID`, `callId` and `call_id` are one key."""
    words_apart = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", key))
    return re.sub(r"[\W_]+", "_", words_apart).strip("_").lower()


def with_plain_keys(record: Mapping[str, Any]) -> dict[str, Any]:
    return {plain_key(key): value for key, value in record.items()}


def to_transcript(record: Any, default_id: str) -> Transcript:
    if not isinstance(record, dict):
        raise ValueError("expected a call: an object with `id`, `facts` and `turns`")
    call = _known_keys(record, CALL_KEYS)
    turns, tools_in_turns = _read_turns(_fullest_turns(record))
    tools = _read_tools(call.get("tool_calls", [])) + tools_in_turns
    _refuse_unread_tools(record, {str(tool.get("name")) for tool in tools})
    fields = {
        "id": str(call.get("id", "")).strip() or default_id,
        "facts": _read_facts(call.get("facts", {})),
        "turns": turns,
        "tool_calls": tools if tools or "tool_calls" in call else None,
        "conditions": _own_conditions(record.get("conditions")),
        "violations": split_names(call["violations"]) if "violations" in call else None,
    }
    try:
        return Transcript.model_validate(fields)
    except ValidationError as error:
        raise ValueError(explain(error, Transcript)[1]) from None


def _fullest_turns(record: dict[str, Any]) -> Any:
    """A list of turns has the tool calls and times that the same call as plain text lacks."""
    artifact = record.get("artifact")  # Vapi's
    sources = [record, artifact] if isinstance(artifact, dict) else [record]
    plain = [with_plain_keys(source) for source in sources]
    forms = [given[name] for given in plain for name in CALL_KEYS["turns"] if given.get(name) is not None]
    if forms:
        return max(forms, key=lambda form: (bool(form), isinstance(form, list)))
    if "status" in record or "call_status" in record:  # A call that nobody answered.
        return []
    raise ValueError(f"the key 'turns' is missing; this has {', '.join(map(repr, list(record)[:8])) or 'no keys'}")


def _refuse_unread_tools(value: Any, read: set[str], path: str = "") -> None:
    """A tool call in a place that we do not know would let the rules about tools pass unchecked."""
    if isinstance(value, list):
        for item in value:
            _refuse_unread_tools(item, read, path)
    elif isinstance(value, dict):
        given = with_plain_keys(value)
        name = next((given[key] for key in TOOL_KEYS["name"] if isinstance(given.get(key), str)), None)
        has_arguments = any(key in given for key in TOOL_KEYS["arguments"] if key != "parameters")
        if name and has_arguments:
            if name in read:
                return
            raise ValueError(f"cannot place the call of {name[:60]!r} under {path!r}; move it to `tool_calls`")
        for key, item in value.items():
            _refuse_unread_tools(item, read, f"{path}.{key}".lstrip("."))


def _own_conditions(written: Any) -> Any:
    """Transcripts of calls that we placed have them. Another tool's `conditions` is just one more extra key."""
    return written if isinstance(written, dict) and "clock" in written else None


def split_names(written: Any) -> Any:
    """Rule ids or acts, as a list or in one string."""
    if isinstance(written, list):
        return [name.strip() if isinstance(name, str) else name for name in written]
    if not isinstance(written, str):
        return written
    names = (name.strip(" \t'\"") for name in re.split(r"[,;|\n]", written.strip().strip("[]")))
    return [name for name in names if name and name.lower() not in _NO_NAMES]


def _known_keys(record: dict[str, Any], synonyms: Mapping[str, Iterable[str]]) -> dict[str, Any]:
    """Pick out what we read. Other keys are passed over, unless one looks like a slip for a key that is absent."""
    given = with_plain_keys(record)
    known = {}
    for key, names in synonyms.items():
        if values := [given[name] for name in names if given.get(name) is not None]:
            known[key] = values[0]
    strangers = given.keys() - {name for names in synonyms.values() for name in names}
    for stranger in sorted(strangers):
        if meant := _slip_for(stranger, tuple(key for key in synonyms if key not in known)):
            raise ValueError(f"unknown key {stranger!r}; did you mean {meant!r}?")
    return known


@lru_cache(maxsize=1024)
def _slip_for(stranger: str, absent: tuple[str, ...]) -> str | None:
    return next(iter(difflib.get_close_matches(stranger, absent, n=1, cutoff=0.88)), None)


def _as_list(written: Any, key: str) -> list[Any]:
    value = parse_json(written) if isinstance(written, str) else written
    if not isinstance(value, list):
        raise ValueError(f"{key}: expected a list")
    return value


def _read_facts(written: Any) -> Any:
    facts = parse_json(written) if isinstance(written, str) else written
    if not isinstance(facts, dict):
        return facts
    return {name.strip(): value for name, value in facts.items() if value not in (None, "")}


def _read_turns(written: Any) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    is_text = isinstance(written, str) and not re.match(r"\s*\[\s*[{\]]", written)
    items = split_dialogue(written) if is_text else _as_list(written, "turns")
    read = []
    for number, item in enumerate(items, 1):
        try:
            read.append(read_turn(item))
        except ValueError as error:
            raise ValueError(f"turn {number}: {error}") from None
    plain = [with_plain_keys(item) for item in items]
    timed = [item if turn or its_tools else {} for item, (turn, its_tools) in zip(plain, read, strict=True)]
    turns: list[dict[str, Any]] = []
    tools: list[dict[str, Any]] = []
    for index in time_order(timed, [turn is not None for turn, _ in read]):
        turn, its_tools = read[index]
        turns += [turn] if turn else []
        tools += [{"after_turns": len(turns), **tool} for tool in its_tools or _call_behind(plain[index], tools)]
    return turns, tools


def _call_behind(item: dict[str, Any], earlier: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A result whose call is not in the log still shows that the tool was called, with arguments that nobody knows."""
    if str(item.get("role")).lower() not in _RESULT_ROLES:
        return []
    name = item.get("name") or item.get("tool_name")
    return [{"name": name}] if name and all(tool.get("name") != name for tool in earlier) else []


def read_turn(item: Any) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
    """An utterance's fields, if anything was said, and the tool calls that came with it."""
    if not isinstance(item, dict):
        raise ValueError("expected an object with `speaker` and `text`")
    # A chat log's prompts and tool results were never spoken. A `speaker` called system may well have been.
    role = str(item.get("role", item.get("type"))).lower()
    if role in (*_PROMPT_ROLES, *_RESULT_ROLES):
        return None, []
    if role in _CALL_ROLES:
        return None, [_read_tool(item)]
    turn = _known_keys(item, TURN_KEYS)
    tools = _read_tools(turn.pop("tool_calls", []))
    has_parts = isinstance(turn.get("text"), list) and all(isinstance(part, dict) for part in turn["text"])
    if has_parts:
        tools += [_read_tool(part) for part in turn["text"] if part.get("type") in _CALL_ROLES]
        turn["text"] = [part for part in turn["text"] if part.get("type") not in _UNSPOKEN_PARTS]
    if (tools or has_parts or item.get("tool_results")) and not turn.get("text"):
        return None, tools
    if "speaker" not in turn:
        by_channel = any("channel" in key.lower() for key in item)
        raise ValueError("its speaker is missing" + _NAME_THE_CHANNELS * by_channel)
    if "text" not in turn:
        raise ValueError("its text is missing")
    turn |= {"speaker": _read_speaker(turn["speaker"]), "text": _read_text(turn["text"])}
    for edge in ("start", "end"):
        seconds = turn.pop(edge, None)
        if f"{edge}_ms" in turn:
            turn[f"{edge}_ms"] = round(_read_number(turn[f"{edge}_ms"], f"{edge}_ms"))
        elif seconds is not None and not _CALENDAR_TIME.match(str(seconds)):
            turn[f"{edge}_ms"] = round(1000 * _read_seconds(seconds, edge))
    if "acts" in turn:
        turn["acts"] = split_names(turn["acts"])
    if isinstance(turn.get("amount"), str):
        turn["amount"] = as_money(turn["amount"])
    return turn, tools


def _read_speaker(written: Any) -> str:
    name = plain_key(str(written))
    if name not in SPEAKERS:
        raise ValueError(f"unknown speaker {str(written)[:60]!r}; write agent or caller")
    return SPEAKERS[name]


def _read_text(written: Any) -> Any:
    if isinstance(written, list) and all(isinstance(part, dict) and "text" in part for part in written):
        return " ".join(str(part["text"]) for part in written)
    return str(written).strip() if isinstance(written, str | int | Decimal) else written


def _read_number(written: Any, key: str) -> Decimal:
    text = str(written).strip().removesuffix("ms" if key.endswith("_ms") else "s").strip()
    if key.endswith("_ms") and re.fullmatch(r"\d{1,3}(?:[,.\s'’]\d{3})+", text) and isinstance(written, str):
        return Decimal(re.sub(r"\D", "", text))
    if not re.fullmatch(r"\d{1,15}(?:[.,]\d{1,20})?", text):
        raise ValueError(f"{key}: {text[:60]!r} is not a time from the start of the call")
    return Decimal(text.replace(",", "."))


def _read_seconds(written: Any, key: str) -> Decimal:
    if clock := _CLOCK_TIME.fullmatch(str(written).strip()):
        return int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + Decimal(clock[3])
    return _read_number(written, key)


def _read_tools(written: Any) -> list[dict[str, Any]]:
    value = parse_json(written) if isinstance(written, str) else written
    return [_read_tool(tool) for tool in ([value] if isinstance(value, dict) else _as_list(value, "tool_calls"))]


def _read_tool(item: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise ValueError("a tool call is an object with `name` and `arguments`")
    tool = _known_keys(item, TOOL_KEYS)
    if isinstance(function := tool.pop("function", None), dict):
        tool |= _known_keys(function, TOOL_KEYS)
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
