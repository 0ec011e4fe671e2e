"""Blocks of GitHub-flavoured Markdown, in which all words stay text."""

import re
from collections.abc import Sequence

from haize_voice.reports.wording import clipped

_MOST_ROWS = 100
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$@]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def section(title: str, body: str) -> list[str]:
    return [f"### {title}\n\n{body}"] if body else []


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([escaped(cell) for cell in row] for row in rows[:_MOST_ROWS])]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + _rest(len(rows)) if rows else ""


def bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {escaped(item)}" for item in items[:_MOST_ROWS]) + _rest(len(items))


def _rest(count: int) -> str:
    return f"\n\nAnd {count - _MOST_ROWS} more." if count > _MOST_ROWS else ""


def escaped(words: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", clipped(words).strip()))
