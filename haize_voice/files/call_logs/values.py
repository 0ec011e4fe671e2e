"""Picks known keys, lists and names out of a record. Problems are raised as ValueError."""

import difflib
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from haize_voice.files.call_logs.json_records import parse_json
from haize_voice.files.call_logs.keys import (
    with_plain_keys,
)

MAPPING_ADVICE = "; if it has another name, give that under `transcripts.fields` in haize-voice.yaml"
_NO_NAMES = ("none", "-", "n/a", "na")


def split_names(written: Any) -> Any:
    """Rule ids or acts, as a list or in one string."""
    if isinstance(written, list):
        return [str(name).strip() if type(name) in (str, int) else name for name in written]
    if not isinstance(written, str):
        return written
    names = (name.strip(" \t'\"") for name in re.split(r"[,;|\n]", written.strip().strip("[]")))
    return [name for name in names if name and name.lower() not in _NO_NAMES]


def known_keys(record: dict[str, Any], synonyms: Mapping[str, Iterable[str]]) -> dict[str, Any]:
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


def as_list(written: Any, key: str) -> list[Any]:
    value = parse_json(written) if isinstance(written, str) else written
    if not isinstance(value, list):
        raise ValueError(f"{key}: expected a list")
    return value
