"""An overloaded microphone."""

from haize_voice.model.audio import Audio
from haize_voice.perturb.spec import EffectContext, EffectSpec
from haize_voice.speech.level import to_gain


def _clip(audio: Audio, context: EffectContext) -> Audio:
    ceiling = context.speech_peak / to_gain(context.value)
    return audio.clip(-ceiling, ceiling)


SPEC = EffectSpec(
    name="clipping",
    summary="peaks cut off this far below the speech's highest",
    unit="dB",
    phrase="clipping {:g} dB below the peak",
    neutral=0,
    limits=(0, 40),
    mild=3,
    harsh=26,
    ordinary=12,
    decimals=1,
    process=_clip,
)
