"""Loads users' own transcripts from JSON Lines, JSON or CSV."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from haize_voice.model.errors import InputError
from haize_voice.model.files.json_records import json_records
from haize_voice.model.files.text_file import read_text
from haize_voice.model.files.transcript_records import to_transcript
from haize_voice.model.files.transcript_tables import TranscriptTable
from haize_voice.model.hub import stop_caching_results
from haize_voice.model.transcript import Transcript

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LIST_KEYS = ("calls", "transcripts", "conversations", "data")


def load_transcripts(path: Path | str) -> list[Transcript]:
    """A call without an id is named after the file and its place in it."""
    stop_caching_results()
    path = Path(path)
    transcripts: list[Transcript] = []
    line_by_id: dict[str, int] = {}
    for number, (line, record) in enumerate(_records(read_text(path), path), 1):
        try:
            transcript = to_transcript(record, default_id=f"{path.stem}-{number}")
        except ValueError as error:
            raise InputError(f"call {number}: {error}", path, line) from None
        if transcript.id in line_by_id:
            raise InputError(
                f"duplicate id {transcript.id!r}, first used on line {line_by_id[transcript.id]}", path, line
            )
        line_by_id[transcript.id] = line
        transcripts.append(transcript)
    if not transcripts:
        raise InputError("the file has no calls", path)
    if not any(turn.text for transcript in transcripts for turn in transcript.turns):
        raise InputError("no turn of any call has text, so there is nothing to judge", path)
    return transcripts


def _records(text: str, path: Path) -> Iterable[tuple[int, Any]]:
    if not text.strip():
        return []
    if path.suffix.lower() not in _JSON_SUFFIXES and not re.match(r"\s*(?:\[\s*)?\{", text):
        return TranscriptTable(text, path).records()
    return ((line, call) for line, record in json_records(text, path) for call in _unwrap(record))


def _unwrap(record: Any) -> list[Any]:
    """Exports often put their calls under one key."""
    if isinstance(record, dict) and "turns" not in record:
        return next((record[key] for key in _LIST_KEYS if isinstance(record.get(key), list)), [record])
    return [record]
