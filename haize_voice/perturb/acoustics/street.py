"""Traffic: a low rumble that swells and fades, with the hiss of tyres."""

from functools import cache

import numpy as np

from haize_voice.model.audio import Audio, to_samples
from haize_voice.perturb.acoustics.background import background
from haize_voice.perturb.dsp import as_audio, close_loop, excerpt, filtered, high_pass, low_pass, white_noise
from haize_voice.perturb.spec import EffectContext

_LOOP_SAMPLES = to_samples(16_000)
_SWELLS = 12


@cache
def _traffic() -> Audio:
    rng = np.random.default_rng(0)

    def swelling(noise: Audio, quietest: float) -> Audio:
        peaks = rng.uniform(quietest, 1, _SWELLS)
        return noise * as_audio(np.interp(np.linspace(0, _SWELLS - 1, len(noise)), np.arange(_SWELLS), peaks))

    engines = filtered(white_noise(_LOOP_SAMPLES, rng), lambda hz: high_pass(hz, 60, 2) * low_pass(hz, 220, 1))
    tyres = filtered(white_noise(_LOOP_SAMPLES, rng), lambda hz: high_pass(hz, 600, 1) * low_pass(hz, 1400, 2))
    return close_loop(swelling(engines, 0.6) + 0.5 * swelling(tyres, 0.1), to_samples(500))


def _street(samples: int, context: EffectContext) -> Audio:
    return excerpt(_traffic(), samples, context.rng)


SPEC = background("street", "traffic rumble", _street, harsh=-5, ordinary=5)
