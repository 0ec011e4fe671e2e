"""A recording's speech, packed into windows that Whisper can take, with the long pauses left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio, to_samples
from haize_voice.speech.level import active_rms, frame_powers, normalise_speech, to_gain
from haize_voice.speech.silero import CHUNK_SAMPLES
from haize_voice.speech.vad import runs, speech_chances, speech_spans
from haize_voice.speech.whisper.lead_in import LONGEST_AUDIO_SAMPLES

_LONGEST_PACK_SAMPLES = LONGEST_AUDIO_SAMPLES
_MARGIN_MS = 250
_PAUSE_FRAMES = 10
_VOICED_CHANCE = 0.35
_VOICED_WITHIN_DB = 25.0
_SHORTEST_PAUSE_FRAMES = 5
_NEARBY_FRAMES = 15
_FEWEST_WORD_FRAMES = 10
_UNBROKEN_FRAMES = 100


@dataclass(frozen=True)
class Pack:
    audio: Audio
    spans: list[tuple[int, int]]
    """Where its pieces lie in the recording."""

    speech_chance: float
    """The voice detector's surest moment."""

    voiced: NDArray[np.bool_]
    """Whether somebody is speaking, in each frame of its audio."""

    def split_around(self, start_ms: int, end_ms: int) -> list["Pack"]:
        """Cut at the two longest pauses in or near this span. A long span with none is cut where it is quietest."""
        first, last = start_ms // FRAME_MS, end_ms // FRAME_MS
        pauses = [
            (after - begin, (begin + after) // 2)
            for begin, after in runs(~self.voiced)
            if after - begin >= _SHORTEST_PAUSE_FRAMES
            and first - _NEARBY_FRAMES < after
            and begin < last + _NEARBY_FRAMES
            and min(self.voiced[:begin].sum(), self.voiced[after:].sum()) >= _FEWEST_WORD_FRAMES
        ]
        cuts = sorted(middle for _, middle in sorted(pauses)[-2:])
        if not cuts and last - first >= _UNBROKEN_FRAMES:
            first, last = first + _NEARBY_FRAMES, last - _NEARBY_FRAMES
            cuts = [first + _quietest_moment(self._part(first, last).audio) // FRAME_SAMPLES]
        return [self._part(*frames) for frames in pairwise([0, *cuts, len(self.voiced)])]

    def _part(self, first_frame: int, after_frame: int) -> "Pack":
        start, end = first_frame * FRAME_SAMPLES, after_frame * FRAME_SAMPLES
        spans, offset = [], 0
        for first, last in self.spans:
            spans.append((max(first, first + start - offset), min(last, first + end - offset)))
            offset += last - first
        spans = [(first, last) for first, last in spans if first < last]
        return Pack(self.audio[start:end], spans, self.speech_chance, self.voiced[first_frame:after_frame])

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where a word lies in the recording. One that straddles a cut belongs to the piece with most of it."""
        lengths = np.array([last - first for first, last in self.spans])
        offsets = np.cumsum(lengths) - lengths
        piece = int(np.argmax(np.minimum(end, offsets + lengths) - np.maximum(start, offsets)))
        first, last = self.spans[piece]
        located = np.clip(np.array([start, end]) - offsets[piece] + first, first, last)
        return int(located[0]), int(located[1])


def pack_speech(audio: Audio) -> Iterator[Pack]:
    spans: list[tuple[int, int]] = []
    chances = speech_chances(audio)
    for start, end in _pieces(audio, chances):
        if sum(last - first for first, last in spans) + end - start > _LONGEST_PACK_SAMPLES:
            yield _pack(audio, chances, spans)
            spans = []
        spans.append((start, end))
    if spans:
        yield _pack(audio, chances, spans)


def _pack(audio: Audio, chances: Audio, spans: list[tuple[int, int]]) -> Pack:
    joined = np.concatenate([audio[start:end] for start, end in spans])
    surest = chances[spans[0][0] // CHUNK_SAMPLES : spans[-1][1] // CHUNK_SAMPLES + 1].max(initial=0)
    places = np.concatenate([np.arange(start, end) for start, end in spans])[::FRAME_SAMPLES]
    audible = frame_powers(joined) > (active_rms(joined) * to_gain(-_VOICED_WITHIN_DB)) ** 2
    voiced = audible & (chances[places // CHUNK_SAMPLES] >= _VOICED_CHANCE)
    return Pack(normalise_speech(joined), spans, float(surest), voiced)


def _pieces(audio: Audio, chances: Audio) -> Iterator[tuple[int, int]]:
    """Stretches of speech with a margin for soft first and last sounds, none too long for a pack."""
    margin = to_samples(_MARGIN_MS)
    for first, last in speech_spans(audio, 2 * _MARGIN_MS, chances):
        start, end = max(first - margin, 0), min(last + margin, len(audio))
        while end - start > _LONGEST_PACK_SAMPLES:
            earliest = start + _LONGEST_PACK_SAMPLES // 2
            latest = min(start + _LONGEST_PACK_SAMPLES, end - _LONGEST_PACK_SAMPLES // 8)
            cut = earliest + _quietest_moment(audio[earliest:latest])
            yield start, cut
            start = cut
        yield start, end


def _quietest_moment(audio: Audio) -> int:
    loudness = np.convolve(np.sqrt(frame_powers(audio)), np.ones(_PAUSE_FRAMES), "valid")
    return (int(loudness.argmin()) + _PAUSE_FRAMES // 2) * FRAME_SAMPLES
