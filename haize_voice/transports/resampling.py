"""Rate conversion for a live stream.

soxr's streams hold audio back and release it in uneven blocks, which would blur every timing that we measure.
A short causal filter gives each input's output at once, and the same samples however the input was cut up.
SciPy has such a filter too, but takes a second to import, and longer to set up for a frame than to filter it.
"""

from functools import lru_cache
from math import gcd

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.audio import round_to_int16

DELAY_MS = 2.75
_CUTOFF_SHARE = 0.47  # of the lower rate: flat to 3.4 kHz on a telephone line
_KAISER_BETA = 5.65  # 60 dB
_TAP_STEP = 2.0**-35
"""Sums of 16-bit samples times multiples of this are exact, in whatever order they are added."""

Pcm = NDArray[np.int16]


@lru_cache(maxsize=8)
def _weights(from_hz: int, to_hz: int) -> NDArray[np.float64]:
    """The rates repeat in a cycle. Each of its outputs has a row, which weighs the cycle's inputs and those before."""
    common = gcd(from_hz, to_hz)
    up, down = to_hz // common, from_hz // common
    half = round(from_hz * up * DELAY_MS / 1000)
    cutoff = 2 * _CUTOFF_SHARE * min(from_hz, to_hz) / (from_hz * up)
    taps = np.sinc(cutoff * np.arange(-half, half + 1)) * np.kaiser(2 * half + 1, _KAISER_BETA)
    taps = np.rint(taps * up / taps.sum() / _TAP_STEP) * _TAP_STEP
    places = np.arange(up)[:, None] * down - np.arange(-(2 * half // up), down) * up
    return np.where((places >= 0) & (places < len(taps)), taps.take(places, mode="clip"), 0.0)


class Resampler:
    def __init__(self, from_hz: int, to_hz: int) -> None:
        common = gcd(from_hz, to_hz)
        self._up, self._down = to_hz // common, from_hz // common
        self._weights = _weights(from_hz, to_hz)
        self._reach = self._weights.shape[1] - self._down
        self._held = self._at_rest = bytes(2 * self._reach)
        """The inputs of an unfinished cycle, and those before it that the filter still reaches."""

    @property
    def is_at_rest(self) -> bool:
        """Whether it would treat what comes next just as a new one would."""
        return self._held == self._at_rest

    def keeps_frames(self, frame_samples: int) -> bool:
        """Whether each frame of this many inputs gives the same number of outputs."""
        return frame_samples % self._down == 0

    def push(self, samples: Pcm) -> Pcm:
        up, down = self._up, self._down
        if up == down or not len(samples):
            return samples
        stream = self._held + samples.astype(np.int16, copy=False).tobytes()
        inputs = len(stream) // 2 - self._reach
        start, end = -(-(inputs - len(samples)) * up // down), -(-inputs * up // down)
        self._held = stream[inputs // down * down * 2 :]
        if stream == bytes(len(stream)):
            return np.zeros(end - start, dtype=np.int16)
        whole_cycles = np.frombuffer(stream + bytes(-inputs % down * 2), np.int16).astype(np.float64)
        shape, strides = (-(-inputs // down), 1, self._reach + down), (8 * down, 0, 8)
        windows: NDArray[np.float64] = np.ndarray(shape, np.float64, whole_cycles, 0, strides)
        return round_to_int16(np.vecdot(windows, self._weights).ravel()[start:end])
