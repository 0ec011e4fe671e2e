"""What every stored value shares."""

import hashlib
import json
import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer


class Value(BaseModel):
    """A frozen value that refuses unknown keys, so that a misspelt one is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, allow_inf_nan=False)


def stable_hash(*parts: object) -> str:
    """Hash JSON-like parts the same way in every process."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def derive_seed(*parts: object) -> int:
    """Key a random stream by its parts, so that removing one stream leaves the others unchanged."""
    return int(stable_hash(*parts)[:15], 16)


_MS_PER_UNIT = {"ms": 1, "s": 1000, "min": 60_000}


def _parse_duration_ms(written: Any) -> Any:
    if isinstance(written, int) and not isinstance(written, bool):
        return written
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?|\.\d+)\s*(ms|s|min)\s*", str(written))
    if not match:
        raise ValueError(f"{written!r} is not a duration; give its unit, as in 300ms, 8s or 2min")
    return round(float(match[1]) * _MS_PER_UNIT[match[2]])


def _one_or_many(written: Any) -> Any:
    return (written,) if isinstance(written, str) else written


DurationMs = Annotated[
    int,
    Field(ge=0, le=3_600_000),
    BeforeValidator(_parse_duration_ms, json_schema_input_type=str),
    PlainSerializer(lambda ms: f"{ms}ms", when_used="json"),
]
"""Milliseconds in code; written with a unit in files."""

Names = Annotated[tuple[str, ...], BeforeValidator(_one_or_many, json_schema_input_type=str | list[str])]
"""A list of strings that may be written as a single one."""
