"""Named lines: the bundled profiles, and users' own by path."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from haize_voice.files.problems import name_place
from haize_voice.files.yaml_file import YamlFile, read_yaml
from haize_voice.model.base import Value
from haize_voice.model.bundled import bundled_folder
from haize_voice.model.custom_effect import NO_CUSTOM_EFFECTS, EffectDefinitions
from haize_voice.model.effect import Effect, with_definitions
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.perturb.catalogue import check_effect

_FOLDER = bundled_folder("perturbations") / "profiles"


def _fits_a_profile(effect: Effect) -> Effect:
    if effect.turn is not None:
        raise ValueError("a profile covers the whole call, so its effects take no `turn`")
    return effect


class Profile(Value):
    format: Literal[1] = 1
    description: str = ""
    effects: tuple[Annotated[Effect, AfterValidator(_fits_a_profile)], ...]


def profile_names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.yaml"))


def load_profile(name_or_path: str | Path, custom: EffectDefinitions = NO_CUSTOM_EFFECTS) -> tuple[Effect, ...]:
    return read_profile(name_or_path, custom).effects


def read_profile(name_or_path: str | Path, custom: EffectDefinitions = NO_CUSTOM_EFFECTS) -> Profile:
    file = read_yaml(_locate(name_or_path))
    profile = file.load(Profile)
    written = enumerate(with_definitions(profile.effects, custom))
    return profile.model_copy(update={"effects": tuple(_resolved(one, file, place, custom) for place, one in written)})


def _locate(name_or_path: str | Path) -> Path:
    if name_or_path in profile_names():
        return _FOLDER / f"{name_or_path}.yaml"
    path = Path(name_or_path)
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError("no such profile file", path)
    raise InputError(unknown_name("profile", str(name_or_path), profile_names()))


def _resolved(effect: Effect, file: YamlFile, position: int, custom: EffectDefinitions) -> Effect:
    if "path" in effect.options:
        recording = file.path.absolute().parent / Path(effect.options["path"]).expanduser()
        effect = effect.model_copy(update={"options": effect.options | {"path": str(recording)}})
    try:
        check_effect(effect, custom)
    except InputError as error:
        keys = "effects", position
        raise file.error(keys, f"{name_place(keys)}: {error.problem}") from None
    return effect
