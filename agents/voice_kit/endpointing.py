"""Cuts the caller's audio into utterances: a level gate over the line's noise, then Silero."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio
from haize_voice.speech.level import SPEECH_LEVEL_DBFS
from haize_voice.speech.silero import CHUNK_SAMPLES, SileroStream

END_OF_TURN_MS = 900
MIN_SPEECH_MS = 40
MAX_UTTERANCE_MS = 12_000
PRE_ROLL_MS = 300
POST_ROLL_MS = 300
# Low, because Silero is unsure of speech on a narrow telephone band.
SPEECH_STARTS_CHANCE = 0.35
SPEECH_ENDS_CHANCE = 0.2

SILENCE_DBFS = -90.0
QUIETEST_SPEECH_DBFS = -60.0
NOISY_LINE_DBFS = SPEECH_LEVEL_DBFS - 30.0
NOISE_WINDOW_MS = 4_000
ABOVE_NOISE_DB = 6.0
# Whatever the noise, sound as loud as ordinary speech is worth a listen.
HIGHEST_GATE_DBFS = SPEECH_LEVEL_DBFS + 2.0


@dataclass
class Utterance:
    frames: list[Audio]
    speech_ms: int = 0
    quiet_ms: int = 0
    peak_dbfs: float = SILENCE_DBFS
    # A fresh detector, so that the same sound is cut the same way wherever it falls in a call.
    _silero: SileroStream = field(default_factory=SileroStream)
    _voiced: bool = False
    _judged_frames: int = 0
    _fed_frames: int = 0
    _chances: list[float] = field(default_factory=list)

    def is_voiced(self, frame: Audio, following: Iterable[Audio]) -> bool:
        """Most of Silero's cost is for each run, so it also takes the sounding frames that have already arrived."""
        if self._judged_frames == self._fed_frames:
            frames = [frame, *(one for one in following if level_dbfs(one) > SILENCE_DBFS)]
            self._chances += self._silero.feed(np.concatenate(frames)).tolist()
            self._fed_frames += len(frames)
        first = self._judged_frames * FRAME_SAMPLES // CHUNK_SAMPLES
        self._judged_frames += 1
        for chance in self._chances[first : self._judged_frames * FRAME_SAMPLES // CHUNK_SAMPLES]:
            self._voiced = chance >= (SPEECH_ENDS_CHANCE if self._voiced else SPEECH_STARTS_CHANCE)
        return self._voiced

    def audio(self) -> Audio:
        """Without digital silence at either end, so that a repeated clip hits the recognition cache."""
        surplus_frames = max(0, self.quiet_ms - POST_ROLL_MS) // FRAME_MS
        return np.trim_zeros(np.concatenate(self.frames[: len(self.frames) - surplus_frames]))


def level_dbfs(frame: Audio) -> float:
    power = float(frame.dot(frame)) / len(frame)
    return max(SILENCE_DBFS, 10 * math.log10(power)) if power else SILENCE_DBFS


class Endpointer:
    def __init__(self) -> None:
        self.current: Utterance | None = None
        self._recent: deque[Audio] = deque(maxlen=PRE_ROLL_MS // FRAME_MS)
        self._levels_dbfs: deque[float] = deque(maxlen=NOISE_WINDOW_MS // FRAME_MS)

    def feed(self, frame: Audio, following: Iterable[Audio] = ()) -> Utterance | None:
        """Take 20 ms of audio; return the utterance that it ends, if any."""
        level = level_dbfs(frame)
        self._levels_dbfs.append(level)
        loud = level > QUIETEST_SPEECH_DBFS and level > self._gate_dbfs()
        if loud and self.current is None:
            self.current = Utterance(list(self._recent))
        self._recent.append(frame)
        if (utterance := self.current) is None:
            return None

        utterance.frames.append(frame)
        voiced = level > SILENCE_DBFS and utterance.is_voiced(frame, following)
        if voiced and loud:
            utterance.speech_ms += FRAME_MS
            utterance.quiet_ms = 0
            utterance.peak_dbfs = max(utterance.peak_dbfs, level)
        else:
            utterance.quiet_ms += FRAME_MS
        if utterance.quiet_ms < END_OF_TURN_MS and len(utterance.frames) * FRAME_MS < MAX_UTTERANCE_MS:
            return None
        self.current = None
        return utterance if utterance.speech_ms >= MIN_SPEECH_MS else None

    @property
    def is_noisy(self) -> bool:
        """Whether even the pauses of the last few seconds were loud."""
        return sorted(self._levels_dbfs)[len(self._levels_dbfs) // 10] > NOISY_LINE_DBFS

    def _gate_dbfs(self) -> float:
        noise_dbfs = sorted(self._levels_dbfs)[len(self._levels_dbfs) * 2 // 5]
        return min(noise_dbfs + ABOVE_NOISE_DB, HIGHEST_GATE_DBFS)
