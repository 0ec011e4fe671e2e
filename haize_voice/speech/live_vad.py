"""Whether the other side is making sound, frame by frame, cheaply enough for the pacing loop."""

from collections import deque

import numpy as np

from haize_voice.model.audio import FRAME_MS, Audio
from haize_voice.speech.level import to_gain


def _power(db: float) -> float:
    return to_gain(db) ** 2


_FAINTEST_SOUND = _power(-62)
_QUIET_LINE = _power(-62)


class LiveVoiceDetector:
    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=2000 // FRAME_MS)

    def __call__(self, frame: Audio) -> bool:
        power = float(np.dot(frame, frame)) / max(len(frame), 1)
        self._recent.append(power)
        return power > _FAINTEST_SOUND
