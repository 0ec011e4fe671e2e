"""YAML as a tree of text that remembers its lines. No scalar is typed here, so `No` and `0042` stay as written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from haize_voice.model.errors import InputError

MAX_DEPTH = 50
MAX_VALUES = 200_000
_CHARACTERS_PER_VALUE = 80
"""Long text counts as several values, so that aliases cannot multiply it without bound either."""

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STANDARD_TAGS = "tag:yaml.org,2002:"
_HARMLESS_TAGS = {_STANDARD_TAGS + name for name in ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")}
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_TAB_WIDTHS = (2, 4, 8)
_KEY_AND_VALUE = re.compile(r"\s*(?:- +)*(?:(?P<key>[\w-]+): +)?(?P<value>.*?)\s*")


@dataclass(frozen=True)
class Node:
    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    """For a mapping's value, the line of its key."""
    quoted: bool = False
    size: int = 1
    depth: int = 0

    def as_text(self) -> Any:
        """Lists and dicts, with every scalar a string or None."""
        if isinstance(self.value, dict):
            return {key: child.as_text() for key, child in self.value.items()}
        return [child.as_text() for child in self.value] if isinstance(self.value, list) else self.value


def parse_yaml(text: str, path: Path) -> Node:
    """YAML forbids indenting with tabs, but people do. That is accepted where no tab width gives another meaning."""
    try:
        return _Composer(text, path).document()
    except yaml.YAMLError as error:
        failure = error
    if not any("\t" in indent for indent in _INDENT.findall(text)):
        raise _syntax_error(failure, text, path)
    readings, failures = [], []
    for width in _TAB_WIDTHS:
        try:
            readings.append(_Composer(_with_spaces(text, width), path).document())
        except yaml.YAMLError as error:
            failures.append(_syntax_error(error, text, path))
    if not readings:
        raise max(failures, key=lambda error: error.line or 0)
    if any(reading.as_text() != readings[0].as_text() for reading in readings):
        line = _syntax_error(failure, text, path).line
        raise InputError("tabs and spaces are mixed so that the nesting is unclear; indent with spaces", path, line)
    return readings[0]


def _with_spaces(text: str, tab_width: int) -> str:
    return _INDENT.sub(lambda indent: indent[0].expandtabs(tab_width), text)


class _Composer:
    """Builds the tree from the parser's events, so that a limit is met before the rest of the file is read."""

    def __init__(self, text: str, path: Path) -> None:
        self._lines, self._path = text.split("\n"), path
        self._events: Iterator[Any] = yaml.parse(text, Loader=_LOADER)
        self._anchors: dict[str, Node] = {}
        self._values = 0

    def document(self) -> Node:
        documents = (
            self._node(next(self._events), 0) for event in self._events if isinstance(event, yaml.DocumentStartEvent)
        )
        filled = (document for document in documents if document.value is not None)
        first, second = next(filled, None), next(filled, None)
        if second is not None:
            raise InputError("a second document starts here; put it in a file of its own", self._path, second.line)
        return first or Node(None, 1)

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise InputError(
                    f"*{event.anchor} names no anchor; put text that starts with * in quotes", self._path, line
                )
            node = self._anchors[event.anchor]
            self._count(node.size, depth + node.depth, line)
            return node
        if event.tag and event.tag not in _HARMLESS_TAGS:
            tag = event.tag.replace(_STANDARD_TAGS, "!!")
            raise InputError(f"the tag {tag} is not supported; put text that starts with ! in quotes", self._path, line)
        before = self._values
        if isinstance(event, yaml.ScalarEvent):
            self._count(1 + len(event.value) // _CHARACTERS_PER_VALUE, depth, line)
            node = self._scalar(event, line, self._values - before)
        else:
            self._count(1, depth, line)
            children = list(self._children(depth + 1))
            value = children if isinstance(event, yaml.SequenceStartEvent) else self._mapping(children)
            height = 1 + max((child.depth for child in children), default=0)
            node = Node(value, line, size=self._values - before, depth=height)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _count(self, values: int, depth: int, line: int) -> None:
        self._values += values
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP, self._path, line)
        if self._values > MAX_VALUES:
            raise InputError(f"over the limit of {MAX_VALUES:,} values, with aliases expanded", self._path, line)

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth)

    def _scalar(self, event: Any, line: int, size: int) -> Node:
        if event.style or event.tag == _STANDARD_TAGS + "str":
            return Node(event.value, line, quoted=True, size=size)
        if event.value in ("", "~", "null"):
            return Node(None, line)
        self._refuse_lost_words(event, line)
        return Node(event.value, line, size=size)

    def _refuse_lost_words(self, event: Any, line: int) -> None:
        """In `say: order #4521` and `press: 1234 #`, YAML would quietly drop the end as a comment."""
        end = event.end_mark
        rest = self._lines[end.line][end.column : end.column + 80] if end.line < len(self._lines) else ""
        if re.match(r" #\d", rest) or (rest.rstrip() == " #" and event.value.isdecimal()):
            written = event.value + rest.rstrip()
            problem = f'YAML reads " #" as the start of a comment; put the text in quotes: "{written}"'
            raise InputError(problem, self._path, line)

    def _mapping(self, children: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, child in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                problem = _quoting_advice(self._lines[min(key.line, len(self._lines)) - 1]) or "a key must be text"
                raise InputError(problem, self._path, key.line)
            if key.value in own:
                problem = f"duplicate key {key.value!r}; it is also on line {own[key.value].line}"
                raise InputError(problem, self._path, key.line)
            if key.value == "<<" and not key.quoted:
                merged = self._merge_sources(child) | merged
            else:
                own[key.value] = Node(child.value, key.line, child.quoted, child.size, child.depth)
        return merged | own

    def _merge_sources(self, node: Node) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        for source in node.value if isinstance(node.value, list) else [node]:
            if not isinstance(source.value, dict):
                raise InputError("<< can merge only mappings", self._path, source.line)
            merged = source.value | merged
        return merged


def _syntax_error(error: Any, text: str, path: Path) -> InputError:
    if isinstance(error, yaml.reader.ReaderError):
        character = error.character if isinstance(error.character, int) else ord(error.character)
        line = text.count("\n", 0, max(text.find(chr(character)), 0)) + 1
        return InputError(f"remove the control character U+{character:04X}", path, line)
    if "nesting depth" in str(error.problem):  # libyaml looks ahead, and so can meet its own limit before ours
        return InputError(_TOO_DEEP, path, error.problem_mark.line + 1)
    lines = text.split("\n")
    context = error.context or ""
    # An unclosed quote or bracket, or a missing colon, is noticed lines after its cause.
    began_earlier = any(part in context for part in ("quoted scalar", "flow", "simple key"))
    line = min(
        (error.context_mark if began_earlier and error.context_mark else error.problem_mark).line + 1, len(lines)
    )
    advice = _quoting_advice(lines[line - 1]) or "check the indentation, colons, quotes and brackets here"
    return InputError(f"not valid YAML ({error.problem}); {advice}", path, line)


def _quoting_advice(line: str) -> str | None:
    parts = _KEY_AND_VALUE.fullmatch(line[:300])
    if not parts:
        return None
    value = parts["value"]
    if value.startswith('"') and "\\" in value:
        return "a backslash is special within double quotes; use single quotes, or / in a path"
    if value.startswith("'") and value.count("'") > 2:
        return "an apostrophe ends single quotes; use double quotes"
    if value.startswith("[") and re.search(r"\{\w+\}", value):
        return "within [...], put each text that has a {placeholder} in quotes"
    misleading_start = re.match(r"\{\{? *\w+ *\}|[*&@`%!|>]|\[[^\]]*\] *\w", value)
    has_colon = parts["key"] and ": " in value and not value.startswith(("{", "[", '"', "'"))
    if misleading_start or has_colon:
        key = f"{parts['key']}: " if parts["key"] else ""
        return f'put the text in quotes: {key}"{value}"'
    return None
