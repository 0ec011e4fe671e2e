"""Finds audio that keeps running dry in mid-word. Whisper fills such holes with other words, and is sure of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio, to_ms, to_samples
from haize_voice.speech.level import active_rms, frame_powers, to_db, to_gain
from haize_voice.speech.vad import runs

_STEP_SAMPLES = to_samples(2.5)
_SILENT_DB, _AUDIBLE_DB, _LOUD_DB = -40.0, -25.0, -15.0
_EDGE_STEPS = 4
_FALL_STEPS, _FALLS_FROM_DB = 6, -11.0
"""A voice takes longer than this to fade from loud to silent, even before a stop consonant."""
_SHORTEST_MS, _LONGEST_MS = 10, 1500
_SAME_SOUND, _SIMILAR_SOUND = 0.8, 0.55
_LONGEST_CLOSURE_MS, _SHORTEST_PAUSE_MS = 55, 210
_CLOSURE_MS, _BURST_DB = range(25, _LONGEST_CLOSURE_MS), -11.0
_VOICE_BINS = slice(2, 70)
_FEWEST_CUTS, _LEAST_CUT_SHARE = 2, 0.5
_FEWEST_REGULAR_GAPS, _LEAST_REGULAR_SHARE, _BEATS_TRIED = 5, 0.55, 12
_REGULAR_WITHIN_SAMPLES, _SHORTEST_PERIOD_SAMPLES = to_samples(4), to_samples(100)
_CHOPPY_DROPOUTS, _CHOPPY_WITHIN_MS = 3, 2000
_MISLEADING_MS = range(60, 501)


@dataclass(frozen=True)
class Dropout:
    """A silence that begins while the voice is sounding."""

    start: int
    end: int
    falls_abruptly: bool
    edge_db: float
    """The level at the quieter of its two edges, relative to the speech."""
    splits_a_sound: bool
    """Neither a stop consonant nor a pause does, though eSpeak's both begin and end abruptly."""

    @property
    def ms(self) -> int:
        return to_ms(self.end - self.start)

    @property
    def resumes_abruptly(self) -> bool:
        return self.edge_db > _AUDIBLE_DB

    def shifted(self, samples: int) -> "Dropout":
        return replace(self, start=self.start + samples, end=self.end + samples)


def find_dropouts(audio: Audio, level: float) -> list[Dropout]:
    """`level` is the RMS level of the speech."""
    levels = np.sqrt(frame_powers(audio, _STEP_SAMPLES))
    dropouts = []
    for first, after in runs(levels < level * to_gain(_SILENT_DB)):
        start, end = first * _STEP_SAMPLES, after * _STEP_SAMPLES
        ms = to_ms(end - start)
        if not _SHORTEST_MS <= ms <= _LONGEST_MS or start < FRAME_SAMPLES or end + FRAME_SAMPLES > len(audio):
            continue
        falls = levels[first - _FALL_STEPS : first].max() > level * to_gain(_FALLS_FROM_DB)
        edge = min(levels[first - _EDGE_STEPS : first].max(), levels[after : after + _EDGE_STEPS].max())
        edge_db = to_db(edge / level)
        least_likeness = _SIMILAR_SOUND if _LONGEST_CLOSURE_MS < ms < _SHORTEST_PAUSE_MS else _SAME_SOUND
        splits = edge_db > _LOUD_DB and (
            _timbre(audio[start - FRAME_SAMPLES : start]) @ _timbre(audio[end : end + FRAME_SAMPLES]) > least_likeness
        )
        if falls or edge_db > _AUDIBLE_DB:
            dropouts.append(Dropout(start, end, bool(falls), edge_db, bool(splits)))
    return dropouts


def _timbre(frame: Audio) -> Audio:
    """The shape of a frame's spectrum, as a unit vector."""
    powers = np.abs(np.fft.rfft(frame * np.hanning(len(frame))))[_VOICE_BINS] ** 2
    shape = np.convolve(powers, [0.25, 0.5, 0.25], "same") ** 0.35
    shape -= shape.mean()
    return np.asarray(shape / (np.linalg.norm(shape) or 1), np.float32)


def is_broken_up(dropouts: Sequence[Dropout], samples: int) -> bool:
    """Whether these are cuts. A few of eSpeak's many closures and pauses look like one, but they keep to no beat."""
    cuts = sum(one.splits_a_sound for one in dropouts)
    if cuts < _FEWEST_CUTS:
        return False
    closures = sum(one.ms in _CLOSURE_MS and one.edge_db < _BURST_DB for one in dropouts)
    is_formant_voice = closures >= max(_FEWEST_CUTS, _LEAST_CUT_SHARE * cuts)
    if not is_formant_voice and cuts >= _LEAST_CUT_SHARE * sum(one.edge_db > _LOUD_DB for one in dropouts):
        return True
    ends = np.array([one.end for one in dropouts if one.resumes_abruptly])
    for end in ends[:_BEATS_TRIED]:
        for period in (ends - end)[(ends - end >= _SHORTEST_PERIOD_SAMPLES)][:_BEATS_TRIED]:
            on_the_beat = np.abs((ends - end + period // 2) % period - period // 2) <= _REGULAR_WITHIN_SAMPLES
            if on_the_beat.sum() >= max(_FEWEST_REGULAR_GAPS, _LEAST_REGULAR_SHARE * samples / period):
                return True
    return False


def is_choppy(audio: Audio) -> bool:
    """Whether a recogniser's words are in doubt. Blaming the agent takes more evidence than this."""
    dropouts = find_dropouts(audio, active_rms(audio))
    is_broken = is_broken_up(dropouts, len(audio))
    starts_ms = [
        to_ms(one.start)
        for one in dropouts
        if (is_broken and one.splits_a_sound) or (one.falls_abruptly and one.ms in _MISLEADING_MS)
    ]
    groups = zip(starts_ms, starts_ms[_CHOPPY_DROPOUTS - 1 :], strict=False)
    return any(last_ms - first_ms <= _CHOPPY_WITHIN_MS for first_ms, last_ms in groups)
