"""A room: the direct sound, then a tail of noise that dies away."""

import numpy as np

from haize_voice.model.audio import Audio, to_samples
from haize_voice.perturb.dsp import as_audio, fft_size, seconds, white_noise
from haize_voice.perturb.spec import EffectContext, EffectSpec

_FIRST_REFLECTION_SAMPLES = to_samples(5)
_BALANCED_RT60_S = 0.8
"""The room in which the tail carries as much energy as the direct sound."""


def _impulse_response(rt60_s: float, rng: np.random.Generator) -> Audio:
    samples = max(1, to_samples(rt60_s * 1000))
    tail = white_noise(samples, rng) * 10 ** (-3 * seconds(samples) / rt60_s)
    tail *= np.sqrt(rt60_s / _BALANCED_RT60_S) / np.linalg.norm(tail)
    response = np.concatenate([[1.0], np.zeros(_FIRST_REFLECTION_SAMPLES), tail])
    return as_audio(response / np.linalg.norm(response))


def _reverberate(audio: Audio, context: EffectContext) -> Audio:
    response = _impulse_response(context.value, context.call_rng)
    samples = len(audio) + len(response) - 1
    size = fft_size(samples)
    return as_audio(np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(response, size), size)[:samples])


SPEC = EffectSpec(
    name="reverb",
    summary="a room, by the time its echo takes to fall 60 dB",
    unit="s RT60",
    phrase="reverb of {:g} s",
    neutral=0,
    limits=(0, 5),
    mild=0.15,
    harsh=1.2,
    ordinary=0.6,
    decimals=2,
    random=True,
    stage="room",
    process=_reverberate,
)
