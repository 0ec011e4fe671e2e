"""The agent's side of the line: its audio is queued, played frame by frame, recorded and cut into segments."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from haize_voice.call.playout import Playout
from haize_voice.call.segmenter import SpeechSegmenter
from haize_voice.model.audio import FRAME_SAMPLES, SILENT_FRAME, Audio, silence, to_ms, to_samples
from haize_voice.model.frame import Sound

_BACKGROUND_SAMPLES = to_samples(1000)
_IN_FLIGHT_SAMPLES = to_samples(300)
"""An agent that paces its audio stays a little ahead, and a carrier takes a moment to end the call."""


@dataclass(frozen=True)
class Recognise:
    """A request for the words and behaviours in the agent's speech that began at this time."""

    start_ms: int
    audio: Audio
    words: str | None = None
    """Where they are known."""


class AgentSpeech:
    def __init__(
        self, is_speech: Callable[[Audio], bool], request: Callable[[Recognise], None], call_samples: int
    ) -> None:
        self.playout = Playout()
        # Not through `self`: a cycle would keep each call's audio until the collector's rare full pass.
        self.segmenter = SpeechSegmenter(is_speech, lambda start, audio: request(Recognise(to_ms(start), audio)))
        self.channel: list[Audio] = []
        self.last_audio_at = 0
        self.unplayed = silence(0)
        """What the carrier dropped when the agent closed the line."""
        self._request, self._call_samples = request, call_samples
        self._announcements: list[tuple[int, str]] = []

    @property
    def has_speech_queued(self) -> bool:
        """Some agents stream office noise or music all the time, so their queue never falls silent."""
        return self.playout.has_more_to_say and self.segmenter.background_samples < _BACKGROUND_SAMPLES

    def add(self, sound: Sound, now: int) -> None:
        if sound.late_ms:
            self.segmenter.close_gap()
        # Audio beyond the call's length could never play.
        if self.playout.queued_samples < self._call_samples:
            self.playout.add(sound.audio)
        self.last_audio_at = now

    def add_announcement(self, text: str, now: int) -> None:
        self._announcements.append((now + self.playout.queued_samples, text))
        self.playout.add(SILENT_FRAME)  # Its place in the order of things.

    def clear(self, now: int) -> int:
        """Drop what has not played, and return how many samples that was."""
        self.segmenter.cut(now, self.playout.has_more_to_say)
        return self.playout.clear()

    def announce_if_due(self, now: int) -> None:
        if self._announcements and self._announcements[0][0] <= now:
            self._announce(self._announcements.pop(0)[1], now)

    def announce_the_rest(self, now: int) -> None:
        if self._announcements:
            self._announce(" ".join(text for _, text in self._announcements), now)

    def _announce(self, text: str, now: int) -> None:
        """What the carrier says for the agent takes no time, and cannot be interrupted."""
        self.segmenter.add_silent(now)
        self._request(Recognise(to_ms(now), SILENT_FRAME, text))

    def play(self, now: int) -> None:
        frame = played = self.playout.play()
        if len(played) < FRAME_SAMPLES:
            frame = np.concatenate([played, SILENT_FRAME[len(played) :]]) if len(played) else SILENT_FRAME
        self.channel.append(frame)
        self.segmenter.hear(frame, played, now)

    def drop_queue(self, lag_samples: int) -> None:
        """`lag_samples` is how far we may have fallen behind: a carrier would have played that much by now."""
        queued = self.playout.queued_sound()
        if len(queued) > lag_samples + _IN_FLIGHT_SAMPLES:
            self.playout.clear()
            self.playout.add(queued[:lag_samples])
            self.unplayed = queued[lag_samples:]

    def stop_listening(self, now: int) -> None:
        if len(self.unplayed):
            self.segmenter.cut(now, dropped_speech=False)
        self.segmenter.close()
