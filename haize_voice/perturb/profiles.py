"""Named lines: the bundled profiles, and users' own by path."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from haize_voice.files.yaml_file import load_yaml
from haize_voice.model.base import Value
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.effect import Effect
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.perturb.catalogue import EFFECTS, check_effect

_FOLDER = bundled_folder("perturbations") / "profiles"


def _fits_a_profile(effect: Effect) -> Effect:
    """Checks what it can while the file is read, so that errors name their line."""
    if effect.turn is not None:
        raise ValueError("a profile covers the whole call, so its effects take no `turn`")
    # A path is relative to the file, so it is checked once that is known.
    if "path" not in effect.options or effect.name not in EFFECTS:
        try:
            check_effect(effect)
        except InputError as error:
            raise ValueError(error.problem) from None
    return effect


class Profile(Value):
    format: Literal[1] = 1
    description: str = ""
    effects: tuple[Annotated[Effect, AfterValidator(_fits_a_profile)], ...]


def profile_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def load_profile(name_or_path: str | Path) -> tuple[Effect, ...]:
    return read_profile(name_or_path).effects


def read_profile(name_or_path: str | Path) -> Profile:
    path = _locate(name_or_path)
    profile = load_yaml(path, Profile)
    return profile.model_copy(update={"effects": tuple(_resolved(effect, path) for effect in profile.effects)})


def _locate(name_or_path: str | Path) -> Path:
    if name_or_path in profile_names():
        return _FOLDER / f"{name_or_path}.yaml"
    path = Path(name_or_path)
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError("no such profile file", path)
    raise InputError(unknown_name("profile", str(name_or_path), profile_names()))


def _resolved(effect: Effect, profile_path: Path) -> Effect:
    if "path" not in effect.options:
        return effect
    recording = profile_path.absolute().parent / Path(effect.options["path"]).expanduser()
    resolved = effect.model_copy(update={"options": effect.options | {"path": str(recording)}})
    try:
        check_effect(resolved)
    except InputError as error:
        raise InputError(error.problem, profile_path) from None
    return resolved
