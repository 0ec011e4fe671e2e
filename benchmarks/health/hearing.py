"""Tells the caller's voice from the line's noise and from the agent's own echo. It recognises no words."""

from collections import deque

import numpy as np
from scipy.signal import oaconvolve
from voice_kit.endpointing import QUIETEST_SPEECH_DBFS, SPEECH_ENDS_CHANCE, SPEECH_STARTS_CHANCE, level_dbfs

from haize_voice.model.audio import FRAME_MS, Audio
from haize_voice.speech.silero import SileroStream

NOISE_WINDOW_MS = 10_000
ABOVE_NOISE_DB = 5
DETECTOR_RESTS_MS = 500
ECHO_WINDOW_MS = 300
ECHO_CHECK_MS = 100
ECHO_CORRELATION = 0.65


class VoiceDetector:
    def __init__(self) -> None:
        self._levels_dbfs: deque[float] = deque(maxlen=NOISE_WINDOW_MS // FRAME_MS)
        self._recent: deque[Audio] = deque(maxlen=ECHO_WINDOW_MS // FRAME_MS)
        self._silero: SileroStream | None = None
        self._hushed_ms = self._unchecked_ms = 0
        self._voiced = self._echo = False

    def is_caller(self, frame: Audio, own: list[Audio]) -> bool:
        """`own` is what the agent has said lately, and may come back."""
        self._recent.append(frame)
        self._unchecked_ms += FRAME_MS
        if not self._is_voice(frame):
            return False
        if self._unchecked_ms >= ECHO_CHECK_MS:
            self._unchecked_ms = 0
            self._echo = bool(own) and _likeness(np.concatenate(self._recent), np.concatenate(own)) > ECHO_CORRELATION
        return not self._echo

    def _is_voice(self, frame: Audio) -> bool:
        self._levels_dbfs.append(level := level_dbfs(frame))
        noise_dbfs = sorted(self._levels_dbfs)[len(self._levels_dbfs) // 4]
        loud = level > max(QUIETEST_SPEECH_DBFS, noise_dbfs + ABOVE_NOISE_DB)
        self._hushed_ms = 0 if loud else self._hushed_ms + FRAME_MS
        if self._hushed_ms >= DETECTOR_RESTS_MS:
            self._silero, self._voiced = None, False
            return False
        if self._silero is None:
            self._silero, frame = SileroStream(), np.concatenate(self._recent)
        for chance in self._silero.feed(frame):
            self._voiced = bool(chance >= (SPEECH_ENDS_CHANCE if self._voiced else SPEECH_STARTS_CHANCE))
        return loud and self._voiced


def _likeness(heard: Audio, said: Audio) -> float:
    """The highest normalised correlation of `heard` with any stretch of `said`."""
    heard = heard[::2]
    said = np.pad(said[::2], len(heard))
    energy = np.concatenate([[0], np.cumsum(np.square(said, dtype=np.float64))])
    stretches = energy[len(heard) :] - energy[: -len(heard)]
    products = oaconvolve(said, heard[::-1], "valid")
    return float(np.max(np.abs(products) / np.sqrt((stretches + 1e-4) * float(heard @ heard))))
