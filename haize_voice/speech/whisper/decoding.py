"""Decoding in the shortest window that is safe. The encoder's cost grows with the window, not with the speech."""

import math
from typing import Any

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.speech.whisper.backend import Decoded, WhisperBackend
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES

_TRAILING_SILENCE_S = 3
_MOST_TOKENS_A_SECOND = 10
_SPARE_TOKENS = 8
_MOST_TOKENS = 220
_LEAST_LOOP_REPEATS = 3
_LEAST_LOOP_TOKENS = 12


def first_window_samples(backend: WhisperBackend, audio_samples: int) -> int:
    seconds = max(audio_samples // SAMPLE_RATE_HZ + _TRAILING_SILENCE_S, backend.shortest_window_s)
    return min(seconds * SAMPLE_RATE_HZ, FULL_WINDOW_SAMPLES)


def decode_safely(backend: WhisperBackend, audio: Audio, first_window: int | None = None) -> tuple[Any, Decoded]:
    """The encoder's output and the text. Text that runs away is tried again in the full window."""
    most_tokens = min(_SPARE_TOKENS + math.ceil(len(audio) / SAMPLE_RATE_HZ * _MOST_TOKENS_A_SECOND), _MOST_TOKENS)
    for window_samples in sorted({first_window or first_window_samples(backend, len(audio)), FULL_WINDOW_SAMPLES}):
        encoded = backend.encode(audio, window_samples)
        decoded = backend.decode(encoded, most_tokens)
        overran = len(decoded.tokens) >= most_tokens
        unlooped = _without_final_loop(decoded.tokens)
        if not overran and unlooped == decoded.tokens:
            break
    # Repeats that ended by themselves in the full window were really said.
    return encoded, Decoded(unlooped, decoded.mean_log_probability) if overran else decoded


def _without_final_loop(tokens: list[int]) -> list[int]:
    """Where the text ends in the same phrase over and over, keep its first saying."""
    for period in range(1, len(tokens) // _LEAST_LOOP_REPEATS + 1):
        end = len(tokens)
        while end > period and tokens[end - 1] == tokens[end - 1 - period]:
            end -= 1
        if len(tokens) - end + period >= max(period * _LEAST_LOOP_REPEATS, _LEAST_LOOP_TOKENS):
            return tokens[:end]
    return tokens
