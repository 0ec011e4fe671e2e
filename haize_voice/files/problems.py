"""Turns a model's validation errors into one plain sentence and the keys that lead to its place."""

import re
from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from haize_voice.model.errors import EntryError, unknown_name

KeyPath = tuple[str | int, ...]

_EXPECTED = {
    "string_type": "text",
    "tuple_type": "a list",
    "list_type": "a list",
    "dict_type": "keys with values",
    "model_type": "keys with values",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number, as in 1.5",
}


def alternatives(annotation: Any) -> list[Any]:
    """The plain types that an annotation allows, apart from None."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return alternatives(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [kind for member in get_args(annotation) for kind in alternatives(member)]
    return [] if annotation is NoneType else [annotation]


def field_types(kind: Any) -> dict[str, Any]:
    """A model's annotations by the key that a file uses; empty for any other type."""
    if get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel):
        return {field.alias or name: field.annotation for name, field in kind.model_fields.items()}
    return {}


def type_within(annotation: Any, key: str | int) -> Any:
    """The annotation of what stands under a key or at an index; `object` where nothing is known."""
    for kind in alternatives(annotation):
        origin, arguments = get_origin(kind), get_args(kind)
        if kind is Any:
            return Any
        if isinstance(key, int) and origin in (tuple, list) and arguments:
            return arguments[0]
        if isinstance(key, str) and origin is dict:
            return arguments[1]
        if key in (fields := field_types(kind)):
            return fields[str(key)]
    return object


def newer_format(written: object, model: type[BaseModel]) -> str | None:
    """The complaint about a `format` from the future, which must come before any about the keys that it brings."""
    if "format" not in model.model_fields or not re.fullmatch(r"[0-9]{1,9}", str(written)):
        return None
    known = model.model_fields["format"].default
    if isinstance(known, int) and int(str(written)) > known:
        return f"this file is in format {written}, but this haize-voice reads up to format {known}; upgrade haize-voice"
    return None


def name_place(keys: Sequence[str | int]) -> str:
    """As in `caller.turns[2].say`. People count from one."""
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def explain(error: ValidationError, model: type[BaseModel]) -> tuple[KeyPath, str]:
    """Pick the error that most likely caused the rest: a misspelt key also leaves the right one missing."""
    details = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
    keys = details["loc"]
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, EntryError):
        keys = (*keys, cause.name)
    if details["type"] == "extra_forbidden":
        place, problem = keys[:-1], _unknown_key(details, model)
    elif details["type"] == "missing" and isinstance(keys[-1], str):
        place, problem = keys[:-1], f"the key {keys[-1]!r} is missing"
    else:
        place, problem = keys, str(cause) if cause else _wrong_value(details)
    return keys, f"{name_place(place)}: {problem}" if place else problem


def _unknown_key(details: ErrorDetails, model: type[BaseModel]) -> str:
    *parents, key = details["loc"]
    annotation: Any = model
    for parent in parents:
        annotation = type_within(annotation, parent)
    known = [name for kind in alternatives(annotation) for name in field_types(kind)]
    name = str(key)
    if name.lower() in known:
        return f"unknown key {name!r}; did you mean {name.lower()!r}?"
    if details["input"] is None and " " in name:
        return f"unknown key {name!r}; within {{...}}, put text that has a comma in quotes"
    return unknown_name("key", name[:80], known)


def _wrong_value(details: ErrorDetails) -> str:
    found, kind, context = details["input"], details["type"], details.get("ctx", {})
    if kind == "string_type" and isinstance(found, dict) and len(found) == 1:
        ((key, value),) = found.items()
        return "put the text in quotes: " + (f'"{{{key}}}"' if value is None else f'"{key}: {value}"')
    if kind == "literal_error" and isinstance(found, str) and (choices := re.findall(r"'(.*?)'", context["expected"])):
        return unknown_name("value", found[:80], choices)
    if kind == "too_long":
        return f"over the limit of {context['max_length']} items"
    if kind == "too_short":
        return f"needs at least {context['min_length']} item(s)"
    if kind in _EXPECTED:
        return f"expected {_EXPECTED[kind]}, but found {_describe(found)}"
    return f"{details['msg'].removeprefix('Input ')}, but found {_describe(found)}"


def _describe(found: object) -> str:
    if isinstance(found, dict):
        return "keys with values"
    if isinstance(found, list | tuple):
        return "a list"
    return "nothing" if found is None else repr(str(found)[:60])
