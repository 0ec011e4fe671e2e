"""`haize-voice schema`: JSON Schemas for editors."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import typer

from haize_voice.cli.flags import ConfigFlag

FileKind = Literal["scenario", "policy", "settings", "profile", "transcript"]


def command(name: Annotated[FileKind, typer.Argument(help="The kind of file.")], config: ConfigFlag = None) -> None:
    """Print the JSON Schema of a file that you write, with the project's own effects."""
    from haize_voice.files.settings import load_settings

    custom_effects = load_settings(config).custom_effects if name in ("scenario", "profile") else {}
    typer.echo(json.dumps(schema_of(name, custom_effects), indent=2))


def schema_of(kind: FileKind, custom_effects: Iterable[str] = ()) -> dict[str, Any]:
    from haize_voice.files.policies import PolicyFile
    from haize_voice.files.schemas import transcript_schema, yaml_schema
    from haize_voice.model.scenario import Scenario
    from haize_voice.model.settings import Settings
    from haize_voice.perturb.catalogue import EFFECTS
    from haize_voice.perturb.profiles import Profile

    if kind == "transcript":
        return transcript_schema()
    models: dict[str, Any] = {"scenario": Scenario, "policy": PolicyFile, "settings": Settings, "profile": Profile}
    return yaml_schema(models[kind], [*EFFECTS, *custom_effects])
