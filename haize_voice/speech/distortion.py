"""Measures of the shape of speech: how much of it is clipped, and how abruptly it ends."""

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio, to_samples
from haize_voice.speech.level import frame_powers, to_db, to_gain
from haize_voice.speech.vad import runs

ABRUPT_DB = -12.0
"""Speech whose `last_level_db` is above this was broken off."""
_ACTIVE_DB = -16.0
_CEILING_QUANTILE = 0.995
_CEILING_SHARES = np.linspace(0.5, 1, 26)
_BAND_BELOW, _BAND_ABOVE = 0.75, 1.3
"""Resampling and companding ripple a flat top by about this much."""
_STEADY_LIKENESS, _STEADY_WITHIN, _STEADY_SHARE = 0.995, 0.04, 0.9
_FEWEST_TONE_FRAMES, _LONGEST_VOWEL_FRAMES = 2, 10
_TONE_BINS, _TONE_SHARE = 8, 0.997
_EDGE_SAMPLES, _LAST_STEPS, _SILENT_DB = to_samples(5), 3, -40.0


def _frames(audio: Audio) -> Audio:
    return audio[: len(audio) // FRAME_SAMPLES * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)


def without_tones(audio: Audio) -> Audio:
    """Beeps, ringing and keypad tones start and stop abruptly, and their samples crowd at the peak, as in a fault."""
    spectra = np.abs(np.fft.rfft(_frames(audio) * np.hanning(FRAME_SAMPLES).astype(np.float32)))
    sizes = np.linalg.norm(spectra, axis=1)
    same_shape = (spectra[1:] * spectra[:-1]).sum(axis=1) > _STEADY_LIKENESS * sizes[1:] * sizes[:-1]
    steady = same_shape & (np.abs(np.diff(sizes)) < _STEADY_WITHIN * sizes[1:])
    pure = np.square(np.partition(spectra, -_TONE_BINS)[:, -_TONE_BINS:]).sum(axis=1) > _TONE_SHARE * sizes**2
    speech = audio.copy()
    sounding = sizes > sizes.max(initial=0) * to_gain(_SILENT_DB)
    for first, after in runs(sounding):
        # A held vowel is steady too, but seldom for most of the time between two silences.
        frames = max(steady[first : after - 1].sum() + 1, pure[first:after].sum())
        if frames >= max(_FEWEST_TONE_FRAMES, (after - first - 2) * _STEADY_SHARE):
            speech[max(first - 1, 0) * FRAME_SAMPLES : (after + 1) * FRAME_SAMPLES] = 0
    for first, after in runs(steady):
        if after - first >= _LONGEST_VOWEL_FRAMES:
            speech[max(first - 1, 0) * FRAME_SAMPLES : (after + 2) * FRAME_SAMPLES] = 0
    return speech


def clipped_share(audio: Audio, level: float) -> float:
    """The share of the speech's samples that lie at a ceiling, however low that is.

    In clean speech each amplitude is rarer than the one below it. Clipping piles samples up near the top.
    """
    frames = _frames(audio)
    samples = frames[frame_powers(frames.ravel()) > (level * to_gain(_ACTIVE_DB)) ** 2].ravel()
    piled = 0
    for side in (np.sort(samples[samples > 0]), np.sort(-samples[samples < 0])):
        if len(side):
            floors = side[int(len(side) * _CEILING_QUANTILE)] * _CEILING_SHARES
            below, at, above = (len(side) - side.searchsorted(floors * one) for one in (_BAND_BELOW, 1, _BAND_ABOVE))
            piled += max(0, int((at - 2 * above - (below - at)).max()))
    return piled / max(len(samples), 1)


def last_level_db(audio: Audio, level: float) -> float | None:
    """How loud the last 15 ms of sound are, relative to `level`. A finished word fades; a cut one does not."""
    levels = np.sqrt(frame_powers(audio, _EDGE_SAMPLES))
    sounding = np.flatnonzero(levels > level * to_gain(_SILENT_DB))
    return to_db(levels[: sounding[-1] + 1][-_LAST_STEPS:].max() / level) if len(sounding) else None
