"""Objects from JSON Lines or from one JSON value, with exact numbers and no key given twice."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from haize_voice.model.errors import InputError

MAX_JSON_DEPTH = 50

_TOO_DEEP = f"nested deeper than the limit of {MAX_JSON_DEPTH} levels"


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"duplicate key {key!r}")
        mapping[key] = value
    return mapping


def parse_json(text: str) -> Any:
    """Raises ValueError."""
    try:
        # Decimals keep money exact. NaN is how pandas writes a missing value.
        value = json.loads(
            text, parse_float=Decimal, parse_constant=lambda _: None, object_pairs_hook=_unique_keys, strict=False
        )
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        raise ValueError(f"not valid JSON at {where}: {error.msg}") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except ArithmeticError:
        raise ValueError("a number is out of range") from None
    level: list[Any] = [[value]]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for children in containers for child in children if isinstance(child, dict | list)]
        if not level:
            return value
    raise ValueError(_TOO_DEEP)


def json_records(text: str, path: Path) -> Iterator[tuple[int | None, Any]]:
    """Each record, with its line if the file is JSON Lines."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    # An object fills the first line, and what comes next does not go on with it.
    is_lines = re.match(r"\s*\{.*\}[ \t]*(?:\n\s*+[^,}\]]|\s*\Z)", text)
    is_lists = len(lines) > 1 and re.match(r"\s*\[.*\][ \t]*\n\s*+\[", text)
    for number, written in lines if is_lines or is_lists else [(None, text)]:
        try:
            value = parse_json(written)
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        yield from ((number, record) for record in (value if isinstance(value, list) and not is_lists else [value]))
