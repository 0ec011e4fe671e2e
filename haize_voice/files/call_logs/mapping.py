"""Applies the user's `transcripts.fields`, which say where an export keeps what we read."""

from typing import Any

from haize_voice.files.call_logs.keys import Record, fullest_turns, plain_key, with_plain_keys, with_turns
from haize_voice.model.settings import TranscriptFields

_CALL_FIELDS = ("id", "turns", "tool_calls", "violations")
_TURN_FIELDS = ("speaker", "text", "start", "end", "start_ms", "end_ms")


def value_at(value: Any, path: str | None) -> Any:
    """None where the path, such as `log.entries.0.text`, leads nowhere."""
    if not path:
        return None
    if (whole := with_plain_keys(value).get(plain_key(path))) is not None:
        return whole
    for key in path.split("."):
        if isinstance(value, list) and key.isdecimal():
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = with_plain_keys(value).get(plain_key(key))
    return value


def mapped_call(call: Record, fields: TranscriptFields) -> Record:
    """A path that leads nowhere changes nothing, so that files in other shapes still load."""
    found = _found(call, fields, _CALL_FIELDS)
    facts = {name: value for name, path in fields.facts.items() if (value := value_at(call, path)) is not None}
    if facts and isinstance(own := call.get("facts") or {}, dict):
        found["facts"] = own | facts
    if isinstance(found.get("tool_calls"), list):
        found["tool_calls"] = [_mapped_tool(tool, fields) or tool for tool in found["tool_calls"]]
    call = with_turns(call | found, found["turns"]) if "turns" in found else call | found
    if fields != TranscriptFields() and isinstance(turns := fullest_turns(call), list):
        return with_turns(call, [mapped_turn(turn, fields) for turn in turns])
    return call


def mapped_turn(turn: Any, fields: TranscriptFields) -> Any:
    if not isinstance(turn, dict):
        return turn
    given, found = with_plain_keys(turn), _found(turn, fields, _TURN_FIELDS)
    # A key that was mapped, such as a `start` that holds milliseconds, no longer has its usual meaning.
    moved = {plain_key(getattr(fields, name)) for name in found} & {*_TURN_FIELDS, "kind"}
    mapped = {key: value for key, value in given.items() if key not in moved} | found
    if isinstance(tools := value_at(turn, fields.tool_calls), list):
        mapped["tool_calls"] = [_mapped_tool(tool, fields) or tool for tool in tools]
    elif tool := _mapped_tool(turn, fields):
        mapped["tool_calls"] = [tool]
    return mapped


def mapped_columns(fields: TranscriptFields) -> dict[str, str]:
    """For a table: our name for each of the user's columns."""
    paths = fields.model_dump(exclude={"calls", "facts"}, exclude_none=True)
    paths |= {f"fact_{name}": path for name, path in fields.facts.items()}
    return {plain_key(path): name for name, path in paths.items()}


def _mapped_tool(item: Any, fields: TranscriptFields) -> Record | None:
    if not (name := value_at(item, fields.tool_name)):
        return None
    own = {key: value for key, value in with_plain_keys(item).items() if key in ("arguments", "at_ms", "after_turns")}
    arguments = value_at(item, fields.tool_arguments)
    return own | {"name": name} | ({} if arguments is None else {"arguments": arguments})


def _found(record: Record, fields: TranscriptFields, names: tuple[str, ...]) -> Record:
    return {name: value for name in names if (value := value_at(record, getattr(fields, name))) is not None}
