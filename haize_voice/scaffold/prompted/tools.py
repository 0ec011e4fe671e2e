"""Finds the tools that a prompt names: in JSON, in a list or in prose."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from haize_voice.language.prompt_signs import AFTER_A_TOOLS_NAME, LISTED_ARGUMENTS
from haize_voice.language.prompt_tasks import as_task, task_verb
from haize_voice.language.tool_names import words_in_name

_MENTION = re.compile(
    r"(?<![\w{$.@/-])(?<!\{ )(?P<name>[a-z]+(?:(?:_[a-z0-9]+)+|(?:[A-Z][a-z0-9]+)+|(?=\(\w*[,):])))"
    r"[`*\"']*(?: ?\((?P<arguments>[^()]*)\))?"
)
_SCHEMA_KEYS = ("parameters", "input_schema", "inputSchema", "arguments", "args")
_TYPES = ("string", "str", "int", "integer", "number", "null", "none")
_JSON_START = re.compile(r'\{\s*"')


@dataclass
class Tool:
    name: str
    description: str = ""
    arguments: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each with the only values that it takes, where those are listed."""


def tools_in(prompt: str) -> list[Tool]:
    declared = {tool.name: tool for tool in _in_json(prompt)}
    tools = dict(declared)
    for tool in (tool for tool in _in_text(prompt) if tool.name not in declared):
        known = tools.setdefault(tool.name, tool)
        known.arguments, known.description = known.arguments or tool.arguments, known.description or tool.description
    arguments = {name for tool in tools.values() for name in tool.arguments}
    return [tool for tool in tools.values() if tool.name not in arguments]


def _in_json(prompt: str) -> Iterator[Tool]:
    end = 0
    for start in (found.start() for found in _JSON_START.finditer(prompt)):
        try:
            if start >= end:
                value, end = json.JSONDecoder().raw_decode(prompt, start)
                yield from _in_value(value)
        except (ValueError, RecursionError):
            continue


def _in_value(value: Any) -> Iterator[Tool]:
    if isinstance(value, dict) and isinstance(value.get("name"), str) and value.keys() & {"description", *_SCHEMA_KEYS}:
        schema: Any = next((value[key] for key in _SCHEMA_KEYS if key in value), {})
        yield Tool(value["name"], str(value.get("description", "")), _arguments_of(schema))
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _in_value(inner)


def _arguments_of(schema: Any) -> dict[str, tuple[str, ...]]:
    if isinstance(schema, list):
        return {str(one.get("name", "") if isinstance(one, dict) else one): () for one in schema}
    properties = schema.get("properties", {} if "type" in schema else schema) if isinstance(schema, dict) else {}
    arguments: dict[str, tuple[str, ...]] = {}
    for name, written in properties.items() if isinstance(properties, dict) else ():
        spec = written if isinstance(written, dict) else {}
        inner = spec["items"] if isinstance(spec.get("items"), dict) else spec
        values = inner["enum"] if isinstance(inner.get("enum"), list) else _alternatives(written)
        arguments |= _arguments_of(inner) if "properties" in inner else {name: tuple(map(str, values))}
    return arguments


def _in_text(prompt: str) -> Iterator[Tool]:
    for line in prompt.splitlines():
        for found in _MENTION.finditer(line):
            words = words_in_name(found["name"]).split()
            if found["arguments"] is None and not (
                task_verb(words[0]) or task_verb(words[-1]) or as_task(" ".join(words))
            ):
                continue
            rest = line[found.end() :]
            described, listed = AFTER_A_TOOLS_NAME.match(rest), LISTED_ARGUMENTS.search(rest)
            written = found["arguments"] or (listed["arguments"] if listed else "")
            arguments = _written_arguments(written)
            for name in (name for name, values in arguments.items() if not values):
                if listed := re.search(rf"\b{name} (?:is|can be)(?: one of)?:? ((?:\w+, )*\w+,? or \w+)", rest):
                    arguments[name] = tuple(re.split(r",? or |, ", listed[1]))
            yield Tool(found["name"], described["description"] if described else "", arguments)


def _written_arguments(written: str) -> dict[str, tuple[str, ...]]:
    """From `size: small|large, count=1, note?` or "a day, a time and the party size"."""
    arguments = {}
    for part in re.split(r",| and ", re.sub(r"\[[^\]]*\]|\([^)]*\)", "", written)):
        name, _, values = part.replace("=", ":").partition(":")
        values = "|".join(re.findall(r'"([^"]+)"', values)) if '"' in values else values
        if words := re.sub(r"^(?:an?|the|their) ", "", words_in_name(name)).split():
            arguments["_".join(words[:3])] = _alternatives(values)
    return arguments


def _alternatives(written: object) -> tuple[str, ...]:
    listed = re.findall(r"\w[\w -]*", written) if isinstance(written, str) and "|" in written else []
    return tuple(one.strip() for one in listed if one.strip().lower() not in _TYPES)
