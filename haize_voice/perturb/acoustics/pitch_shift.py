"""A higher or lower voice at the same speed."""

import operator

from haize_voice.model.audio import Audio
from haize_voice.perturb.acoustics.stretch import stretch
from haize_voice.perturb.spec import EffectContext, EffectSpec


def _shift(audio: Audio, context: EffectContext) -> Audio:
    return stretch(audio, semitones=context.value)


SPEC = EffectSpec(
    name="pitch_shift",
    summary="a higher or lower voice",
    unit="semitones",
    phrase="pitch shift of {:+g} semitones",
    neutral=0,
    limits=(-12, 12),
    mild=0.5,
    harsh=6,
    ordinary=3,
    decimals=1,
    mirror=operator.neg,
    stage="speaker",
    process=_shift,
)
