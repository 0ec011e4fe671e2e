"""The one audio format inside the harness: mono float32 at 16 kHz, timed in whole samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Audio = NDArray[np.float32]

SAMPLE_RATE_HZ = 16_000
FRAME_MS = 20
FRAME_SAMPLES = SAMPLE_RATE_HZ * FRAME_MS // 1000


def to_samples(ms: float) -> int:
    return round(ms * SAMPLE_RATE_HZ / 1000)


def to_ms(samples: int) -> int:
    return round(samples * 1000 / SAMPLE_RATE_HZ)


def silence(samples: int) -> Audio:
    return np.zeros(samples, dtype=np.float32)


def to_int16(audio: Audio) -> NDArray[np.int16]:
    return np.asarray(np.rint(audio * 32768.0).clip(-32768, 32767), dtype="<i2")


def from_int16(samples: NDArray[np.int16]) -> Audio:
    return samples.astype(np.float32) / np.float32(32768.0)


@dataclass(frozen=True)
class Clip:
    """One caller turn as it goes down the line. It starts at once; a tail of echo or noise may follow the speech."""

    audio: Audio
    speech_samples: int
    lost_frames: tuple[int, ...] = ()
    """Those that packet loss has silenced, by their place."""
