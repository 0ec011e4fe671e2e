"""Paths as they are stored and shown, without this machine's folders."""

from collections.abc import Iterable
from pathlib import Path

from haize_voice.model.effect import Effect


def from_project(path: Path) -> Path:
    """From the working folder, where it lies within that."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def portable_path(name_or_path: str | Path) -> str:
    """Of a path outside the working folder, only the last name is kept."""
    if not Path(name_or_path).is_absolute():
        return str(name_or_path)
    path = from_project(Path(name_or_path))
    return path.name if path.is_absolute() else path.as_posix()


def portable_effects(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """An option may name a recording."""
    return tuple(
        effect.model_copy(update={"options": {key: portable_path(text) for key, text in effect.options.items()}})
        for effect in effects
    )
