"""A recording's speech, packed into windows that Whisper can take, with the long pauses left out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio, to_samples
from haize_voice.speech.level import frame_powers, normalise_speech
from haize_voice.speech.silero import CHUNK_SAMPLES
from haize_voice.speech.vad import likely_spans, speech_chances

_LONGEST_PACK_SAMPLES = to_samples(20_000)  # The rest of Whisper's 30 seconds stays silent; see whisper/lead_in.py.
_MARGIN_MS = 250
_PAUSE_FRAMES = 10


@dataclass(frozen=True)
class Pack:
    audio: Audio
    spans: list[tuple[int, int]]
    """Where its pieces lie in the recording."""

    speech_chance: float
    """The voice detector's surest moment."""

    def place(self, start: int, end: int) -> tuple[int, int]:
        """Where a word lies in the recording. One that straddles a cut belongs to the piece with most of it."""
        lengths = np.array([last - first for first, last in self.spans])
        offsets = np.cumsum(lengths) - lengths
        piece = int(np.argmax(np.minimum(end, offsets + lengths) - np.maximum(start, offsets)))
        first, last = self.spans[piece]
        placed = np.clip(np.array([start, end]) - offsets[piece] + first, first, last)
        return int(placed[0]), int(placed[1])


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
    return Pack(normalise_speech(joined), spans, float(surest))


def _pieces(audio: Audio, chances: Audio) -> Iterator[tuple[int, int]]:
    """Stretches of speech with a margin for soft first and last sounds, none too long for a pack."""
    margin = to_samples(_MARGIN_MS)
    for first, last in likely_spans(audio, chances, min_silence_ms=2 * _MARGIN_MS):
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
