"""What background noises share: mixing at a true signal-to-noise ratio."""

from collections.abc import Callable, Mapping

from haize_voice.model.audio import Audio
from haize_voice.perturb.dsp import mix
from haize_voice.perturb.options import Option
from haize_voice.perturb.spec import EffectContext, EffectSpec
from haize_voice.speech.level import active_rms, to_gain

NEUTRAL_SNR_DB = 100.0
SNR_LIMITS_DB = (-20.0, NEUTRAL_SNR_DB)


def at_snr(noise: Audio, context: EffectContext) -> Audio:
    """Both levels are active levels, so pauses in the speech or the noise do not change the ratio."""
    level = active_rms(noise)
    return noise * (context.speech_rms / to_gain(context.value) / level) if level > 0 else noise


def background(
    name: str,
    summary: str,
    source: Callable[[int, EffectContext], Audio],
    *,
    harsh: float = 0,
    ordinary: float = 10,
    options: Mapping[str, Option] | None = None,
) -> EffectSpec:
    """The effect that adds a source's noise. The source makes that many samples, at any level."""

    def add(audio: Audio, context: EffectContext) -> Audio:
        return mix(audio, at_snr(source(len(audio), context), context))

    return EffectSpec(
        name=name,
        summary=summary,
        unit="dB SNR",
        phrase=name + " at {:g} dB",
        neutral=NEUTRAL_SNR_DB,
        limits=SNR_LIMITS_DB,
        mild=30,
        harsh=harsh,
        ordinary=ordinary,
        decimals=1,
        random=True,
        options=options or {},
        stage="background",
        process=add,
    )
