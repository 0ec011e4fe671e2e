"""Reads a YAML file into a model. The model's annotations decide what each scalar is, and errors name their line."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from haize_voice.files.problems import KeyPath, alternatives, explain, field_types, newer_format, type_within
from haize_voice.files.text_file import read_text
from haize_voice.files.yaml_tree import Node, parse_yaml
from haize_voice.language.written_money import as_money
from haize_voice.model.errors import InputError

MAX_YAML_BYTES = 4 * 2**20

_JSON_SCALAR = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]+)?(?:e[+-]?[0-9]{1,2})?")

T = TypeVar("T", bound=BaseModel)


@dataclass(frozen=True)
class YamlFile:
    """A parsed file that can point at the line of any key."""

    path: Path
    root: Node

    def line_of(self, keys: KeyPath) -> int:
        """The line of the deepest of these keys that the file has."""
        node = self.root
        for key in keys:
            if isinstance(node.value, dict) and key in node.value:
                node = node.value[str(key)]
            elif isinstance(node.value, list) and isinstance(key, int) and key < len(node.value):
                node = node.value[key]
        return node.line

    def error(self, keys: KeyPath, problem: str) -> InputError:
        return InputError(problem, self.path, self.line_of(keys))

    def data_for(self, model: type[BaseModel]) -> Any:
        """The file's content, ready to be validated as this model."""
        written = self.root.value.get("format") if isinstance(self.root.value, dict) else None
        if written and (problem := newer_format(written.value, model)):
            raise self.error(("format",), problem)
        return self._typed(self.root, model)

    def validate(self, model: type[T], data: Any) -> T:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            raise self.error(*explain(error, model)) from None

    def load(self, model: type[T]) -> T:
        return self.validate(model, self.data_for(model))

    def absolute_path(self, keys: KeyPath, written: str) -> Path:
        """Resolve a path that the file gives against its own folder. It must exist."""
        candidates = (self.beside(written), self.beside(written.replace("\\", "/")))
        try:
            return next(path for path in candidates if path.exists()).resolve()
        except (StopIteration, OSError):
            raise self.error(keys, f"cannot find {written!r}; looked for {candidates[0]}") from None

    def beside(self, written: str) -> Path:
        at_home = written.startswith("~/")
        return Path(written).expanduser() if at_home else self.path.absolute().parent / written

    def _typed(self, node: Node, annotation: Any) -> Any:
        if isinstance(node.value, list):
            item_type = type_within(annotation, 0)
            return [self._typed(child, item_type) for child in node.value]
        if isinstance(node.value, dict):
            fields = {key for kind in alternatives(annotation) for key in field_types(kind)}
            # A known key with nothing after it, such as a list whose items are commented out, takes its default.
            return {
                key: self._typed(child, type_within(annotation, key))
                for key, child in node.value.items()
                if child.value is not None or key not in fields or _is_optional(type_within(annotation, key))
            }
        return None if node.value is None else self._scalar(node, node.value, alternatives(annotation))

    def _scalar(self, node: Node, text: str, kinds: list[Any]) -> Any:
        if kinds == [Any] and not node.quoted and _JSON_SCALAR.fullmatch(text.lower()):
            return json.loads(text.lower())
        if kinds == [Decimal] and "{" not in text:
            try:
                return as_money(text)
            except ValueError as error:
                raise InputError(str(error), self.path, node.line) from None
        choices = [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]
        return next((choice for choice in choices if str(choice).lower() == text.strip().lower()), text)


def _is_optional(annotation: Any) -> bool:
    return type(None) in get_args(annotation)


def read_yaml(path: Path | str, may_be_empty: bool = False) -> YamlFile:
    root = parse_yaml(read_text(path, MAX_YAML_BYTES), Path(path))
    if root.value is None and not may_be_empty:
        raise InputError("the file is empty", path)
    return YamlFile(Path(path), Node({}, 1) if root.value is None else root)


def load_yaml(path: Path | str, model: type[T]) -> T:
    return read_yaml(path).load(model)
