"""Finds DTMF tones in a recording."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, to_samples
from haize_voice.perturb.sounds import COLUMN_HZ, KEYPAD, ROW_HZ
from haize_voice.speech.level import active_rms, to_gain

_WINDOW_SAMPLES = to_samples(25)
_HOP_SAMPLES = to_samples(5)
_FRAMES_AT_ONCE = 4096
_FFT_SIZE = 1024
_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE_HZ)
_PEAK_WIDTH_HZ = 65
_FREQUENCY_TOLERANCE = 0.025
_LEAST_SHARE_OF_POWER = 0.85
_MOST_TWIST_DB = 10
_FAINTEST_BELOW_SPEECH_DB = 25
_SHORTEST_KEY_FRAMES = 6
_LONGEST_DROPOUT_SAMPLES = to_samples(10)
_RINGING_SAMPLES = to_samples(30)


class DtmfTone(NamedTuple):
    key: str
    start: int
    end: int


def find_keys(audio: Audio) -> list[DtmfTone]:
    keys: list[DtmfTone] = []
    end_frame = 0
    for index, run in groupby(_key_indexes(audio)):
        frames = sum(1 for _ in run)
        end_frame += frames
        start, end = (end_frame - frames) * _HOP_SAMPLES, (end_frame - 1) * _HOP_SAMPLES + _WINDOW_SAMPLES
        if index < 0:
            continue
        if keys and keys[-1].key == KEYPAD[index] and start - keys[-1].end <= _LONGEST_DROPOUT_SAMPLES:
            keys[-1] = keys[-1]._replace(end=end)
        elif frames >= _SHORTEST_KEY_FRAMES:
            keys.append(DtmfTone(KEYPAD[index], start, end))
    return keys


def without_keys(audio: Audio, keys: Sequence[DtmfTone]) -> Audio:
    quiet = audio.copy() if keys else audio
    for key in keys:
        quiet[max(key.start - _RINGING_SAMPLES, 0) : key.end + _RINGING_SAMPLES] = 0
    return quiet


def _key_indexes(audio: Audio) -> Iterator[int]:
    """For each frame, its place on the keypad, or -1."""
    if len(audio) < _WINDOW_SAMPLES:
        return
    faintest = active_rms(audio) * to_gain(-_FAINTEST_BELOW_SPEECH_DB)
    windows = sliding_window_view(audio, _WINDOW_SAMPLES)[::_HOP_SAMPLES]
    for first in range(0, len(windows), _FRAMES_AT_ONCE):
        frames = windows[first : first + _FRAMES_AT_ONCE]
        power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW_SAMPLES), _FFT_SIZE)) ** 2
        (row, low), (column, high) = _strongest(power, ROW_HZ), _strongest(power, COLUMN_HZ)
        is_pure = low + high > _LEAST_SHARE_OF_POWER * power.sum(axis=1)
        is_balanced = np.maximum(low, high) < to_gain(_MOST_TWIST_DB) ** 2 * np.minimum(low, high)
        is_key = is_pure & is_balanced & (frames.std(axis=1) > faintest)
        yield from np.where(is_key, row * len(COLUMN_HZ) + column, -1).tolist()


def _strongest(power: NDArray[np.float64], tones_hz: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Which of the tones each frame holds, and its power: none where the peak lies between them."""
    in_band = (tones_hz[0] - _PEAK_WIDTH_HZ < _HZ) & (tones_hz[-1] + _PEAK_WIDTH_HZ > _HZ)
    peak_hz = _HZ[(power * in_band).argmax(axis=1), None]
    error = np.abs(peak_hz / np.array(tones_hz) - 1)
    around_peak = (power * (np.abs(_HZ - peak_hz) < _PEAK_WIDTH_HZ)).sum(axis=1)
    return error.argmin(axis=1), around_peak * (error.min(axis=1) < _FREQUENCY_TOLERANCE)
