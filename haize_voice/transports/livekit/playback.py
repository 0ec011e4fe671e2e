"""The console agent's audio on its way to the call's playout, which can be cleared but not paused.

A pause clears the playout and keeps what was dropped, to be played again if the agent resumes.
"""

from itertools import count

from haize_voice.model.frame import Clear, Frame, Mark, Sound


class PausablePlayback:
    """Each method gives the frames that the playout must get now."""

    def __init__(self) -> None:
        self._given: list[Sound | Mark] = []
        self._held: list[Sound | Mark] = []
        self._is_paused = self._has_open_segment = False
        self._awaits_cleared = False
        self._mark_numbers = count()

    def add(self, sounds: list[Frame]) -> list[Frame]:
        self._held += [sound for sound in sounds if isinstance(sound, Sound)]
        self._has_open_segment = True
        return self._release()

    def end_segment(self) -> list[Frame]:
        """An empty segment gets no answer, which the agent would take for the end of its next one."""
        if self._has_open_segment:
            self._held.append(Mark(""))
        self._has_open_segment = False
        return self._release()

    def pause(self) -> list[Frame]:
        was_paused, self._is_paused = self._is_paused, True
        return [] if was_paused else self._clear_playout()

    def resume(self) -> list[Frame]:
        self._is_paused = False
        return self._release()

    def clear(self) -> list[Frame]:
        frames = self._clear_playout()
        self._given, self._held = [], []
        return frames

    def cleared(self, dropped_samples: int) -> list[Frame]:
        unplayed: list[Sound | Mark] = []
        for frame in reversed(self._given):
            if isinstance(frame, Mark):
                unplayed.append(frame)
            elif dropped_samples > 0:
                unplayed.append(Sound(frame.audio[-dropped_samples:]))
                dropped_samples -= len(frame.audio)
        self._given, self._held = [], unplayed[::-1] + self._held
        self._awaits_cleared = False
        return self._release()

    def has_played(self, mark: Mark) -> bool:
        """Whether the echo of this mark ends a segment. A clear also echoes the marks that it dropped."""
        at = next((at for at, frame in enumerate(self._given) if isinstance(frame, Mark) and frame == mark), None)
        if at is not None:
            del self._given[: at + 1]
        return at is not None

    def _clear_playout(self) -> list[Frame]:
        if not self._given or self._awaits_cleared:
            return []
        self._awaits_cleared = True
        return [Clear()]

    def _release(self) -> list[Frame]:
        if self._is_paused or self._awaits_cleared:
            return []
        frames = [Mark(str(next(self._mark_numbers))) if isinstance(frame, Mark) else frame for frame in self._held]
        self._given += frames
        self._held = []
        return list(frames)
