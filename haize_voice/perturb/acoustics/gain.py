"""A quiet or loud handset. It scales the background with the speech."""

import operator

from haize_voice.model.audio import Audio
from haize_voice.perturb.spec import EffectContext, EffectSpec
from haize_voice.speech.level import to_gain


def _amplify(audio: Audio, context: EffectContext) -> Audio:
    return (audio * to_gain(context.value)).clip(-1, 1)


SPEC = EffectSpec(
    name="gain",
    summary="a quiet or loud handset",
    unit="dB",
    phrase="gain of {:+g} dB",
    neutral=0,
    limits=(-60, 40),
    mild=2,
    harsh=26,
    ordinary=12,
    decimals=1,
    mirror=operator.neg,
    process=_amplify,
)
