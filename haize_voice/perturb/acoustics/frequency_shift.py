"""Every frequency moved by the same offset, as on a mistuned carrier. Harmonics stop being harmonic."""

import operator

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.perturb.dsp import as_audio, fft_size, seconds
from haize_voice.perturb.spec import EffectContext, EffectSpec


def _shift(audio: Audio, context: EffectContext) -> Audio:
    size = fft_size(len(audio))
    shifted_hz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE_HZ) + context.value
    # What would leave the band is dropped, or it would fold back in.
    spectrum = np.fft.rfft(audio, size) * ((shifted_hz > 0) & (shifted_hz < SAMPLE_RATE_HZ / 2))
    analytic = 2 * np.fft.ifft(spectrum, size)[: len(audio)]
    phase = as_audio(2 * np.pi * (context.value * seconds(len(audio)) % 1))
    return as_audio(analytic.real * np.cos(phase) - analytic.imag * np.sin(phase))


SPEC = EffectSpec(
    name="frequency_shift",
    summary="every frequency moved by a fixed offset",
    unit="Hz",
    phrase="frequency shift of {:+g} Hz",
    neutral=0,
    limits=(-2000, 2000),
    mild=10,
    harsh=250,
    ordinary=50,
    mirror=operator.neg,
    process=_shift,
)
