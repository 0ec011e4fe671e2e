import json
from functools import cache
from pathlib import Path
from typing import get_args

import pytest
import yaml
from jsonschema import Draft202012Validator

from haize_voice.cli.schema import FileKind, schema_of
from haize_voice.files.scenarios import scenario_files
from haize_voice.model.bundled import bundled_folder

SCHEMAS = Path(__file__).resolve().parents[2] / "schemas"


@cache
def validator(kind):
    return Draft202012Validator(schema_of(kind))


@pytest.mark.parametrize("kind", get_args(FileKind))
def test_the_committed_schema_is_current(kind):
    committed = json.loads((SCHEMAS / f"{kind}.json").read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(committed)
    assert committed == schema_of(kind), f"run: haize-voice schema {kind} > schemas/{kind}.json"


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        ("scenario", scenario_files(bundled_folder("scenarios"))),
        ("policy", list(bundled_folder("scenarios").rglob("policy.yaml"))),
        ("profile", list(bundled_folder("perturbations").glob("profiles/*.yaml"))),
    ],
)
def test_bundled_files_validate(kind, paths):
    assert paths
    for path in paths:
        # An editor reads a date as text.
        content = json.loads(json.dumps(yaml.safe_load(path.read_bytes()), default=str))
        assert [error.message for error in validator(kind).iter_errors(content)] == [], path


@pytest.mark.parametrize(
    ("turn", "valid"),
    [
        ({"press": 1234}, True),
        ({"say": "a", "act": "b", "amount": "$5", "effects": ["ulaw", {"barge_in": "300ms"}]}, True),
        ({"say": "a", "effects": [{"name": "babble", "value": 10}]}, True),
        ({"sya": "a"}, False),
        ({"say": "a", "effects": [{"bable": 10}]}, False),
    ],
)
def test_the_scenario_schema_knows_short_forms_and_slips(turn, valid):
    assert validator("scenario").is_valid({"name": "a", "policy": "b", "caller": {"turns": [turn]}}) == valid


def test_the_transcript_schema():
    assert validator("transcript").is_valid({"id": 1, "more": 1, "turns": [{"role": "user", "content": "Hi"}]})
    assert not validator("transcript").is_valid({"id": 1, "turns": [{"text": "Hi"}]})


def test_the_command_prints_a_schema(cli):
    assert json.loads(cli("schema", "settings").stdout) == schema_of("settings")
