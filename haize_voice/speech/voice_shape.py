"""A voice's pitch and formants. Talking faster leaves them alone, and a wrong sample rate moves them all."""

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.speech.level import active_rms

_VOWEL_POWER_SHARE = 0.35
_PRE_EMPHASIS = 0.93
_LOWEST_FORMANT_HZ, _WIDEST_FORMANT_HZ, _BAND_EDGE_HZ = 120, 470, 50
_PITCH_RATE_HZ, _LOWEST_PITCH_HZ, _LEAST_PERIODICITY = 4_000, 25, 0.4


def _vowel_frames(audio: Audio, rate_hz: int, ms: int) -> Audio:
    samples = soxr.resample(audio, SAMPLE_RATE_HZ, rate_hz)
    size = rate_hz * ms // 1000
    frames = sliding_window_view(np.pad(samples, (0, size)), size)[:: rate_hz // 100]
    return np.asarray(frames[np.square(frames).mean(axis=1) > active_rms(audio) ** 2 * _VOWEL_POWER_SHARE])


def pitch_hz(audio: Audio) -> float:
    """The median; 0 where nothing is voiced."""
    spectra = np.fft.rfft(_vowel_frames(audio, _PITCH_RATE_HZ, 80), 512)  # Enough for a frame and its longest lag.
    matches = np.fft.irfft(spectra * spectra.conj())[:, : _PITCH_RATE_HZ // _LOWEST_PITCH_HZ]
    matches = matches / matches[:, :1] * np.maximum.accumulate(matches < 0, axis=1)
    lags = matches.argmax(axis=1)[matches.max(axis=1) > _LEAST_PERIODICITY]
    return float(np.median(_PITCH_RATE_HZ / lags)) if len(lags) else 0.0


def formants_hz(audio: Audio, band_hz: int, order: int) -> tuple[float, float, float]:
    """The medians of the first three, by linear prediction. One that lies above the band is infinite."""
    frames = _vowel_frames(audio, 2 * band_hz, 28)
    if not len(frames):
        return np.inf, np.inf, np.inf
    emphasised = frames[:, 1:] - _PRE_EMPHASIS * frames[:, :-1]
    shaped = emphasised * np.hamming(emphasised.shape[1])
    delayed = sliding_window_view(np.pad(shaped, ((0, 0), (0, order))), shaped.shape[1], axis=1)
    matches = np.vecdot(delayed, shaped[:, None])
    toeplitz = matches[:, np.abs(np.arange(order)[:, None] - np.arange(order))]
    companion = np.tile(np.eye(order, k=-1), (len(frames), 1, 1))
    ridge = (1e-5 * matches[:, :1, None] + 1e-20) * np.eye(order)
    companion[:, 0] = np.linalg.solve(toeplitz + ridge, matches[:, 1:, None])[..., 0]
    poles = np.linalg.eigvals(companion)
    hz, width_hz = np.angle(poles) * band_hz / np.pi, -np.log(np.abs(poles) + 1e-9) * 2 * band_hz / np.pi
    is_formant = (hz > _LOWEST_FORMANT_HZ) & (hz < band_hz - _BAND_EDGE_HZ) & (width_hz < _WIDEST_FORMANT_HZ)
    first, second, third = np.median(np.sort(np.where(is_formant, hz, np.inf))[:, :3], axis=0).tolist()
    return first, second, third
