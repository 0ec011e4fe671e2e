"""Cuts the agent's played audio into segments of speech."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from haize_voice.call.caller import AgentReply
from haize_voice.call.playout import audible_samples
from haize_voice.model.audio import FRAME_SAMPLES, Audio, silence, to_samples
from haize_voice.speech.level import active_rms, to_gain

PAUSE_SAMPLES = to_samples(500)
_PRE_ROLL_FRAMES = 10
_UNDERRUN_SAMPLES = to_samples(120)
_CUT_WINDOW_SAMPLES = to_samples(100)
_SENTENCE_GAP_SAMPLES = to_samples(250)
_FADE_SAMPLES, _FADED_DB = to_samples(15), -25.0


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
        self._gaps: list[int] = []
        """The parts that stand for a time when nothing arrived."""
        self._pre_roll: deque[Audio] = deque(maxlen=_PRE_ROLL_FRAMES)
        self._gap_samples = 0

    def hear(self, frame: Audio, played: Audio, now: int) -> None:
        """Take one whole frame, which begins with what was `played` of the agent's audio."""
        speech = self._is_speech(frame)
        if speech:
            self.background_samples = 0
        elif audible_samples(frame):
            self.background_samples += len(played)
        if self._open is None:
            if not speech:
                self._keep_for_pre_roll(played)
                return
            self._open = SpeechSegment(now, now)
            self.segments.append(self._open)
            self._parts, self._gaps, self._gap_samples = list(self._pre_roll), [], 0
            self._pre_roll.clear()
        self._keep(played)
        if speech:
            self._open.end = now + FRAME_SAMPLES
        elif now + FRAME_SAMPLES - self._open.end >= PAUSE_SAMPLES:
            self.close()

    def _keep_for_pre_roll(self, played: Audio) -> None:
        """It is measured in the agent's audio, so that a late packet does not shorten it."""
        self._gap_samples = 0 if len(played) else self._gap_samples + FRAME_SAMPLES
        if len(played):
            self._pre_roll.append(played)
        elif self._gap_samples >= _PRE_ROLL_FRAMES * FRAME_SAMPLES:
            self._pre_roll.clear()

    def _keep(self, played: Audio) -> None:
        # A carrier's jitter buffer hides a late packet, so a brief underrun must not break a word for the recogniser.
        if len(played):
            if self._gap_samples >= _UNDERRUN_SAMPLES:
                self._gaps.append(len(self._parts))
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
            self._on_pause(self._open.start, self._audio())
            self._open, self._parts = None, []

    def _audio(self) -> Audio:
        """An agent that sends sentences as it makes them leaves other gaps each time, and no cache would know them.

        So they get one length, unless any of them cuts into a sound: the recogniser must know of choppy audio.
        """
        audio = np.concatenate([silence(0), *self._parts])
        if not self._gaps:
            return audio
        faded, starts = active_rms(audio) * to_gain(_FADED_DB), [0, *accumulate(map(len, self._parts))]
        if any(active_rms(audio[: starts[gap]][-_FADE_SAMPLES:]) > faded for gap in self._gaps):
            return audio
        for gap in self._gaps:
            self._parts[gap] = silence(_SENTENCE_GAP_SAMPLES)
        return np.concatenate(self._parts)
