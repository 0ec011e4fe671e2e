"""Rate conversion for a live stream.

soxr's streams hold audio back and release it in uneven blocks, which would blur every timing that we measure.
A short causal filter gives each input's output at once, and the same samples however the input was cut up.
"""

import importlib
from functools import lru_cache
from math import gcd

import numpy as np
import scipy
from numpy.typing import NDArray

DELAY_MS = 2.75
_CUTOFF_SHARE = 0.47  # of the lower rate: flat to 3.4 kHz on a telephone line
_KAISER_BETA = 5.65  # 60 dB

Pcm = NDArray[np.int16]


def load_filters() -> None:
    """SciPy takes two seconds to import them. A text run must not pay for that, nor a live call wait for it."""
    importlib.import_module("scipy.signal")


@lru_cache(maxsize=32)
def _low_pass(from_hz: int, to_hz: int) -> NDArray[np.float64]:
    up = to_hz // gcd(from_hz, to_hz)
    filter_hz = from_hz * up
    length = 2 * round(filter_hz * DELAY_MS / 1000) + 1
    taps = scipy.signal.firwin(
        length, _CUTOFF_SHARE * min(from_hz, to_hz), window=("kaiser", _KAISER_BETA), fs=filter_hz
    )
    return np.asarray(taps * up, dtype=np.float64)


class Resampler:
    def __init__(self, from_hz: int, to_hz: int) -> None:
        common = gcd(from_hz, to_hz)
        self._up, self._down = to_hz // common, from_hz // common
        self._taps = _low_pass(from_hz, to_hz)
        self._reach = len(self._taps) // self._up + 1
        self._history: Pcm = np.zeros(0, dtype=np.int16)

    def push(self, samples: Pcm) -> Pcm:
        if self._up == self._down or not len(samples):
            return samples
        stream = np.concatenate([self._history, samples])
        start, end = self._outputs_for(len(self._history)), self._outputs_for(len(stream))
        # Only whole cycles of the filter's phases are forgotten, so that the next push starts in phase.
        forgotten = max(0, len(stream) - self._reach) // self._down * self._down
        self._history = stream[forgotten:].copy()
        if not stream.any():
            return np.zeros(end - start, dtype=np.int16)
        filtered = scipy.signal.upfirdn(self._taps, stream.astype(np.float64), self._up, self._down)[start:end]
        return np.asarray(np.rint(filtered).clip(-32768, 32767), dtype=np.int16)

    def _outputs_for(self, inputs: int) -> int:
        return -(-inputs * self._up // self._down)
