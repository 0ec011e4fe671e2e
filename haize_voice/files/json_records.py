"""Objects from JSON Lines, from one JSON list, or from objects that simply follow each other."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from haize_voice.model.errors import InputError

MAX_JSON_DEPTH = 50

_BETWEEN_RECORDS = re.compile(r"(?:[\s,]|(?:#|//)[^\n]*)*+")
_TOO_DEEP = f"nested deeper than the limit of {MAX_JSON_DEPTH} levels"


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"duplicate key {key!r}")
        mapping[key] = value
    return mapping


# Decimals keep money exact. NaN is how pandas writes a missing value.
_DECODER = json.JSONDecoder(
    parse_float=Decimal, parse_constant=lambda _: None, object_pairs_hook=_unique_keys, strict=False
)


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for children in containers for child in children if isinstance(child, dict | list)]
        if not level:
            return
    raise ValueError(_TOO_DEEP)


def _decode_at(text: str, position: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, position)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except ArithmeticError:
        raise ValueError("a number is out of range") from None
    _check_depth([value])
    return value, end


def parse_json(text: str) -> Any:
    """One JSON value, such as a table's cell holds. Raises ValueError."""
    text = text.strip()
    try:
        value, end = _decode_at(text, 0)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg}): {text[:60]!r}") from None
    if text[end:]:
        raise ValueError(f"not valid JSON (more follows its end): {text[:60]!r}")
    return value


def json_records(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Each record with the line that it starts on."""
    position = _skip_gap(text, 0)
    in_list = text.startswith("[", position)
    position += in_list
    line, counted_to = 1, 0
    while (position := _skip_gap(text, position)) < len(text):
        line, counted_to = line + text.count("\n", counted_to, position), position
        if in_list and text[position] == "]":
            in_list, position = False, position + 1
            continue
        try:
            record, position = _decode_at(text, position)
        except json.JSONDecodeError as error:
            # A record that was cut short is noticed only on the next line.
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(
                f"the record that starts here is not valid JSON: {error.msg} ({where})", path, line
            ) from None
        except ValueError as error:
            raise InputError(str(error), path, line) from None
        yield line, record
    if in_list:
        raise InputError("the list has no closing ]; the file may have been cut short", path, line)


def _skip_gap(text: str, position: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, position)
    return gap.end() if gap else position
