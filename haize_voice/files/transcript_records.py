"""Turns one call, as some other tool exported it, into a transcript. Problems are raised as ValueError."""

import difflib
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from haize_voice.files.json_records import parse_json
from haize_voice.files.problems import explain
from haize_voice.files.transcript_dialogue import split_dialogue
from haize_voice.files.transcript_keys import (
    CALL_KEYS,
    TOOL_KEYS,
    TURN_KEYS,
    Record,
    first_given,
    fullest_turns,
    holds_records,
    records_in,
    with_plain_keys,
)
from haize_voice.files.transcript_order import TIME_KEYS, time_order
from haize_voice.files.transcript_speakers import IGNORED, SpeakerSides
from haize_voice.language.written_money import as_money
from haize_voice.model.settings import TranscriptFormat
from haize_voice.model.transcript import Transcript

_PROMPT_ROLES = ("system", "developer", "reasoning", "mcp_list_tools", "mcp_approval_request")
_CALL_ROLES = ("function_call", "tool_call", "tool_use", "tool_call_invocation", "mcp_call", "custom_tool_call")
_BUILT_IN_TOOLS = ("web_search_call", "file_search_call", "code_interpreter_call", "computer_call")
_RESULT_ROLES = (
    "tool", "function", "tool_result", "tool_call_result", "function_call_output", "functioncallresponse",
    "custom_tool_call_output",
)  # fmt: skip
_UNSPOKEN_PARTS = (
    *_CALL_ROLES, *_RESULT_ROLES, "thinking", "redacted_thinking", "cache_breakpoint",
    "image", "image_url", "input_image", "image_content",
)  # fmt: skip
_BOOKKEEPING_KEYS = (*TURN_KEYS["speaker"], *TIME_KEYS, "end", "end_ms", "id", "type", "status", "act", "acts")
_MAP_IT = "; if it has another name, give that under `transcripts.fields` in haize-voice.yaml"
_NO_NAMES = ("none", "-", "n/a", "na")
_NOT_MADE_OUT = re.compile(
    r"[\[(<*]\s*(?:inaudible|unintelligible|indiscernible|indistinct|unclear|garbled|unk)[\s:\d.-]*[\])>*]",
    re.IGNORECASE,
)
_CALENDAR_TIME = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:\.\d+)?)")


def to_transcript(record: Record, default_id: str, form: TranscriptFormat) -> Transcript:
    """`record` has plain keys."""
    call = _known_keys(record, CALL_KEYS)
    turns, tools_in_turns = _read_turns(_written_turns(record), form)
    tools = _read_tools(call.get("tool_calls", [])) + tools_in_turns
    _refuse_unread_tools(record, {str(tool.get("name")) for tool in tools})
    fields = {
        "id": str(call.get("id", "")).strip() or default_id,
        "facts": _read_facts(call.get("facts", {})),
        "kinds": call.get("kinds", {}),
        "turns": turns,
        "tool_calls": tools if tools or "tool_calls" in call else None,
        "conditions": _own_conditions(record.get("conditions")),
        "unfinished": record.get("unfinished") is True,
        "violations": split_names(call["violations"]) if "violations" in call else None,
    }
    try:
        return Transcript.model_validate(fields)
    except ValidationError as error:
        raise ValueError(explain(error, Transcript)[1]) from None


def _written_turns(record: Record) -> Any:
    written = fullest_turns(record)
    if written or written == []:
        return written
    # A call that nobody answered, unless its words may be under a key that we do not know.
    others = [value for key, value in record.items() if key not in CALL_KEYS and value]
    is_blank = record.keys() & set(CALL_KEYS["turns"]) and not any(map(holds_records, others))
    is_flat = not any(isinstance(value, list | dict) for value in others)
    if is_blank or (is_flat and record.keys() & {"status", "call_status"}):
        return []
    has = ", ".join(map(repr, list(record)[:8])) or "no keys"
    raise ValueError(f"the key 'turns' is missing, and this has {has}{_MAP_IT}")


def _refuse_unread_tools(value: Any, read: set[str], path: str = "") -> None:
    """A tool call in a place that we do not know would let the rules about tools pass unchecked."""
    if isinstance(value, list):
        for item in value:
            _refuse_unread_tools(item, read, path)
    elif isinstance(value, dict):
        given = with_plain_keys(value)
        name = next((given[key] for key in (*TOOL_KEYS["name"], "function") if isinstance(given.get(key), str)), None)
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
        return [str(name).strip() if type(name) in (str, int) else name for name in written]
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
    for stranger in sorted(strangers - {"kind"}):  # many exports have one, which is no slip for `kinds`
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


def _read_turns(written: Any, form: TranscriptFormat) -> tuple[list[Record], list[Record]]:
    items = split_dialogue(written, form) if isinstance(written, str) else records_in(_as_list(written, "turns"))
    sides = speaker_sides(items, form)
    read = []
    for number, item in enumerate(items, 1):
        try:
            read.append(read_turn(item, sides))
        except ValueError as error:
            raise ValueError(f"turn {number}: {error}") from None
    timed = [item if turn or its_tools else {} for item, (turn, its_tools) in zip(items, read, strict=True)]
    turns: list[Record] = []
    tools: list[Record] = []
    for index in time_order(timed, [turn is not None for turn, _ in read]):
        turn, its_tools = read[index]
        turns += [turn] if turn else []
        tools += [{"after_turns": len(turns), **tool} for tool in its_tools or _call_behind(items[index], tools)]
    return turns, tools


def _role(item: Record) -> str:
    return str(first_given(item, ("role", "type"))).lower()


def _speaker(item: Record) -> Any:
    """An event that has words and no speaker goes by its type, so that the user can name or ignore it."""
    return first_given(item, (*TURN_KEYS["speaker"], "type"))


def speaker_sides(items: Iterable[Record], form: TranscriptFormat) -> SpeakerSides:
    spoken = (item for item in items if _role(item) not in (*_PROMPT_ROLES, *_RESULT_ROLES, *_CALL_ROLES))
    with_words = (item for item in spoken if first_given(item, TURN_KEYS["text"]) and _speaker(item) is not None)
    return SpeakerSides(map(_speaker, with_words), form)


def _call_behind(item: Record, earlier: list[Record]) -> list[Record]:
    """A result whose call is not in the log still shows that the tool was called, if not always with what."""
    if _role(item) not in _RESULT_ROLES:
        return []
    (shown, *_) = records_in(item.get("tool_calls")) or [item]
    if not (name := shown.get("name") or shown.get("tool_name")):
        return []
    tool = _read_tool({"name": name, "arguments": first_given(shown, ("arguments", "args"))})
    before = [one["arguments"] for one in earlier if one.get("name") == name]
    return [] if tool["arguments"] in before or (before and not tool["arguments"]) else [tool]


def read_turn(item: Record, sides: SpeakerSides) -> tuple[Record | None, list[Record]]:
    """An utterance's fields, if anything was said, and the tool calls that came with it. `item` has plain keys."""
    role = _role(item)
    if _is_bare_tool_call(item):
        role = "tool_call"
    # A chat log's prompts and tool results were never spoken. A `speaker` called system may well have been.
    if role in _RESULT_ROLES or sides.side(_speaker(item)) == IGNORED:
        return None, []
    if role in _CALL_ROLES:
        turn, tools = None, _read_tools(item.get("tool_calls") or [item])
    elif role in _PROMPT_ROLES:
        turn, tools = None, _read_tools(item.get("tool_calls") or [])
    elif role in _BUILT_IN_TOOLS:
        turn, tools = None, [_read_tool({"name": role.removesuffix("_call"), "arguments": item.get("action")})]
    elif _is_wordless_event(item):
        _refuse_unread_tools(item, set(), role)
        return None, []
    else:
        turn, tools = _read_speech(item, sides)
    # A tool call that shares a turn with words was made at some time after they began.
    at_ms = _read_times(item).get("start_ms") if tools and turn is None else None
    return turn, [tool if at_ms is None else {"at_ms": at_ms} | tool for tool in tools]


def _is_bare_tool_call(item: Record) -> bool:
    """Written among the turns just as it would be under `tool_calls`."""
    if item.keys() & {*TURN_KEYS["speaker"], *TURN_KEYS["text"], *TURN_KEYS["tool_calls"]}:
        return False
    if item.get("type") == "function" and isinstance(item.get("function"), dict):
        return True
    return "type" not in item and all(item.keys() & set(TOOL_KEYS[key]) for key in ("name", "arguments"))


def _is_wordless_event(item: Record) -> bool:
    if "type" not in item or item.keys() & {*TURN_KEYS["speaker"], *TURN_KEYS["tool_calls"], "name"}:
        return False
    parts = (item, *map(with_plain_keys, item.values()))
    return not any(key.endswith((*TURN_KEYS["text"], "response")) and part[key] for part in parts for key in part)


def _says_nothing(item: Record) -> bool:
    """Its text is null, and its words are not under some other key either."""
    others = (value for key, value in item.items() if not key.endswith(_BOOKKEEPING_KEYS))
    has_more = any(value and isinstance(value, str | list | dict) for value in others)
    return not has_more and any(name in item for name in TURN_KEYS["text"])


def _key_with_words(item: Record) -> str | None:
    known = {name for names in TURN_KEYS.values() for name in names}
    unknown = (key for key, value in item.items() if key not in known and isinstance(value, str))
    return next((key for key in unknown if len(re.findall(r"[^\W\d]+ ", item[key])) >= 2), None)


def _read_speech(item: Record, sides: SpeakerSides) -> tuple[Record | None, list[Record]]:
    turn = _known_keys(item, TURN_KEYS)
    for key in ("text", "tool_calls"):  # An empty one must not hide a full one under another name.
        turn |= next(({key: item[name]} for name in TURN_KEYS[key] if item.get(name)), {})
    tools = _read_tools(turn.pop("tool_calls", []))
    has_parts = isinstance(turn.get("text"), list)
    if has_parts:
        parts = [part if isinstance(part, dict) else {"text": part} for part in turn["text"]]
        tools += [_read_tool(part) for part in parts if part.get("type") in _CALL_ROLES]
        turn["text"] = " ".join(_read_part(part) for part in parts if part.get("type") not in _UNSPOKEN_PARTS)
    is_blank = "text" not in turn and _says_nothing(item)
    is_agent = sides.side(_speaker(item)) == "agent"
    if is_blank and is_agent and not tools and not item.get("tool_results"):
        return {"speaker": "agent", "text": "", "unclear": True, **_read_times(item)}, []
    if (tools or has_parts or is_blank or item.get("tool_results")) and not turn.get("text"):
        return None, tools
    if _speaker(item) is None:
        raise ValueError(f"its speaker is missing{_MAP_IT}")
    if "text" not in turn:
        raise ValueError(f"its text is missing{_MAP_IT}")
    text = str(turn["text"]).strip() if isinstance(turn["text"], str | int | Decimal) else turn["text"]
    if text == "" and (other := _key_with_words(item)):
        raise ValueError(f"its text is empty, but {other!r} holds words{_MAP_IT}")
    if text == "" and sides.side(_speaker(item)) is None:
        return None, tools
    turn = {key: value for key, value in turn.items() if key not in ("start", "end")}
    turn |= {"speaker": sides.required_side(_speaker(item)), "text": text, **_read_times(item)}
    if is_agent and _NOT_MADE_OUT.search(str(text)):
        turn["unclear"] = True
    if "acts" in turn:
        turn["acts"] = split_names(turn["acts"])
    if isinstance(turn.get("amount"), str):
        turn["amount"] = as_money(turn["amount"])
    return turn, tools


def _read_part(part: Record) -> str:
    text = first_given(part, ("text", "transcript", "refusal"))
    text = text.get("value") if isinstance(text, dict) else text
    if not isinstance(text, str | int | Decimal):
        raise ValueError(f"a part of type {str(part.get('type'))[:60]!r} has no text or transcript")
    return str(text).strip()


def _read_times(item: Record) -> dict[str, int]:
    times = {}
    for edge in ("start", "end"):
        if item.get(f"{edge}_ms") is not None:
            times[f"{edge}_ms"] = round(_read_number(item[f"{edge}_ms"], f"{edge}_ms"))
        elif item.get(edge) is not None and not _CALENDAR_TIME.match(str(item[edge])):
            times[f"{edge}_ms"] = round(1000 * _read_seconds(item[edge], edge))
    return times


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
    # The input of one of OpenAI's custom tools is free text.
    if custom := item if item.get("type") == "custom_tool_call" else with_plain_keys(item.get("custom")):
        return {"name": custom.get("name"), "arguments": {"input": _as_on_the_wire(custom.get("input"))}}
    tool = _known_keys(item, TOOL_KEYS)
    if isinstance(function := tool.pop("function", None), dict):
        tool |= _known_keys(function, TOOL_KEYS)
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
