"""Steady hiss."""

from haize_voice.model.audio import Audio
from haize_voice.perturb.acoustics.background import background
from haize_voice.perturb.dsp import white_noise
from haize_voice.perturb.spec import EffectContext


def _static(samples: int, context: EffectContext) -> Audio:
    return white_noise(samples, context.rng)


SPEC = background("static", "white hiss", _static, ordinary=15)
