"""Turns one call, as some other tool exported it, into a transcript. Problems are raised as ValueError."""

from typing import Any

from pydantic import ValidationError

from haize_voice.files.call_logs.json_records import parse_json
from haize_voice.files.call_logs.keys import CALL_KEYS, RUNS_LLM, Record, fullest_turns, holds_records
from haize_voice.files.call_logs.tools import read_tools, refuse_unread_tools
from haize_voice.files.call_logs.turns import read_turns
from haize_voice.files.call_logs.values import MAPPING_ADVICE, known_keys, split_names
from haize_voice.files.problems import explain
from haize_voice.language.tool_names import manages_the_call
from haize_voice.model.settings import TranscriptFormat
from haize_voice.model.transcript import Transcript


def to_transcript(record: Record, default_id: str, form: TranscriptFormat) -> Transcript:
    """`record` has plain keys."""
    call = known_keys(record, CALL_KEYS)
    turns, tools_in_turns = read_turns(_written_turns(record), form)
    tools = read_tools(call.get("tool_calls", [])) + tools_in_turns
    names = {str(tool.get("name")) for tool in tools}
    refuse_unread_tools(record, names)
    are_all = (bool(tools) or "tool_calls" in call) and not _may_hide_tools(record, names)
    fields = {
        "id": str(call.get("id", "")).strip() or default_id,
        "facts": _read_facts(call.get("facts", {})),
        "kinds": call.get("kinds", {}),
        "turns": turns,
        "tool_calls": tools if are_all else None,
        "platform_tool_calls": () if are_all else tools,
        "conditions": _own_conditions(record.get("conditions")),
        "unfinished": record.get("unfinished") is True,
        "violations": split_names(call["violations"]) if "violations" in call else None,
    }
    try:
        return Transcript.model_validate(fields)
    except ValidationError as error:
        raise ValueError(explain(error, Transcript)[1]) from None


def _may_hide_tools(record: Record, logged: set[str]) -> bool:
    """Where nothing says who ran the LLM, a logged tool of the business's own shows that the platform runs those."""
    runs_llm = record.get(RUNS_LLM, True)
    return all(map(manages_the_call, logged)) if runs_llm is None else not runs_llm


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
    raise ValueError(f"the key 'turns' is missing, and this has {has}{MAPPING_ADVICE}")


def _own_conditions(written: Any) -> Any:
    """Transcripts of calls that we placed have them. Another tool's `conditions` is just one more extra key."""
    return written if isinstance(written, dict) and "clock" in written else None


def _read_facts(written: Any) -> Any:
    facts = parse_json(written) if isinstance(written, str) else written
    if not isinstance(facts, dict):
        return facts
    return {name.strip(): value for name, value in facts.items() if value not in (None, "")}
