"""A trip through G.711 at 8 kHz, in either law."""

from collections.abc import Callable

import numpy as np
import soxr
from numpy.typing import NDArray

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16, to_int16
from haize_voice.perturb.dsp import fit
from haize_voice.perturb.spec import EffectContext, EffectSpec
from haize_voice.speech.g711 import alaw_decode, alaw_encode, ulaw_decode, ulaw_encode

_CODEC_RATE_HZ = 8000


def _codec(
    name: str, law: str, encode: Callable[[NDArray[np.int16]], bytes], decode: Callable[[bytes], NDArray[np.int16]]
) -> EffectSpec:
    def round_trip(audio: Audio, _context: EffectContext) -> Audio:
        narrow = soxr.resample(audio, SAMPLE_RATE_HZ, _CODEC_RATE_HZ)
        decoded = from_int16(decode(encode(to_int16(narrow))))
        return fit(soxr.resample(decoded, _CODEC_RATE_HZ, SAMPLE_RATE_HZ), len(audio))

    return EffectSpec(name=name, summary=f"G.711 {law} at 8 kHz", phrase=f"G.711 {law}", process=round_trip)


ULAW = _codec("ulaw", "mu-law", ulaw_encode, ulaw_decode)
ALAW = _codec("alaw", "A-law", alaw_encode, alaw_decode)
