"""Loads the effects that the settings declare, and tries each before any call depends on it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_samples
from haize_voice.model.base import stable_hash
from haize_voice.model.custom_effect import CustomEffect, EffectDefinition, EffectScale, names_files
from haize_voice.model.errors import InputError
from haize_voice.model.secrets import HIDDEN, is_secret_name
from haize_voice.perturb.custom.running import added_noise, keep_loaded, run_checked
from haize_voice.perturb.custom.sources import EffectSource, source_of
from haize_voice.perturb.custom.spec import custom_spec
from haize_voice.perturb.dsp import as_audio, seconds, white_noise
from haize_voice.perturb.recordings import RECORDING_SUFFIXES
from haize_voice.runtime.memo import content_key
from haize_voice.speech.level import normalise_speech

_TRIED_STRENGTHS = (0.0, 0.23, 0.58, 1.0)
_TRIED_SEEDS = range(1, 5)
_SAME_WITHIN = 1e-5
_HASHED_BYTES_OF_A_RECORDING = 2**16


def load_effects(declared: Mapping[str, CustomEffect]) -> dict[str, EffectDefinition]:
    """This runs their code, so give it only what the user's own settings hold."""
    definitions = {}
    for name, effect in declared.items():
        try:
            fingerprint, source = _fingerprint(effect), source_of(effect)
            definitions[name] = _tried(_defined(effect, source, fingerprint), source)
        except (InputError, OSError) as error:
            raise InputError(f"custom_effects.{name}: {error}") from error
        keep_loaded(definitions[name], source)
    return definitions


def _fingerprint(effect: CustomEffect) -> str:
    by_content = effect.with_paths(_content_hash)
    sound = by_content.model_dump(include={"audiomentations", "function", "parameter", "arguments", "stage"})
    return stable_hash(sound)[:16]


def _content_hash(written: str) -> str:
    path = Path(written)
    if path.is_file():
        return content_key(path.read_bytes().replace(b"\r\n", b"\n"))  # A checkout on Windows changes line ends.
    if not path.is_dir():
        raise InputError("no such file or folder", path)
    parts: list[str | bytes] = []
    for file in sorted(path.rglob("*")):  # A folder of noise may hold gigabytes.
        name = file.relative_to(path).as_posix()
        if file.suffix.lower() in RECORDING_SUFFIXES and "/." not in f"/{name}" and file.is_file():
            with file.open("rb") as recording:
                parts.append(content_key(name, str(file.stat().st_size), recording.read(_HASHED_BYTES_OF_A_RECORDING)))
    return content_key(*parts)


def _defined(effect: CustomEffect, source: EffectSource, fingerprint: str) -> EffectDefinition:
    shown = effect.with_paths(lambda path: Path(path).name)
    scale: dict[str, Any] = shown.model_dump(mode="json", include=set(EffectScale.model_fields))
    scale["parameter"] = source.parameter
    scale["arguments"] |= {key: HIDDEN for key in shown.arguments if is_secret_name(key) and not names_files(key)}
    for value in (*effect.written_values, *([] if effect.ordinary is None else [effect.ordinary])):
        if source.whole_numbers and not value.is_integer():
            raise InputError(f"{source.parameter} takes whole numbers, not {value:g}")
        if source.choices and value not in source.choices:
            raise InputError(f"{source.parameter} cannot be {value:g}; choose from {str(source.choices)[1:-1]}")
    if source.choices and effect.mild is not None:
        levels = sorted(filter(effect.has_value, source.choices), reverse=effect.mild == max(effect.written_values))
        scale |= {"mild": None, "harsh": None, "levels": levels}
    name = shown.function or f"audiomentations.{shown.audiomentations}"
    return EffectDefinition(**scale, source=name, fingerprint=fingerprint, whole_numbers=source.whole_numbers)


def _tried(definition: EffectDefinition, source: EffectSource) -> EffectDefinition:
    """With whether it is random, which only trying it can tell."""
    spec, sound = custom_spec("", definition), _like_speech()
    values = [*dict.fromkeys(definition.levels or [spec.value_at(each) or 0.0 for each in _TRIED_STRENGTHS])]
    mild, *between, harsh = values if len(values) > 1 else values * 2
    first, _ = (run_checked(source, sound, value, 0) for value in (harsh, mild))
    for value in between:
        try:
            run_checked(source, sound, value, 0)
        except InputError as error:
            advice = "" if definition.levels else ". If it takes only some values, list them as `levels`"
            raise InputError(f"{error}{advice}") from error
    word = sound[to_samples(100) : to_samples(300)]
    words = [run_checked(source, word, harsh, seed, is_speech=False) for seed in (0, 1)]
    if not _is_same(first, run_checked(source, sound, harsh, 0)):
        problem = "the same seed gave different sounds, so a run could not be repeated"
        raise InputError(f"{problem}. A function may draw from an `rng` argument, `random` or `numpy.random`")
    others = [run_checked(source, sound, harsh, seed) for seed in _TRIED_SEEDS]
    if all(_is_same(sound, result) for result in (first, *others)):
        raise InputError("it leaves the sound as it is" + ", even at its harshest" * bool(source.parameter))
    if definition.stage == "background":
        inverted = run_checked(source, -sound, harsh, 0)
        if not _is_same(added_noise(sound, first), added_noise(-sound, inverted)):
            raise InputError("it does more than add noise, so its `stage` cannot be background; use line")
    is_steady = _is_same(words[0], words[1]) and all(_is_same(first, other) for other in others)
    return definition.model_copy(update={"random": not is_steady})


def _like_speech() -> Audio:
    """Two seconds of voiced syllables with breath between them, at the level of speech."""
    time_s = seconds(2 * SAMPLE_RATE_HZ)
    phase = 2 * np.pi * (140 * time_s + 10 * time_s**2)
    voiced = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 40))
    syllables = np.sin(2 * np.pi * 1.25 * time_s) ** 4
    breath = white_noise(len(time_s), np.random.default_rng(0))
    return normalise_speech(as_audio((voiced + 0.2 * breath) * syllables + 0.002 * breath))


def _is_same(first: Audio, second: Audio) -> bool:
    return len(first) == len(second) and np.allclose(first, second, atol=_SAME_WITHIN)
