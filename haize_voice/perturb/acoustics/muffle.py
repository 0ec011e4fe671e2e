"""Speech through a mask, a scarf or a hand."""

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.perturb.dsp import filtered, low_pass
from haize_voice.perturb.spec import EffectContext, EffectSpec


def _muffle(audio: Audio, context: EffectContext) -> Audio:
    return filtered(audio, lambda hz: low_pass(hz, context.value, order=3))


SPEC = EffectSpec(
    name="muffle",
    summary="a covered mouth: a low-pass at this cutoff",
    unit="Hz",
    phrase="muffled above {:g} Hz",
    neutral=SAMPLE_RATE_HZ / 2,
    limits=(200, SAMPLE_RATE_HZ / 2),
    mild=4000,
    harsh=600,
    ordinary=1500,
    curve=0.6,
    stage="speaker",
    process=_muffle,
)
