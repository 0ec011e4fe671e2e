"""Loads users' own transcripts from JSON Lines, JSON, CSV or plain text."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from haize_voice.files.json_records import json_records
from haize_voice.files.text_file import read_text
from haize_voice.files.transcript_dialogue import is_dialogue
from haize_voice.files.transcript_records import CALL_KEYS, TURN_KEYS, to_transcript, with_plain_keys
from haize_voice.files.transcript_tables import TranscriptTable
from haize_voice.model.errors import InputError
from haize_voice.model.transcript import Transcript
from haize_voice.runtime.cache_scope import stop_caching_results

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LIST_KEYS = ("calls", "transcripts", "conversations", "data")


def load_transcripts(path: Path | str) -> list[Transcript]:
    """A call without an id is named after the file and its place in it."""
    stop_caching_results()
    path = Path(path)
    transcripts: list[Transcript] = []
    number_by_id: dict[str, int] = {}
    for number, (line, record) in enumerate(_records(read_text(path), path), 1):
        try:
            transcript = to_transcript(record, default_id=f"{path.stem}-{number}")
        except ValueError as error:
            raise InputError(f"call {number}: {error}", path, line) from None
        if (first := number_by_id.setdefault(transcript.id, number)) != number:
            raise InputError(f"call {number}: duplicate id {transcript.id!r}, first used by call {first}", path, line)
        transcripts.append(transcript)
    if not transcripts:
        raise InputError("the file has no calls", path)
    if not any(turn.text for transcript in transcripts for turn in transcript.turns):
        raise InputError("no turn of any call has text, so there is nothing to judge", path)
    return transcripts


def _records(text: str, path: Path) -> Iterable[tuple[int | None, Any]]:
    if not text.strip():
        return []
    if path.suffix.lower() not in _JSON_SUFFIXES and not re.match(r"\s*(?:\[\s*)?\{", text):
        return [(1, {"turns": text})] if is_dialogue(text) else TranscriptTable(text, path).records()
    records = [(line, call) for line, record in json_records(text, path) for call in _unwrap(record)]
    return _gathered(records) if any(_is_turn(record) for _, record in records) else records


def _is_turn(record: Any) -> bool:
    if not isinstance(record, dict) or any(isinstance(record.get(key), list) for key in CALL_KEYS["turns"]):
        return False
    return all(record.keys() & set(TURN_KEYS[key]) for key in ("speaker", "text"))


def _gathered(records: list[tuple[int | None, Any]]) -> Iterable[tuple[int | None, Any]]:
    """A log with a record for each turn. Its other events are passed over."""
    # An `id` names the call where turns share it, and otherwise only the turn.
    ids = [str(record["id"]) for _, record in records if _is_turn(record) and "id" in record]
    id_keys = (*CALL_KEYS["id"][1:], *(["id"] if len(set(ids)) < len(ids) else []))
    calls: dict[str | None, tuple[int | None, dict[str, Any]]] = {}
    call_id = None
    for line, record in records:
        given = with_plain_keys(record) if isinstance(record, dict) else {}
        if "type" in given and not given.keys() & {*TURN_KEYS["speaker"], *TURN_KEYS["tool_calls"], "name"}:
            continue
        if _is_turn(record):  # A tool call's `call_id` is its own.
            call_id = next((str(given[key]) for key in id_keys if key in given), call_id)
        calls.setdefault(call_id, (line, {"id": call_id, "turns": []}))[1]["turns"].append(record)
    return calls.values()


def _unwrap(record: Any) -> list[Any]:
    """Exports often put their calls under one key."""
    if isinstance(record, dict) and "turns" not in record:
        return next((record[key] for key in _LIST_KEYS if isinstance(record.get(key), list)), [record])
    return [record]
