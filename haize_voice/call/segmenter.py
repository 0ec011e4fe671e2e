"""Cuts the agent's played audio into segments of speech."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from haize_voice.call.caller import AgentReply
from haize_voice.call.playout import AUDIBLE_PEAK
from haize_voice.model.audio import FRAME_SAMPLES, Audio, silence, to_samples

PAUSE_SAMPLES = to_samples(500)
_PRE_ROLL_FRAMES = 10
_UNDERRUN_SAMPLES = to_samples(120)
_CUT_WINDOW_SAMPLES = to_samples(100)


@dataclass
class SpeechSegment:
    """Agent speech between two pauses."""

    start: int
    end: int
    cut_short: bool = False
    may_be_cut: bool = False
    said: AgentReply | None = None
    """Absent until it has been recognised."""

    @property
    def text(self) -> str:
        return self.said.text if self.said else ""


class SpeechSegmenter:
    def __init__(self, is_speech: Callable[[Audio], bool], on_pause: Callable[[int, Audio], None]) -> None:
        self.segments: list[SpeechSegment] = []
        self.background_samples = 0
        """How much audible sound has played since the last speech."""
        self._is_speech = is_speech
        self._on_pause = on_pause
        self._open: SpeechSegment | None = None
        self._parts: list[Audio] = []
        self._pre_roll: deque[Audio] = deque(maxlen=_PRE_ROLL_FRAMES)
        self._gap_samples = 0

    def hear(self, frame: Audio, played_samples: int, now: int) -> None:
        """Take one whole frame, of which the first `played_samples` came from the agent."""
        speech = self._is_speech(frame)
        if speech:
            self.background_samples = 0
        elif played_samples and np.abs(frame).max() > AUDIBLE_PEAK:
            self.background_samples += played_samples
        if self._open is None and speech:
            self._open = SpeechSegment(now, now)
            self.segments.append(self._open)
            self._parts, self._gap_samples = list(self._pre_roll), 0
            self._pre_roll.clear()
        if self._open is None:
            self._pre_roll.append(frame[:played_samples])
            return
        self._keep(frame[:played_samples])
        if speech:
            self._open.end = now + FRAME_SAMPLES
        elif now + FRAME_SAMPLES - self._open.end >= PAUSE_SAMPLES:
            self.close()

    def _keep(self, played: Audio) -> None:
        # A carrier's jitter buffer hides a late packet, so a brief underrun must not break a word for the recogniser.
        if len(played):
            if self._gap_samples >= _UNDERRUN_SAMPLES:
                self._parts.append(silence(self._gap_samples))
            self._parts.append(played)
            self._gap_samples = 0
        self._gap_samples += FRAME_SAMPLES - len(played)

    def close_gap(self) -> None:
        """The audio that comes next follows straight on from the last."""
        self._gap_samples = 0

    def cut(self, now: int, dropped_speech: bool) -> None:
        if self._open is not None:
            self._open.cut_short = dropped_speech or now - self._open.end <= _CUT_WINDOW_SAMPLES
            self.close()

    def add_silent(self, now: int) -> None:
        """A segment for words that have no sound, such as a carrier's announcement."""
        self.close()
        self.segments.append(SpeechSegment(now, now + FRAME_SAMPLES))

    def close(self) -> None:
        if self._open is not None:
            self._on_pause(self._open.start, np.concatenate([silence(0), *self._parts]))
            self._open = None
