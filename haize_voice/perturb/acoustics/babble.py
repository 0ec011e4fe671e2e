"""A crowd, made from a few seconds of synthesised speech."""

from functools import lru_cache

import numpy as np
import soxr

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, silence, to_samples
from haize_voice.perturb.acoustics.background import background
from haize_voice.perturb.dsp import excerpt, faded
from haize_voice.perturb.options import one_of
from haize_voice.perturb.spec import EffectContext, Speaker

_SCRIPT = "We drove along the shore on Thursday, and the children fed a huge gray goose just behind the old market."
_LOOP_SAMPLES = to_samples(16_000)
_PHRASE_SAMPLES = (to_samples(400), to_samples(1200))


@lru_cache(maxsize=4)
def _crowd(synthesiser: Speaker, talkers: int) -> Audio:
    # Played backwards, speech keeps its spectrum and rhythm but has no words for an agent to act on.
    backwards = synthesiser.speak(_SCRIPT)[::-1].copy()
    rng = np.random.default_rng(0)
    crowd = silence(_LOOP_SAMPLES)
    for size in np.geomspace(0.8, 1.25, talkers):
        # Resampling moves pitch and formants together, as a larger or smaller person would.
        voice = soxr.resample(backwards, SAMPLE_RATE_HZ, SAMPLE_RATE_HZ * size)
        crowd += np.roll(_chatter(voice, rng), rng.integers(_LOOP_SAMPLES))
    return crowd


def _chatter(voice: Audio, rng: np.random.Generator) -> Audio:
    lengths = rng.integers(*_PHRASE_SAMPLES, size=_LOOP_SAMPLES // _PHRASE_SAMPLES[0])
    phrases = [faded(excerpt(voice, int(length), rng)) for length in lengths]
    return faded(np.concatenate(phrases)[:_LOOP_SAMPLES])


def _babble(samples: int, context: EffectContext) -> Audio:
    return excerpt(_crowd(context.synthesiser, int(context.options["talkers"])), samples, context.rng)


# 32 talkers blur into a murmur. With 12 or 4, voice detection takes the crowd for speech that never ends.
SPEC = background(
    "babble", "a crowd talking, with no words in it", _babble, options={"talkers": one_of("32", "12", "4")}
)
