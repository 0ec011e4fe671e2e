"""Runs a project's effects: seeded, one at a time, with what they return checked."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.model.custom_effect import EffectDefinition
from haize_voice.model.errors import InputError
from haize_voice.perturb.custom.sources import EffectSource
from haize_voice.perturb.dsp import as_audio, seconds
from haize_voice.perturb.spec import EffectContext
from haize_voice.speech.level import active_rms

_SILENT_BELOW = 1e-3
"""Of the level that went in."""
_HIGHEST_PEAK = 100
_MOST_TIMES_THE_LENGTH = 8
_LONGEST_TAIL_SAMPLES = 10 * SAMPLE_RATE_HZ

_GLOBAL_RANDOM = threading.Lock()
_LOADED: dict[str, EffectSource] = {}
"""By fingerprint, so two projects' effects of one name never meet. Only settings fill it, never a stored file."""


def keep_loaded(definition: EffectDefinition, source: EffectSource) -> None:
    _LOADED[definition.fingerprint] = source


def is_loaded(definition: EffectDefinition) -> bool:
    return definition.fingerprint in _LOADED


def process(name: str, definition: EffectDefinition, audio: Audio, context: EffectContext) -> Audio:
    if not is_loaded(definition):
        raise InputError(f"the settings do not declare the effect {name} as it was stored ({definition.source})")
    source, is_noise = _LOADED[definition.fingerprint], definition.stage == "background"
    # Noise is set against the level of what it is added to, and has to go on where nobody speaks.
    given = steady_sound(len(audio), context.speech_rms) if is_noise else audio
    if not given.any():
        return audio
    try:
        seed = int(context.rng.integers(2**32))
        result = run_checked(source, given, context.value, seed, context.is_speech and not context.is_span)
        if is_noise:
            return audio + added_noise(given, result)
    except InputError as error:
        raise InputError(f"the effect {name} ({definition.source}) failed: {error}") from error
    is_between_turns = not context.is_speech and active_rms(audio) < context.speech_rms / 2
    return _no_louder(as_audio(np.resize(result, len(audio))), audio) if is_between_turns else result


def _no_louder(result: Audio, given: Audio) -> Audio:
    """A normaliser would turn faint noise into a roar, which the check of fairness, hearing only turns, would miss."""
    level, limit = active_rms(result), active_rms(given)
    return result * (limit / level) if level > limit else result


def steady_sound(samples: int, rms: float) -> Audio:
    return as_audio(np.sqrt(2) * rms * np.cos(2 * np.pi * 440 * seconds(samples)))


def added_noise(given: Audio, result: Audio) -> Audio:
    if len(result) != len(given):
        raise InputError("it changes the length of the sound, so its `stage` cannot be background")
    return result - given


def run_checked(source: EffectSource, audio: Audio, value: float, seed: int, is_speech: bool = True) -> Audio:
    """Raises InputError, with the cause, unless it returns audio. Only a whole turn of speech must stay audible."""
    at = f"with {source.parameter} at {value:g}, " if source.parameter else ""
    try:
        with _seeded(seed), np.errstate(all="ignore"):
            number = int(value) if float(value).is_integer() else value
            result = source.call(audio.copy(), number, np.random.default_rng(seed))
    except (Exception, SystemExit) as error:
        raise InputError(f"{at}it raised {type(error).__name__}: {error}") from error
    if not isinstance(result, np.ndarray):
        raise InputError(f"{at}it returned {type(result).__name__}, not a numpy array")
    if fault := _fault_in(result, audio, is_speech):
        raise InputError(f"{at}it returned {fault}")
    return np.array(result, np.float32)


def _fault_in(result: Audio, given: Audio, is_speech: bool) -> str:
    if result.ndim != 1:
        return f"an array of shape {result.shape}, not one row of samples"
    if result.dtype.kind != "f":
        return f"{result.dtype} samples, not floats from -1 to 1"
    shortest = len(given) / _MOST_TIMES_THE_LENGTH if is_speech else 1
    longest = len(given) * _MOST_TIMES_THE_LENGTH + _LONGEST_TAIL_SAMPLES
    if not shortest <= len(result) <= longest:
        return f"{len(result)} samples for {len(given)}, past the limit of {_MOST_TIMES_THE_LENGTH} times either way"
    if not np.isfinite(result).all():
        return "NaN or infinite samples"
    if (peak := float(np.abs(result).max())) > _HIGHEST_PEAK:
        return f"samples as large as {peak:.0f}, not from -1 to 1"
    return "silence" if is_speech and result.std() < given.std() * _SILENT_BELOW else ""


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """audiomentations draws from the global generators, as users' code may, and turns are rendered on many threads."""
    with _GLOBAL_RANDOM:
        before, numpy_before = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(before)
            np.random.set_state(numpy_before)
