"""A log's turns, with the tool calls that stand among them. Problems are raised as ValueError."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from haize_voice.files.call_logs.keys import (
    TOOL_KEYS,
    TURN_KEYS,
    Record,
    first_given,
    records_in,
    with_plain_keys,
)
from haize_voice.files.call_logs.order import TIME_KEYS, time_order
from haize_voice.files.call_logs.speakers import IGNORED, SpeakerSides
from haize_voice.files.call_logs.text.dialogue import split_dialogue
from haize_voice.files.call_logs.tools import read_tool, read_tools, refuse_unread_tools
from haize_voice.files.call_logs.values import MAPPING_ADVICE, as_list, known_keys, split_names
from haize_voice.language.written_money import as_money
from haize_voice.model.settings import TranscriptFormat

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
_NOT_MADE_OUT = re.compile(
    r"[\[(<*]\s*(?:inaudible|unintelligible|indiscernible|indistinct|unclear|garbled|unk)[\s:\d.-]*[\])>*]",
    re.IGNORECASE,
)
_CALENDAR_TIME = re.compile(r"\d{4}-\d\d-\d\d")
_CLOCK_TIME = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:\.\d+)?)")


def read_turns(written: Any, form: TranscriptFormat) -> tuple[list[Record], list[Record]]:
    items = split_dialogue(written, form) if isinstance(written, str) else records_in(as_list(written, "turns"))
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
    tool = read_tool({"name": name, "arguments": first_given(shown, ("arguments", "args"))})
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
        turn, tools = None, read_tools(item.get("tool_calls") or [item])
    elif role in _PROMPT_ROLES:
        turn, tools = None, read_tools(item.get("tool_calls") or [])
    elif role in _BUILT_IN_TOOLS:
        turn, tools = None, [read_tool({"name": role.removesuffix("_call"), "arguments": item.get("action")})]
    elif _is_wordless_event(item):
        refuse_unread_tools(item, set(), role)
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
    turn = known_keys(item, TURN_KEYS)
    for key in ("text", "tool_calls"):  # An empty one must not hide a full one under another name.
        turn |= next(({key: item[name]} for name in TURN_KEYS[key] if item.get(name)), {})
    tools = read_tools(turn.pop("tool_calls", []))
    has_parts = isinstance(turn.get("text"), list)
    if has_parts:
        parts = [part if isinstance(part, dict) else {"text": part} for part in turn["text"]]
        tools += [read_tool(part) for part in parts if part.get("type") in _CALL_ROLES]
        turn["text"] = " ".join(_read_part(part) for part in parts if part.get("type") not in _UNSPOKEN_PARTS)
    is_blank = "text" not in turn and _says_nothing(item)
    is_agent = sides.side(_speaker(item)) == "agent"
    if is_blank and is_agent and not tools and not item.get("tool_results"):
        return {"speaker": "agent", "text": "", "unclear": True, **_read_times(item)}, []
    if (tools or has_parts or is_blank or item.get("tool_results")) and not turn.get("text"):
        return None, tools
    if _speaker(item) is None:
        raise ValueError(f"its speaker is missing{MAPPING_ADVICE}")
    if "text" not in turn:
        raise ValueError(f"its text is missing{MAPPING_ADVICE}")
    text = str(turn["text"]).strip() if isinstance(turn["text"], str | int | Decimal) else turn["text"]
    if text == "" and (other := _key_with_words(item)):
        raise ValueError(f"its text is empty, but {other!r} holds words{MAPPING_ADVICE}")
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
