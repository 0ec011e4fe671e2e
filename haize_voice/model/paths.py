"""Paths into JSON values."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any


def find(value: Any, path: str) -> Any:
    """Follow a path such as `choices.0.text`. None where it leads nowhere."""
    for step in path.split(".") if path else ():
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and re.fullmatch(r"-?[0-9]+", step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def find_all(value: Any, path: str) -> list[Any]:
    """As `find`, where a step `*` stands for every item of a list."""
    before, star, after = f".{path}.".partition(".*.")
    found = find(value, before.strip("."))
    if not star:
        return [found]
    items = found if isinstance(found, list) and found else [None]
    return [one for item in items for one in find_all(item, after.strip("."))]


def walk(value: Any) -> Iterator[tuple[str, Any]]:
    """Everything within a value, with its path, the shallowest first."""
    waiting = deque([("", value)])
    while waiting:
        prefix, parent = waiting.popleft()
        if isinstance(parent, dict | list):
            for key, child in parent.items() if isinstance(parent, dict) else enumerate(parent):
                yield f"{prefix}{key}", child
                waiting.append((f"{prefix}{key}.", child))
