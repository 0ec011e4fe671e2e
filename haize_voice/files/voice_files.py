"""Finds the Piper files among the voices that a user's file names."""

import re
from typing import Any

from haize_voice.files.problems import KeyPath
from haize_voice.files.yaml_file import YamlFile


def resolve_voice_files(file: YamlFile, owner: dict[str, Any], keys: KeyPath) -> None:
    """Make absolute those under the last key, which holds one voice or a list."""

    def resolved(voice: Any) -> Any:
        if isinstance(voice, list):
            return [resolved(one) for one in voice]
        named = re.fullmatch(r"(.*\.onnx)(#[^#]*)?", voice) if isinstance(voice, str) else None
        return f"{file.absolute_path(keys, named[1])}{named[2] or ''}" if named else voice

    if (key := str(keys[-1])) in owner:
        owner[key] = resolved(owner[key])
