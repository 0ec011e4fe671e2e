"""Audio that streams without a break, as a room's tracks do."""

import numpy as np

from haize_voice.model.audio import Audio, silence, to_samples

_QUIET_PEAK = 0.003
_CUSHION_SAMPLES = to_samples(40)
_LONGEST_QUEUE_SAMPLES = to_samples(80)
_SHORTEST_PAUSE_SAMPLES = to_samples(200)
_LONGEST_SKEW_SAMPLES = to_samples(200)


class LagTrimmer:
    """Keeps the queue behind it short, or one late burst would make every later reply seem that much slower."""

    def __init__(self) -> None:
        self._queued_samples = 0
        self._quiet_samples = _SHORTEST_PAUSE_SAMPLES

    def played(self, samples: int) -> None:
        self._queued_samples = max(0, self._queued_samples - samples)

    def pass_on(self, audio: Audio) -> Audio:
        """Only a pause is ever made longer or shorter."""
        was_in_pause, is_quiet = self._quiet_samples >= _SHORTEST_PAUSE_SAMPLES, not is_audible(audio)
        self._quiet_samples = self._quiet_samples + len(audio) if is_quiet else 0
        if was_in_pause and is_quiet and self._queued_samples >= _LONGEST_QUEUE_SAMPLES:
            return silence(0)
        if was_in_pause and not self._queued_samples:
            audio = np.concatenate([silence(_CUSHION_SAMPLES), audio])
        self._queued_samples += len(audio)
        return audio


class TrackMixer:
    """An agent may publish background sound beside its voice. The oldest track sets the pace."""

    def __init__(self) -> None:
        self._waiting: dict[str, Audio] = {}

    def remove(self, track: str) -> None:
        self._waiting.pop(track, None)

    def push(self, track: str, audio: Audio) -> Audio:
        self._waiting[track] = np.concatenate([self._waiting.get(track, silence(0)), audio])
        length = len(self._waiting[track])
        if track != next(iter(self._waiting)) and length < _LONGEST_SKEW_SAMPLES:
            return silence(0)
        mixed = np.zeros(length, dtype=np.float32)
        for name, waiting in self._waiting.items():
            mixed[: len(waiting)] += waiting[:length]
            self._waiting[name] = waiting[length:]
        return mixed.clip(-1, 1)


def is_audible(audio: Audio) -> bool:
    return bool(len(audio)) and float(np.abs(audio).max()) > _QUIET_PEAK
