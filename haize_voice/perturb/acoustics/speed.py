"""Faster or slower speech at the same pitch."""

from haize_voice.model.audio import Audio
from haize_voice.perturb.acoustics.stretch import stretch
from haize_voice.perturb.spec import EffectContext, EffectSpec


def _change_speed(audio: Audio, context: EffectContext) -> Audio:
    return stretch(audio, speed=context.value)


SPEC = EffectSpec(
    name="speed",
    summary="faster or slower speech",
    unit="times",
    phrase="speech at {:g} times the speed",
    neutral=1,
    limits=(0.5, 2.5),
    mild=1.05,
    harsh=1.6,
    ordinary=1.3,
    decimals=2,
    mirror=lambda factor: 1 / factor,
    stage="speaker",
    process=_change_speed,
    stretches=True,
)
