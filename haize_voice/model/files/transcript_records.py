"""Turns one call, as some other tool exported it, into a transcript. Problems are raised as ValueError."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from haize_voice.model.files.json_records import parse_json
from haize_voice.model.files.problems import explain
from haize_voice.model.money import as_money
from haize_voice.model.transcript import Transcript

SPEAKERS = {
    **dict.fromkeys(("agent", "assistant", "bot", "ai", "collector", "rep", "representative", "operator"), "agent"),
    **dict.fromkeys(("caller", "user", "customer", "consumer", "client", "human", "debtor", "callee"), "caller"),
}
CALL_KEYS = {
    "id": ("id", "call_id", "conversation_id", "transcript_id", "session_id", "call"),
    "facts": ("facts",),
    "turns": ("turns", "transcript", "messages", "conversation", "dialogue", "utterances", "text"),
    "tool_calls": ("tool_calls",),
    "violations": ("violations", "labels", "violation", "label"),
}
TURN_KEYS = {
    "speaker": ("speaker", "role", "speaker_role"),
    "text": ("text", "content", "utterance", "message", "transcript"),
    "acts": ("acts", "act"),
    "amount": ("amount",),
    "start_ms": ("start_ms",),
    "end_ms": ("end_ms",),
    "start": ("start", "start_s"),
    "end": ("end", "end_s"),
    "cut_short": ("cut_short",),
    "kind": ("kind",),
    "meant": ("meant",),
    "protocol_text": ("protocol_text",),
    "tool_calls": ("tool_calls",),
}
TOOL_KEYS = {
    "name": ("name", "tool"),
    "arguments": ("arguments", "args", "parameters", "input"),
    "at_ms": ("at_ms",),
    "after_turns": ("after_turns",),
    "function": ("function",),
}
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")
_NO_NAMES = ("none", "-", "n/a", "na")
_SPEAKER_LABEL = re.compile(r"\s*(?:\[[\d:.]+\]\s*)?([^\W\d]\w*(?: \w+)?)\s*(?:\([^)]*\)\s*)?:(?!\d\d|//)\s*(.*)")
_INLINE_LABEL = re.compile(rf"(?:(?<=[.?!])|\s[|/])\s+(?=(?:{'|'.join(SPEAKERS)}):)", re.IGNORECASE)
_CALENDAR_TIME = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:\.\d+)?)")


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    """`Call ID`, `callId` and `call_id` are one key."""
    return (
        re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", key)))
        .strip("_")
        .lower()
    )


def to_transcript(record: Any, default_id: str) -> Transcript:
    if not isinstance(record, dict):
        raise ValueError("expected a call: an object with `id`, `facts` and `turns`")
    call = _known_keys(record, CALL_KEYS)
    if "turns" not in call:
        raise ValueError("the key 'turns' is missing")
    turns, tools_in_turns = _read_turns(call["turns"])
    tools = [_read_tool(tool) for tool in _as_list(call.get("tool_calls", []), "tool_calls")] + tools_in_turns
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
    given = {plain_key(key): value for key, value in record.items()}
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
    is_dialogue = isinstance(written, str) and not re.match(r"\s*\[\s*[{\]]", written)
    turns: list[dict[str, Any]] = []
    tools: list[dict[str, Any]] = []
    for number, item in enumerate(_split_dialogue(written) if is_dialogue else _as_list(written, "turns"), 1):
        try:
            turn, its_tools = read_turn(item)
        except ValueError as error:
            raise ValueError(f"turn {number}: {error}") from None
        turns += [turn] if turn else []
        tools += [{"after_turns": len(turns), **tool} for tool in its_tools]
    return turns, tools


def _split_dialogue(text: str) -> list[dict[str, str]]:
    """Lines such as `Agent: Hello.` A line without a speaker goes on with the turn before it."""
    turns: list[dict[str, str]] = []
    for line in filter(str.strip, text.split("\n") if "\n" in text.strip() else _INLINE_LABEL.split(text)):
        if labelled := _SPEAKER_LABEL.fullmatch(line):
            turns.append({"speaker": labelled[1], "text": labelled[2]})
        elif turns:
            turns[-1]["text"] += " " + line.strip()
        else:
            raise ValueError(f"start each turn with its speaker, as in 'Agent: Hello'; found {line[:60]!r}")
    return turns


def read_turn(item: Any) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
    """An utterance's fields, if anything was said, and the tool calls that came with it."""
    if not isinstance(item, dict):
        raise ValueError("expected an object with `speaker` and `text`")
    # A chat log's prompts and tool results were never spoken. A `speaker` called system may well have been.
    if str(item.get("role")).lower() in _UNSPOKEN_ROLES:
        return None, []
    turn = _known_keys(item, TURN_KEYS)
    tools = [_read_tool(tool) for tool in _as_list(turn.pop("tool_calls", []), "tool_calls")]
    if tools and not turn.get("text"):
        return None, tools
    for key in ("speaker", "text"):
        if key not in turn:
            raise ValueError(f"its {key} is missing")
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
