"""Reads the lists of a prompt, such as its tasks, its menu and its services."""

import re
from collections.abc import Iterator

_BULLET = re.compile(r"\s*(?:[-*•+]|\d+[.)])\s+")
_INLINE = re.compile(
    r"(?P<label>[^.:(]{2,60}?)"
    r"(?::| \(| (?:are|include|includes|offers?|sells?|serves?|comes? in|one of)\b:?) ?(?P<items>[^:]+)"
)
_BETWEEN_ITEMS = re.compile(r"[,;] (?:and |or )?| (?:and|or) | ?[/|] ?")


def plain_line(line: str) -> str:
    """Without its Markdown."""
    return re.sub(r"[*`]|^[#>\s]+|</?\w+>", "", _BULLET.sub("", line, 1) if _BULLET.match(line) else line).strip()


def lists_in(prompt: str) -> Iterator[tuple[str, list[str]]]:
    """Each with its label: bullets and table rows under the line above them, and "Sizes: small, medium or large"."""
    label, items = "", list[str]()
    for line in (*filter(str.strip, prompt.splitlines()), "#"):
        text = plain_line(line)
        if line.lstrip().startswith("|"):
            cell = text.strip("| ").partition("|")[0].strip()
            label, items = (f"{label} {items[0]}", []) if items and set(cell) <= set("-: ") else (label, [*items, cell])
        elif _BULLET.match(line):
            items += [text] if text else []
        elif not (items and line.startswith(" ")):
            if items := list(filter(None, items)):
                yield label, items
            label, items = text or line.strip("<> "), []
        for sentence in re.split(r"(?<=[.!?]) ", text):
            if inline := _INLINE.match(sentence):
                listed = re.sub(r" ?\([^)]*\)", "", inline["items"]).partition(")")[0].rstrip(".")
                if len(parts := list(filter(str.strip, _BETWEEN_ITEMS.split(listed)))) > 1:
                    yield inline["label"], parts
