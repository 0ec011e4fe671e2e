"""Turns a declared transform or function into one kind of callable."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.model.custom_effect import CustomEffect
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.runtime.user_modules import function_in, load_module

_NEEDS_EXTRA = "it needs an extra: pip install 'haize-voice[audiomentations]'"
_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


@dataclass(frozen=True)
class EffectSource:
    call: Callable[[Audio, float, np.random.Generator], object]
    parameter: str | None
    whole_numbers: bool
    choices: tuple[float, ...] = ()
    """The only values that it takes, where it says so."""


def source_of(declared: CustomEffect) -> EffectSource:
    return _from_function(declared, declared.function) if declared.function else _from_transform(declared)


def _from_function(declared: CustomEffect, address: str) -> EffectSource:
    file, _, name = address.rpartition(":")
    function = function_in(load_module(file, "effect"), name, file)  # Anew, since it may have been edited.
    if not callable(function) or inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise InputError(f"{name} must be a plain function that returns the samples, with no `async` or `yield`")
    signature = inspect.signature(function)
    named = {key: one for key, one in list(signature.parameters.items())[2:] if one.kind in _NAMED}
    free = [key for key in named if key != "rng" and key not in declared.arguments]
    parameter = declared.parameter or (free[0] if free and declared.written_values else None)
    if declared.written_values and parameter is None:
        raise InputError(f"{name} must take the value too, as in {name}(samples, sample_rate, value)")
    _check_not_fixed(parameter, declared.arguments)

    def keywords(value: float, rng: np.random.Generator | None) -> dict[str, Any]:
        given = declared.arguments | ({parameter: value} if parameter else {})
        return given | ({"rng": rng} if "rng" in named else {})

    try:
        signature.bind(None, SAMPLE_RATE_HZ, **keywords(0, None))
    except TypeError as error:
        call = ", ".join(["samples", "sample_rate", *(f"{key}=..." for key in keywords(0, None))])
        raise InputError(f"{name} cannot be called as {name}({call}): {error}") from None
    return EffectSource(
        lambda audio, value, rng: function(audio, SAMPLE_RATE_HZ, **keywords(value, rng)),
        parameter,
        _takes_whole_numbers(named.get(parameter or "")),
    )


def _from_transform(declared: CustomEffect) -> EffectSource:
    transform = _transform_named(declared.audiomentations or "")
    accepted = {key: one for key, one in inspect.signature(transform).parameters.items() if one.kind in _NAMED}
    ranges = [key[4:] for key in accepted if key.startswith("min_") and f"max_{key[4:]}" in accepted]

    def keys_for(name: str, what: str) -> list[str]:
        if name == "p":
            raise InputError("leave `p` out: an effect applies wherever it is used")
        if name not in (*ranges, *accepted):
            known = [*ranges, *(key for key in accepted if key != "p" and key[4:] not in ranges)]
            raise InputError(unknown_name(f"{transform.__name__} {what}", name, known))
        return [f"min_{name}", f"max_{name}"] if name in ranges else [name]

    fixed = {key: value for name, value in declared.arguments.items() for key in keys_for(name, "argument")}
    parameter = declared.parameter or (ranges[0] if len(ranges) == 1 and declared.written_values else None)
    if declared.written_values and parameter is None:
        raise InputError(f"say which `parameter` takes the value: {', '.join(ranges or accepted)}")
    varied = keys_for(parameter, "parameter") if parameter else []
    for key in varied:
        _check_not_fixed(key, fixed)
    # Left as it is, it cuts the end off slowed speech, and the tail off a room.
    defaults = {"leave_length_unchanged": False} if "leave_length_unchanged" in accepted else {}

    @lru_cache(maxsize=8)  # Some keep the files that they have read.
    def at(value: float) -> Any:
        return transform(**defaults | fixed | dict.fromkeys(varied, value), p=1.0)

    def call(audio: Audio, value: float, rng: np.random.Generator) -> object:
        if transform.__name__ == "RoomSimulator":  # Its ray tracer has generators of its own.
            seed = int(rng.integers(2**31))
            import_module("pyroomacoustics").random.seed(numpy=seed, libroom=seed)
        try:
            return at(value)(audio, SAMPLE_RATE_HZ)
        except ValueError:
            if len(audio) >= SAMPLE_RATE_HZ:
                raise
            # Some refuse a sound as short as "No."
            return at(value)(np.resize(audio, SAMPLE_RATE_HZ), SAMPLE_RATE_HZ)[: len(audio)]

    return EffectSource(
        call,
        parameter,
        any(_takes_whole_numbers(accepted[key]) for key in varied),
        tuple(getattr(transform, "SUPPORTED_BITRATES", ())) if parameter == "bitrate" else (),
    )


def _transform_named(name: str) -> Any:
    try:
        import audiomentations
        from audiomentations.core.transforms_interface import BaseWaveformTransform
    except ImportError as error:
        raise InputError(f"{_NEEDS_EXTRA} ({error})") from None
    classes: Mapping[str, Any] = vars(audiomentations)
    known = [key for key, one in classes.items() if isinstance(one, type) and issubclass(one, BaseWaveformTransform)]
    if name not in known:
        raise InputError(unknown_name("audiomentations transform", name, known))
    return classes[name]


def _check_not_fixed(parameter: str | None, fixed: Collection[str]) -> None:
    if parameter in fixed:
        raise InputError(f"{parameter} takes the effect's value, so it cannot be under `arguments` too")


def _takes_whole_numbers(parameter: inspect.Parameter | None) -> bool:
    return parameter is not None and parameter.annotation in (int, "int")
