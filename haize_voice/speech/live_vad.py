"""Whether the other side is making sound, frame by frame, cheaply enough for the pacing loop."""

from collections import deque

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, SILENT_FRAME, Audio
from haize_voice.speech.level import to_gain
from haize_voice.speech.silero import SileroStream, load_silero


def _power(db: float) -> float:
    return to_gain(db) ** 2


_SILENT = _power(-68)
_FAINT_FLOOR = _power(-50)
_AUDIBLE_FLOOR = _power(-60)
_LOUD = _power(-36)
_ABOVE_FLOOR = _power(3)
_WELL_ABOVE_FLOOR = _power(12)

_FLOOR_FRAMES = 3_000 // FRAME_MS
_LONGEST_UNBROKEN_SPEECH_FRAMES = 1_200 // FRAME_MS
_LONGEST_BURST_FRAMES = 12_000 // FRAME_MS
_BURST_LOUD_SHARE = 0.7
_PRIMING_FRAMES = 400 // FRAME_MS
_ONSET_FRAMES = 200 // FRAME_MS
_BATCH_FRAMES = 2
_START_CHANCE, _END_CHANCE = 0.7, 0.4
_ONES = np.ones(FRAME_SAMPLES, np.float32)
_TONE_BINS, _TONE_SHARE = 12, 0.99


class LiveVoiceDetector:
    """Call it with each 20 ms frame of one call.

    On a line that falls silent any sound counts, a tone included, from its first frame to its last. Where the sound
    never stops, as with office noise or hold music, only what Silero takes for speech counts.
    """

    def __init__(self) -> None:
        load_silero()  # Now, so that it does not hold up a frame later.
        self._frames = 0
        self._unbroken_frames = 0
        self._loud_frames = 0
        self._flat_frames = 0
        self._last_steady_frame = -_ONSET_FRAMES
        self._minima: deque[tuple[int, float]] = deque()
        self._recent: deque[Audio] = deque(maxlen=_PRIMING_FRAMES)
        self._silero: SileroStream | None = None
        self._unheard_frames = 0
        self._speaking = False

    def __call__(self, frame: Audio) -> bool:
        power = 0.0 if frame is SILENT_FRAME else _power_without_offset(frame)
        floor = self._track_floor(power)
        if power <= _SILENT:
            self._unbroken_frames, self._loud_frames, self._silero = 0, 0, None
            return False
        self._unbroken_frames += 1
        self._recent.append(frame)
        has_been_silent = self._unbroken_frames < self._frames
        in_burst = self._in_burst(frame, power, has_been_silent)
        if has_been_silent and self._unbroken_frames <= _LONGEST_UNBROKEN_SPEECH_FRAMES:
            # A background that hovers about the threshold of silence is not a sound.
            return power > max(floor * _WELL_ABOVE_FLOOR, _SILENT * _ABOVE_FLOOR)
        stands_out = power > floor * _ABOVE_FLOOR
        self._flat_frames = 0 if stands_out else self._flat_frames + 1
        is_speech = self._hears_speech(floor, in_burst) and stands_out
        # Over faint, steady hiss there is no need to wait for Silero to notice an onset.
        was_steady = self._frames - self._last_steady_frame <= _ONSET_FRAMES and floor <= _FAINT_FLOOR
        return is_speech or in_burst or (was_steady and power > floor * _WELL_ABOVE_FLOOR)

    def _in_burst(self, frame: Audio, power: float, has_been_silent: bool) -> bool:
        """A loud sound, for its first seconds. One that opens the call may be the background, unless it is a tone."""
        if power < _LOUD or self._unbroken_frames > _LONGEST_BURST_FRAMES:
            return False
        self._loud_frames += has_been_silent or _is_tone(frame)
        return self._loud_frames > self._unbroken_frames * _BURST_LOUD_SHARE

    def _track_floor(self, power: float) -> float:
        """The least power in the last few seconds."""
        self._frames += 1
        while self._minima and self._minima[-1][1] >= power:
            self._minima.pop()
        self._minima.append((self._frames, power))
        if self._minima[0][0] <= self._frames - _FLOOR_FRAMES:
            self._minima.popleft()
        return self._minima[0][1]

    def _hears_speech(self, floor: float, can_wait: bool) -> bool:
        """Most of Silero's cost is for each run, so frames pile up for as long as its answer is not needed."""
        if self._flat_frames > _PRIMING_FRAMES:
            self._silero, self._last_steady_frame = None, self._frames  # Steady hiss is not worth asking about.
            return False
        self._unheard_frames += 1
        if self._silero is None:
            self._silero, self._speaking = SileroStream(), False
            self._unheard_frames = min(len(self._recent), self._unbroken_frames)
        elif self._unheard_frames < (_PRIMING_FRAMES if can_wait else _BATCH_FRAMES):
            return self._speaking
        audio = np.concatenate(list(self._recent)[-self._unheard_frames :])
        self._unheard_frames = 0
        # Silero misses quiet speech, and a faint background may mean that the whole line is quiet.
        gain = max(_AUDIBLE_FLOOR / floor, 1.0) ** 0.5 if floor > _SILENT else 1.0
        for chance in self._silero.feed(audio * np.float32(gain)):
            self._speaking = bool(chance >= (_END_CHANCE if self._speaking else _START_CHANCE))
        return self._speaking


def _power_without_offset(frame: Audio) -> float:
    """A-law has no code for zero, and some lines carry a constant offset."""
    energy = float(frame.dot(frame))
    return max(energy / len(frame) - (float(frame.dot(_ONES)) / len(frame)) ** 2, 0.0) if energy else 0.0


def _is_tone(frame: Audio) -> bool:
    spectrum = np.abs(np.fft.rfft(frame * np.hanning(len(frame)))) ** 2
    is_hum = spectrum.argmax() < 3
    return not is_hum and bool(np.sort(spectrum)[-_TONE_BINS:].sum() >= _TONE_SHARE * spectrum.sum())
