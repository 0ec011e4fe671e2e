"""Where the speech is in a recording. For a call in progress there is live_vad.py."""

import numpy as np

from haize_voice.model.audio import Audio, to_samples
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, active_rms, frame_powers, to_gain
from haize_voice.speech.silero import CHUNK_SAMPLES, SileroStream

_SURE_CHANCE = 0.5
_LIKELY_CHANCE = 0.25
_SHORTEST_SPEECH_CHUNKS = 3
_MOST_GAIN_DB = 30.0
_MARGIN_SAMPLES = to_samples(96)
_INAUDIBLE_BELOW_SPEECH_DB = 40.0
_EDGE_SAMPLES = to_samples(10)
_SOUND_BELOW_SPEECH_DB = 20.0
_CONTEXT_CHUNKS = 16


def speech_spans(audio: Audio, min_silence_ms: int = 500, chances: Audio | None = None) -> list[tuple[int, int]]:
    """The start and end sample of each stretch of speech. Pauses shorter than `min_silence_ms` stay inside one."""
    chances = speech_chances(audio) if chances is None else chances
    spans: list[tuple[int, int]] = []
    for first, last in runs(chances >= _LIKELY_CHANCE):
        if last - first < _SHORTEST_SPEECH_CHUNKS or chances[first:last].max() < _SURE_CHANCE:
            continue
        start, end = _tighten(audio, first * CHUNK_SAMPLES - _MARGIN_SAMPLES, last * CHUNK_SAMPLES + _MARGIN_SAMPLES)
        if spans and start - spans[-1][1] < max(to_samples(min_silence_ms), 1):
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        elif end > start:
            spans.append((start, end))
    return spans


def speech_chances(audio: Audio) -> Audio:
    """The chance of speech in each of Silero's chunks."""
    chances = _levelled_chances(audio)
    # Silero can sleep through a word that follows a long silence, so each sound that it passed is tried afresh.
    for first, last in _sounds(audio):
        start, end = first - _CONTEXT_CHUNKS, last + _CONTEXT_CHUNKS
        if start > 0 and chances[start:end].max() < _SURE_CHANCE:
            afresh = _levelled_chances(audio[start * CHUNK_SAMPLES : end * CHUNK_SAMPLES])[: end - start]
            chances[start : start + len(afresh)] = afresh
    return chances


def _levelled_chances(audio: Audio) -> Audio:
    """Silero misses quiet speech."""
    level = active_rms(audio)
    if level == 0:
        return np.zeros(0, np.float32)
    gain = np.float32(min(to_gain(SPEECH_LEVEL_DBFS) / level, to_gain(_MOST_GAIN_DB)))
    return SileroStream().feed(np.pad(audio * gain, (0, 3 * CHUNK_SAMPLES)))


def _sounds(audio: Audio) -> list[tuple[int, int]]:
    """The first and last chunk of each sound that has quiet on both sides."""
    quiet = active_rms(audio) * to_gain(-_SOUND_BELOW_SPEECH_DB)
    loud = np.flatnonzero(frame_powers(audio, CHUNK_SAMPLES) > quiet**2)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > _CONTEXT_CHUNKS) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]


def runs(flags: np.typing.NDArray[np.bool_]) -> list[list[int]]:
    """The first index of each run of true flags, and the one after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(edges.reshape(-1, 2).tolist())


def _tighten(audio: Audio, start: int, end: int) -> tuple[int, int]:
    """Silero is late at both ends, so spans start out wide; on a quiet line the energy says where they really lie."""
    start, end = min(max(start, 0), len(audio)), min(end, len(audio))
    faintest = active_rms(audio[start:end]) * to_gain(-_INAUDIBLE_BELOW_SPEECH_DB)
    audible = np.flatnonzero(frame_powers(audio[start:end], _EDGE_SAMPLES) > faintest**2)
    if not len(audible):
        return start, start
    return start + int(audible[0]) * _EDGE_SAMPLES, min(start + (int(audible[-1]) + 1) * _EDGE_SAMPLES, end)
