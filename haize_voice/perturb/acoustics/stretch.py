"""Changing speed and pitch apart from each other, with Signalsmith Stretch."""

import numpy as np
from python_stretch import Signalsmith

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_samples
from haize_voice.perturb.dsp import as_audio, fit

# The library's preset is for music: its 120 ms blocks smear consonants.
_BLOCK_SAMPLES = to_samples(64)
_HOP_SAMPLES = to_samples(16)


def stretch(audio: Audio, *, speed: float = 1.0, semitones: float = 0.0) -> Audio:
    stretcher = Signalsmith.Stretch(0)
    stretcher.preset(1, SAMPLE_RATE_HZ)
    stretcher.configure(1, _BLOCK_SAMPLES, _HOP_SAMPLES)
    stretcher.setTimeFactor(speed)
    stretcher.setTransposeSemitones(semitones)
    # It needs whole blocks to work on, and would lose the last one.
    padded = fit(audio, len(audio) + 4 * _BLOCK_SAMPLES)
    stretched = np.asarray(stretcher.process(padded[np.newaxis]))[0]
    return fit(as_audio(stretched), max(1, round(len(audio) / speed)))
