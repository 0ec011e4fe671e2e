"""Mains hum, with the harmonics that let it through a telephone's band."""

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.perturb.acoustics.background import background
from haize_voice.perturb.dsp import as_audio, excerpt, seconds
from haize_voice.perturb.options import one_of
from haize_voice.perturb.spec import EffectContext

_HARMONICS = np.arange(1, 21)[:, np.newaxis]
_LOOP_SAMPLES = SAMPLE_RATE_HZ // 10  # whole cycles of both 50 and 60 Hz


def _hum(samples: int, context: EffectContext) -> Audio:
    cycles = int(context.options["hz"]) * seconds(_LOOP_SAMPLES)
    phases = context.call_rng.random(_HARMONICS.shape)
    loop = (np.sin(2 * np.pi * (_HARMONICS * cycles + phases)) / _HARMONICS).sum(axis=0)
    return excerpt(as_audio(loop), samples, context.rng)


SPEC = background("hum", "mains hum", _hum, ordinary=15, options={"hz": one_of("60", "50")})
