"""The band that the telephone network carries."""

from haize_voice.model.audio import Audio
from haize_voice.perturb.dsp import filtered, high_pass, low_pass
from haize_voice.perturb.spec import EffectContext, EffectSpec


def _narrow(audio: Audio, _context: EffectContext) -> Audio:
    return filtered(audio, lambda hz: high_pass(hz, 300, order=4) * low_pass(hz, 3400, order=16))


SPEC = EffectSpec(name="telephone_band", summary="only 300 to 3400 Hz", phrase="telephone band", process=_narrow)
