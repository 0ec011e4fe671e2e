"""A list of names within a sentence."""

from collections.abc import Iterable


def some_of(names: Iterable[str], most: int = 4) -> str:
    """Each once, and past `most` only their count."""
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:most]) + (f" and {len(distinct) - most} more" if distinct[most:] else "")
