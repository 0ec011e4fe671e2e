"""Loads users' own transcripts from JSON Lines, JSON, CSV, subtitles or plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from haize_voice.files.call_logs.exports import (
    content_parts,
    deepgram,
    elevenlabs,
    livekit,
    openai,
    retell,
    twilio,
    vapi,
)
from haize_voice.files.call_logs.json_records import json_records, parse_json
from haize_voice.files.call_logs.keys import CALL_KEYS, TURN_KEYS, TURN_LIST_KEYS, Record, plain_key, with_plain_keys
from haize_voice.files.call_logs.mapping import mapped_call, mapped_turn, value_at
from haize_voice.files.call_logs.records import to_transcript
from haize_voice.files.call_logs.shapes import as_turns, calls_in, with_turns_found
from haize_voice.files.call_logs.tables import NoHeaderError, TranscriptTable
from haize_voice.files.call_logs.text.dialogue import is_dialogue
from haize_voice.files.call_logs.text.layout import DialogueError
from haize_voice.files.call_logs.text.second_call import refuse_second_opening
from haize_voice.files.text_file import read_text
from haize_voice.model.errors import InputError
from haize_voice.model.settings import TranscriptFields, TranscriptFormat
from haize_voice.model.transcript import Transcript
from haize_voice.runtime.cache_scope import stop_caching_results

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LIST_KEYS = ("calls", "transcripts", "conversations", "data", "results", "items")
_WEBHOOKS = (vapi.call_in_webhook, retell.call_in_webhook, elevenlabs.call_in_webhook)
# OpenAI's comes last, since it takes any list of messages.
_READERS = (retell.read, vapi.read, elevenlabs.read, deepgram.read, twilio.read, livekit.read, openai.read)


@dataclass(frozen=True)
class _Entry:
    line: int | None
    value: Any
    is_webhook: bool = False
    """A platform reports on one call several times as it goes on."""
    is_whole_text: bool = False


def load_transcripts(path: Path | str, form: TranscriptFormat | None = None) -> list[Transcript]:
    """A call without an id is named after the file and its place in it."""
    stop_caching_results()
    path, form = Path(path), form or TranscriptFormat()
    calls: dict[str, Transcript] = {}
    number_by_id: dict[str, int] = {}
    for number, entry in enumerate(_entries(read_text(path), path, form), 1):
        try:
            call = to_transcript(_in_our_shape(entry.value, form.fields), f"{path.stem}-{number}", form)
            if entry.is_whole_text:
                refuse_second_opening(entry.value["turns"], form)
        except ValueError as error:
            if entry.is_whole_text and isinstance(error, DialogueError):
                raise InputError(error.problem, path, error.line) from None
            raise InputError(f"call {number}: {error}", path, entry.line) from None
        if (first := number_by_id.setdefault(call.id, number)) != number and not entry.is_webhook:
            raise InputError(f"call {number}: duplicate id {call.id!r}, first used by call {first}", path, entry.line)
        earlier = calls.get(call.id, call)
        fullest = max(call, earlier, key=_fullness)
        calls[call.id] = fullest.model_copy(update={"unfinished": call.unfinished and earlier.unfinished})
    if not calls:
        raise InputError("the file has no calls", path)
    turns = [turn for call in calls.values() for turn in call.turns]
    if turns and not any(turn.text for turn in turns):
        raise InputError("no turn of any call has text, so there is nothing to judge", path)
    return list(calls.values())


def _fullness(call: Transcript) -> tuple[int, int]:
    return len(call.seen_tool_calls), sum(len(turn.text) for turn in call.turns)


def _in_our_shape(value: Any, fields: TranscriptFields) -> Record:
    if not isinstance(value, dict):
        raise ValueError("expected a call: an object with `id`, `facts` and `turns`")
    call = with_plain_keys(value)
    for key in (*TURN_LIST_KEYS, plain_key(fields.turns or "turns")):
        if isinstance(call.get(key), str) and re.match(r"\s*\[\s*[{\]]", call[key]):
            call[key] = parse_json(call[key])
    call = mapped_call(call, fields)
    call |= {key: as_turns(call[key]) for key in CALL_KEYS["turns"] if key in call}
    return _from_a_platform(call) or _from_a_platform(found := with_turns_found(call)) or found


def _from_a_platform(call: Record) -> Record | None:
    return next(filter(None, (read(call) for read in _READERS)), None)


def _entries(text: str, path: Path, form: TranscriptFormat) -> Iterable[_Entry]:
    if not text.strip():
        return []
    if path.suffix.lower() in _JSON_SUFFIXES or re.match(r"\s*(?:\[\s*){0,2}\{", text):
        records = list(json_records(text, path))
        values = [value for _, value in records]
        if form.fields == TranscriptFields() and isinstance(values := as_turns(values), str):
            return [_Entry(1, {"turns": values})]
        lines = (line for line, _ in records)
        entries = [one for pair in zip(lines, values, strict=True) for one in _unwrapped(*pair, form.fields)]
        return _gathered(entries, form.fields) if _has_turns([one.value for one in entries], form.fields) else entries
    if not is_dialogue(text):
        try:
            return [_Entry(line, record) for line, record in TranscriptTable(text, path, form).records()]
        except NoHeaderError:
            if path.suffix.lower() in (".csv", ".tsv"):
                raise
    return [_Entry(None, {"turns": text}, is_whole_text=True)]


def _unwrapped(line: int | None, value: Any, fields: TranscriptFields) -> Iterator[_Entry]:
    """Takes calls out of lists, pages of a list endpoint, and webhooks."""
    if (inner := value_at(value, fields.calls)) is not None:
        fields = fields.model_copy(update={"calls": None})
        value = inner
    record = with_plain_keys(value)
    key = next((key for key in _LIST_KEYS if isinstance(record.get(key), list)), None)
    is_call = any(record.get(name) for name in TURN_LIST_KEYS) or value_at(value, fields.turns)
    if fields == TranscriptFields():
        value = as_turns(value)
    if isinstance(value, str):
        yield _Entry(line, {"turns": value} if is_dialogue(value) else value)
    elif isinstance(value, list):
        if _has_turns(value, fields):
            yield from _gathered([_Entry(line, item) for item in value], fields)
        else:
            yield from (entry for item in value for entry in _unwrapped(line, item, fields))
    elif call := next(filter(None, (find(record) for find in _WEBHOOKS)), None):
        added = {name: record[name] for name in (*CALL_KEYS["facts"], *CALL_KEYS["violations"]) if name in record}
        yield _Entry(line, call | added, is_webhook=True)
    elif key is None and not is_call and isinstance(value, dict) and (listed := calls_in(value)):
        yield from (_Entry(line, one) for one in listed)
    elif key is None or is_call or "turns" in record or elevenlabs.speech_to_text_channels(record):
        yield _Entry(line, value)
    elif _has_turns(record[key], fields) or livekit.is_silent_history(record):
        around = {name: item for name, item in record.items() if name != key}
        calls = _gathered([_Entry(line, item) for item in record[key]], fields) or [_Entry(line, {"turns": []})]
        yield from (_Entry(line, around | call.value) for call in calls)
    else:
        yield from _unwrapped(line, record[key], fields)


def _has_turns(values: list[Any], fields: TranscriptFields) -> bool:
    return any(_is_turn(value, fields) for value in values)


def _is_turn(value: Any, fields: TranscriptFields) -> bool:
    record = with_plain_keys(mapped_turn(value, fields))
    if any(isinstance(record.get(key), list) for key in CALL_KEYS["turns"]) or value_at(value, fields.turns):
        return False
    has_our_keys = all(record.keys() & set(TURN_KEYS[key]) for key in ("speaker", "text"))
    return has_our_keys or twilio.is_sentence(record) or content_parts.is_gemini_message(record)


def _gathered(entries: list[_Entry], fields: TranscriptFields) -> list[_Entry]:
    """The calls of a log that has a record for each turn."""
    turns = [with_plain_keys(entry.value) for entry in entries if _is_turn(entry.value, fields)]
    # An `id` names the call where turns share it, and otherwise only the turn.
    ids = [str(turn["id"]) for turn in turns if "id" in turn]
    id_keys = (*CALL_KEYS["id"][1:], *(["id"] if len(set(ids)) < len(ids) else []))

    def ids_in(record: Record, keys: Iterable[str] = id_keys) -> list[str]:
        return [str(one) for one in (value_at(record, fields.id), *map(record.get, keys)) if one is not None]

    known_ids = {one for turn in turns for one in ids_in(turn)[:1]}
    others = (with_plain_keys(entry.value) for entry in entries if not _is_turn(entry.value, fields))
    # A tool call's `call_id` or `id` may be its own, unless the log's other events use `call_id` for the call.
    names_calls = any(str(record.get("call_id")) in known_ids for record in others)
    sure_keys = CALL_KEYS["id"][1 if names_calls else 2 :]
    calls: dict[str | None, _Entry] = {}
    call_id: str | None = None
    opening: list[Any] = []
    for entry in entries:
        record = with_plain_keys(entry.value)
        if known_ids:
            named = [one for one in ids_in(record) if one in known_ids] or ids_in(record, sure_keys)
            call_id = next(iter(named), call_id)
        else:
            call_id = deepgram.call_begun_by(record) or call_id
        opening.append(entry.value)
        if call_id is not None or calls or _is_turn(entry.value, fields):
            call = calls.setdefault(call_id, _Entry(entry.line, {"turns": []} | ({"id": call_id} if call_id else {})))
            call.value["turns"] += opening
            opening = []
    return list(calls.values())
