"""The playout clock: agent audio is heard at real speed, however fast it arrived."""

from collections import deque

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, SILENT_FRAME, Audio, silence
from haize_voice.model.frame import Mark

AUDIBLE_PEAK = 0.02
_NOTHING = silence(0)


def audible_samples(audio: Audio) -> int:
    """How many there are up to the last that is audible."""
    return 0 if audio is SILENT_FRAME else (np.abs(audio) > AUDIBLE_PEAK).tobytes().rfind(1) + 1


class Playout:
    def __init__(self) -> None:
        self._chunks: deque[Audio] = deque()
        self._marks: deque[tuple[int, Mark]] = deque()
        self._received_samples = 0
        self._played_samples = 0
        self._audible_until = 0

    @property
    def queued_samples(self) -> int:
        return self._received_samples - self._played_samples

    @property
    def has_more_to_say(self) -> bool:
        """Whether something audible is still queued. Some agents stream silence all the time."""
        return self._audible_until > self._played_samples

    def queued_sound(self) -> Audio:
        """What has not played yet, less the silence at its end."""
        return np.concatenate([_NOTHING, *self._chunks])[: max(self._audible_until - self._played_samples, 0)]

    def add(self, audio: Audio) -> None:
        if not len(audio):
            return
        self._chunks.append(audio)
        if audible := audible_samples(audio):
            self._audible_until = self._received_samples + audible
        self._received_samples += len(audio)

    def mark(self, mark: Mark) -> None:
        self._marks.append((self._received_samples, mark))

    def clear(self) -> int:
        """Drop what has not played, and return how many samples that was."""
        dropped_samples = self.queued_samples
        self._chunks.clear()
        self._played_samples = self._received_samples
        return dropped_samples

    def play(self) -> Audio:
        """Return the next frame's audio, which is short or empty when the queue runs dry."""
        if not self._chunks:
            return _NOTHING
        if len(self._chunks[0]) == FRAME_SAMPLES:
            self._played_samples += FRAME_SAMPLES
            return self._chunks.popleft()
        parts = []
        wanted = FRAME_SAMPLES
        while wanted and self._chunks:
            chunk = self._chunks.popleft()
            if len(chunk) > wanted:
                self._chunks.appendleft(chunk[wanted:])
            parts.append(chunk[:wanted])
            wanted -= len(parts[-1])
        self._played_samples += FRAME_SAMPLES - wanted
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def reached_marks(self) -> list[Mark]:
        reached = []
        while self._marks and self._marks[0][0] <= self._played_samples:
            reached.append(self._marks.popleft()[1])
        return reached
