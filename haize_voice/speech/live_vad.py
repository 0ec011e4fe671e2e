"""Whether the other side is making sound, frame by frame, cheaply enough for the pacing loop."""

from collections import deque

import numpy as np

from haize_voice.model.audio import FRAME_MS, Audio
from haize_voice.speech.level import to_gain
from haize_voice.speech.silero import SileroStream


def _power(db: float) -> float:
    return to_gain(db) ** 2


_FAINTEST_SOUND = _power(-64)
_LOUDEST_QUIET_LINE = _power(-58)
_ABOVE_FLOOR = _power(8)
_ABOVE_BACKGROUND = _power(3)
_STEADY_WITHIN = _power(5)
_FAINTEST_STEADY_TONE = _power(-36)
_MOST_GAIN_DB = 20.0

_FLOOR_FRAMES = 3_000 // FRAME_MS
_OPENING_FRAMES = 100 // FRAME_MS
_SUSPICIOUS_FRAMES = 1_500 // FRAME_MS
_PRIMING_FRAMES = 400 // FRAME_MS
_BATCH_FRAMES = 3
_START_CHANCE, _END_CHANCE = 0.5, 0.3
_TONE_SHARE = 0.9


class LiveVoiceDetector:
    """Call it with each 20 ms frame of one call.

    On a quiet line any sound counts, a tone included, and energy decides from the first frame to the last. Once the
    line is never quiet, because of office noise or hold music, only what Silero takes for speech counts.
    """

    def __init__(self) -> None:
        self._frames_seen = 0
        self._minima: deque[tuple[int, float]] = deque()
        self._recent: deque[Audio] = deque(maxlen=_PRIMING_FRAMES)
        self._unbroken_frames = 0
        self._silero: SileroStream | None = None
        self._unheard_frames = 0
        self._speaking = False

    def __call__(self, frame: Audio) -> bool:
        power = _power_without_offset(frame)
        floor = self._track_floor(power)
        if power <= _LOUDEST_QUIET_LINE:
            self._unbroken_frames, self._silero = 0, None
            return power > max(_FAINTEST_SOUND, floor * _ABOVE_FLOOR)
        self._unbroken_frames += 1
        self._recent.append(frame.copy())
        if self._silero is None and not self._may_have_background(frame):
            return floor > _LOUDEST_QUIET_LINE or power > floor * _ABOVE_FLOOR
        return self._hears_speech() and (power > floor * _ABOVE_BACKGROUND or self._frames_seen < _SUSPICIOUS_FRAMES)

    def _track_floor(self, power: float) -> float:
        """The least power in the last few seconds."""
        self._frames_seen += 1
        while self._minima and self._minima[-1][1] >= power:
            self._minima.pop()
        self._minima.append((self._frames_seen, power))
        if self._minima[0][0] <= self._frames_seen - _FLOOR_FRAMES:
            self._minima.popleft()
        return self._minima[0][1]

    def _may_have_background(self, frame: Audio) -> bool:
        """Speech falls quiet between words; a background does not."""
        never_quiet = self._unbroken_frames == self._frames_seen
        if not never_quiet and self._unbroken_frames < _SUSPICIOUS_FRAMES:
            return False
        return self._unbroken_frames > _FLOOR_FRAMES * 4 or not _is_loud_tone(frame)

    def _hears_speech(self) -> bool:
        self._unheard_frames += 1
        if self._silero is None:
            self._silero, self._speaking = SileroStream(), False
            self._unheard_frames = min(len(self._recent), self._unbroken_frames)
        elif self._unheard_frames < _BATCH_FRAMES:
            return self._speaking
        audio = np.concatenate(list(self._recent)[-self._unheard_frames :])
        self._unheard_frames = 0
        for chance in self._silero.feed(audio):
            self._speaking = bool(chance >= (_END_CHANCE if self._speaking else _START_CHANCE))
        return self._speaking


def _power_without_offset(frame: Audio) -> float:
    """A-law has no code for zero, and some lines carry a constant offset."""
    energy = float(frame @ frame)
    return max(energy / len(frame) - (float(frame.sum()) / len(frame)) ** 2, 0.0) if energy else 0.0


def _is_loud_tone(frame: Audio) -> bool:
    spectrum = np.abs(np.fft.rfft(frame * np.hanning(len(frame)))) ** 2
    peak = int(spectrum.argmax())
    is_pure = spectrum[max(peak - 2, 0) : peak + 3].sum() >= _TONE_SHARE * spectrum.sum()
    return bool(is_pure) and _power_without_offset(frame) >= _FAINTEST_STEADY_TONE
