"""The one audio format inside the harness: mono float32 at 16 kHz, timed in whole samples."""

from dataclasses import dataclass
from typing import Any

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


SILENT_FRAME = silence(FRAME_SAMPLES)
"""Most frames of a call are this very array, and code that sees it may skip its work."""
SILENT_FRAME.flags.writeable = False


def to_int16(audio: Audio) -> NDArray[np.int16]:
    return round_to_int16(audio * 32768.0)


def round_to_int16(values: NDArray[np.floating[Any]]) -> NDArray[np.int16]:
    """It overwrites `values`."""
    np.rint(values, values)
    return values.clip(-32768.0, 32767.0, values).astype("<i2")


def from_int16(samples: NDArray[np.int16]) -> Audio:
    audio = samples.astype(np.float32)
    audio *= 1 / 32768
    return audio


@dataclass(frozen=True)
class Clip:
    """One caller turn as it goes down the line. It starts at once; a tail of echo or noise may follow the speech."""

    audio: Audio
    speech_samples: int
    lost_frames: tuple[int, ...] = ()
    """Those that packet loss has silenced, by their place."""
