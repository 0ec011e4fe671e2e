"""Loads haize-voice.yaml. Paths in it are relative to the file, wherever the command is run."""

import os
import re
from functools import reduce
from pathlib import Path
from typing import Any

from haize_voice.files.problems import KeyPath
from haize_voice.files.voice_files import resolve_voice_files
from haize_voice.files.yaml_file import YamlFile, read_yaml
from haize_voice.model.settings import ANSWERS_NAME, ENVIRONMENT_VARIABLE, LLM_ROLES, MODEL_ROLES, Settings

SETTINGS_NAMES = ("haize-voice.yaml", "haize-voice.yml")

_PATHS: tuple[KeyPath, ...] = (("ca_file",), ("hooks", "folder"), *(("llm", role, "adapter") for role in LLM_ROLES))
_NAMES_OR_PATHS: tuple[KeyPath, ...] = (
    ("judge",),
    *(("models", role) for role in MODEL_ROLES),
    *(("llm", role, "model") for role in LLM_ROLES),
)


def load_settings(path: Path | str | None = None) -> Settings:
    """Without a path: haize-voice.yaml in the working folder if it is there, else the defaults."""
    path = path or next((name for name in SETTINGS_NAMES if Path(name).is_file()), None)
    if path is None:
        return Settings()
    file = read_yaml(path, may_be_empty=True)
    data = file.data_for(Settings)
    file.validate(Settings, data)
    for keys in (*_PATHS, *_NAMES_OR_PATHS):
        owner: dict[Any, Any] = reduce(lambda mapping, key: mapping.get(key) or {}, keys[:-1], data)
        # With a `url`, the model's name is the server's own business.
        if owner.get(keys[-1]) and not owner.get("url") and _is_path(file, keys, owner[keys[-1]]):
            owner[keys[-1]] = str(file.absolute_path(keys, owner[keys[-1]]))
    resolve_voice_files(file, data, ("voices",))
    if not file.beside(".").samefile("."):
        _anchor_commands(file, data)
        data["answers"] = str(file.beside(data.get("answers") or ANSWERS_NAME))
    settings = file.validate(Settings, data)
    # An effect's files need not exist either, since a replay does without them.
    effects = {
        name: one.with_paths(lambda path: str(file.beside(path))) for name, one in settings.custom_effects.items()
    }
    return settings.model_copy(update={"custom_effects": effects}) if effects else settings


def split_agent_file(agent: str) -> tuple[str, str]:
    """The Python file that an address names, or nothing, and any `:function` after it."""
    match = re.fullmatch(r"(.+\.py)(:[^:]*)?", agent) if "://" not in agent else None
    return (match[1], match[2] or "") if match else ("", "")


def _anchor_commands(file: YamlFile, data: dict[str, Any]) -> None:
    """The agent's file need not exist: a flag may replace it, and some commands call no agent."""
    place, function = split_agent_file((data.get("agent") or "").strip())
    if place and not place.startswith("${"):
        data["agent"] = f"{file.beside(place)}{function}"
    if data.get("hooks") and not data["hooks"].get("folder"):
        data["hooks"]["folder"] = str(file.beside("."))


def _is_path(file: YamlFile, keys: KeyPath, written: str) -> bool:
    """A bare word such as `base` is always a name. `owner/name` is a hub id unless such a folder exists."""
    if ENVIRONMENT_VARIABLE.search(written):
        return False
    if keys in _PATHS or written.startswith((".", "~/")):
        return True
    return "/" in written and os.access(file.beside(written), os.F_OK)
