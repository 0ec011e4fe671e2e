"""The clicks of a loose contact."""

import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, silence, to_samples
from haize_voice.perturb.acoustics.background import background
from haize_voice.perturb.spec import EffectContext

_CLICKS_PER_SECOND = 40
_CLICK_SAMPLES = to_samples(3)
_DECAY = np.exp(-np.linspace(0, 4, _CLICK_SAMPLES))


def _crackle(samples: int, context: EffectContext) -> Audio:
    rng = context.rng
    clicks = 1 + samples * _CLICKS_PER_SECOND // SAMPLE_RATE_HZ
    places = rng.integers(samples, size=(clicks, 1)) + np.arange(_CLICK_SAMPLES)
    shapes = rng.standard_normal(places.shape) * _DECAY * rng.uniform(0.3, 1, (clicks, 1))
    noise = silence(samples + _CLICK_SAMPLES)
    noise[places] = shapes
    return noise[:samples]


SPEC = background("crackle", "irregular clicks", _crackle, ordinary=15)
