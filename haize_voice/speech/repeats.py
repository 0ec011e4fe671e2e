"""Whether speech is the same thing twice. Whisper drops repeats and invents them, so its text cannot say."""

import numpy as np

from haize_voice.model.audio import Audio, to_samples
from haize_voice.speech.audio_memo import once_a_clip
from haize_voice.speech.level import normalise_speech
from haize_voice.speech.whisper.features import log_mel

_BANDS = 80
_TELEPHONE_BANDS = slice(4, 58)
_BANDS_A_GROUP = 3
_FRAMES_A_STEP = 2
_QUIET_BELOW_LOUD = 0.75
"""30 dB, on the features' scale."""
_FEWEST_STEPS = 60
_SHORTEST_SAMPLES, _LONGEST_SAMPLES = to_samples(1200), to_samples(60_000)
_SHORTEST_COPY, _LONGEST_COPY = 0.3, 0.6
_WARP_COST = 0.1


@once_a_clip
def self_likeness(audio: Audio) -> float:
    """How well the speech matches itself about halfway on, from 0 to 1, allowing for a pause and a change of pace."""
    if not _SHORTEST_SAMPLES <= len(audio) <= _LONGEST_SAMPLES:
        return 0.0
    steps = _spectra(audio)
    count = len(steps)
    if count < _FEWEST_STEPS:
        return 0.0
    least_lag, most_lag = int(count * _SHORTEST_COPY), int(count * _LONGEST_COPY)
    # Dynamic time warping, from the first step against any in the middle, to any step against the last.
    totals, best = np.full(count + 2, -np.inf), 0.0
    totals[least_lag:most_lag] = 0
    for at in range(count - least_lag):
        reached = np.maximum(totals[1:-1], np.maximum(totals[2:], totals[:-2]) - _WARP_COST)
        totals[2:] = reached + np.einsum("sb,b->s", steps, steps[at])
        totals[: at + least_lag] = -np.inf
        if at >= count - most_lag:
            best = max(best, totals[-1] / (at + 1))
    return round(float(best), 2)


def _spectra(audio: Audio) -> Audio:
    """The shape of the spectrum at each sounding step, less the voice's own, at unit length."""
    mel = log_mel(normalise_speech(audio), len(audio), _BANDS)[_TELEPHONE_BANDS].T
    count = len(mel) // _FRAMES_A_STEP
    pooled = mel[: count * _FRAMES_A_STEP].reshape(count, _FRAMES_A_STEP, -1, _BANDS_A_GROUP).mean(axis=(1, 3))
    loudness = pooled.max(axis=1)
    sounding = pooled[loudness >= np.percentile(loudness, 90) - _QUIET_BELOW_LOUD]
    shapes = sounding - sounding.mean(axis=1, keepdims=True)
    shapes -= shapes.mean(axis=0)
    return np.asarray(shapes / np.maximum(np.linalg.norm(shapes, axis=1, keepdims=True), 1e-6), np.float32)
