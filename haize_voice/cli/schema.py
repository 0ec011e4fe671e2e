"""`haize-voice schema`: JSON Schemas for editors."""

import json
from typing import Annotated, Any, Literal

import typer

FileKind = Literal["scenario", "policy", "settings", "profile", "transcript"]


def command(name: Annotated[FileKind, typer.Argument(help="The kind of file.")]) -> None:
    """Print the JSON Schema of a file that you write."""
    typer.echo(json.dumps(schema_of(name), indent=2))


def schema_of(kind: FileKind) -> dict[str, Any]:
    from haize_voice.files.policies import PolicyFile
    from haize_voice.files.schemas import transcript_schema, yaml_schema
    from haize_voice.model.scenario import Scenario
    from haize_voice.model.settings import Settings
    from haize_voice.perturb.catalogue import EFFECTS
    from haize_voice.perturb.profiles import Profile

    if kind == "transcript":
        return transcript_schema()
    models: dict[str, Any] = {"scenario": Scenario, "policy": PolicyFile, "settings": Settings, "profile": Profile}
    return yaml_schema(models[kind], EFFECTS)
