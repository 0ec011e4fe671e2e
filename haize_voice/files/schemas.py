"""JSON Schemas of the files as users write them, for editors. Loading stays the last word on what is valid."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from haize_voice.files.call_logs.keys import CALL_KEYS, TOOL_KEYS, TURN_KEYS, TURN_LIST_KEYS
from haize_voice.language.kinds import KINDS
from haize_voice.language.labels import SPEAKERS

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_ANY_SCALAR = ["string", "number", "boolean"]
_NAMES: Schema = {"type": ["array", "string", "null"], "items": {"type": "string"}}
_NUMBER: Schema = {"type": ["number", "string", "null"]}


def yaml_schema(model: type[BaseModel], effect_names: Iterable[str] = ()) -> Schema:
    schema = model.model_json_schema()
    _as_an_editor_types_it(schema)
    if effect := schema.get("$defs", {}).get("Effect"):
        schema["$defs"]["Effect"] = _with_short_forms(effect, sorted(effect_names))
    return {"$schema": _DIALECT, **schema}


def _as_an_editor_types_it(schema: Schema) -> None:
    """To an editor, `press: 1234` is a number; we read it as text. A pattern would also refuse placeholders."""
    if schema.get("type") == "string" and not schema.keys() & {"enum", "const"}:
        schema["type"] = _ANY_SCALAR
        schema.pop("pattern", None)
    for field in schema.get("properties", {}).values():
        field.pop("title", None)
        if field.get("default") is None or isinstance(field["default"], dict | list):
            field.pop("default", None)
        elif field.get("type") == "string" and isinstance(field["default"], int):
            field["default"] = f"{field['default']}ms"
    children = [*schema.get("$defs", {}).values(), *schema.get("properties", {}).values()]
    children += [*schema.get("anyOf", ()), *schema.get("prefixItems", ())]
    for child in (*children, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(child, dict):
            _as_an_editor_types_it(child)


def _with_short_forms(effect: Schema, names: list[str]) -> Schema:
    fields = effect["properties"] | {"name": {"enum": names}, "value": _NUMBER}
    beside = {key: field for key, field in fields.items() if key not in ("name", "value")}
    short = {
        "type": "object",
        "properties": beside | {name: {"type": [*_ANY_SCALAR, "null"]} for name in names},
        "oneOf": [{"required": [name]} for name in names],
        "additionalProperties": False,
    }
    description = effect.pop("description")
    return {"description": description, "anyOf": [{"enum": names}, short, effect | {"properties": fields}]}


def transcript_schema() -> Schema:
    """One call: a line of a JSON Lines file. Keys that we do not read are allowed."""
    tool_fields: dict[str, Schema] = {
        "name": {"type": "string"},
        "arguments": {"type": ["object", "string"]},
        "at_ms": _NUMBER,
        "after_turns": _NUMBER,
    }
    tools = {"type": ["array", "null"], "items": _record(TOOL_KEYS, tool_fields)}
    turn_fields: dict[str, Schema] = {
        "speaker": {"type": "string", "examples": list(SPEAKERS)},
        "text": {"type": ["string", "number", "array", "null"]},
        "acts": _NAMES | {"description": "What the caller meant. Inferred when absent."},
        "tool_calls": tools,
        **dict.fromkeys(("amount", "start_ms", "end_ms", "start", "end"), _NUMBER),
    }
    call_fields: dict[str, Schema] = {
        "id": {"type": ["string", "integer"]},
        "facts": {"type": "object", "additionalProperties": {"type": [*_ANY_SCALAR, "null"]}},
        "kinds": {"type": "object", "additionalProperties": {"enum": list(KINDS)}},
        "turns": {"type": ["array", "string"], "items": _record(TURN_KEYS, turn_fields, required="speaker")},
        "tool_calls": tools,
        "violations": _NAMES | {"description": "Labels: the ids of the rules that the call breaks."},
    }
    keys = CALL_KEYS | {"turns": TURN_LIST_KEYS}
    return {"$schema": _DIALECT, "title": "Transcript", **_record(keys, call_fields, required="turns")}


def _record(synonyms: Mapping[str, tuple[str, ...]], fields: Mapping[str, Schema], required: str = "") -> Schema:
    needs = {"anyOf": [{"required": [name]} for name in synonyms[required]]} if required else {}
    return {"type": "object", "properties": dict(fields), **needs}
