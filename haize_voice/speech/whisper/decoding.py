"""Decoding in the shortest window that is safe. The encoder's cost grows with the window, not with the speech."""

import math
from typing import Any

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.speech.whisper.engine import Decoded, Engine
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES

_SHORTEST_WINDOW_S = 15
_TRAILING_SILENCE_S = 3
_MOST_TOKENS_A_SECOND = 9
_MOST_TOKENS = 220


def first_window_samples(engine: Engine, audio_samples: int) -> int:
    if not engine.shortens_windows:
        return FULL_WINDOW_SAMPLES
    seconds = max(math.ceil(audio_samples / SAMPLE_RATE_HZ + _TRAILING_SILENCE_S), _SHORTEST_WINDOW_S)
    return min(seconds * SAMPLE_RATE_HZ, FULL_WINDOW_SAMPLES)


def decode_safely(engine: Engine, audio: Audio) -> tuple[Any, Decoded]:
    """The encoder's output and the text."""
    most_tokens = min(8 + math.ceil(len(audio) / SAMPLE_RATE_HZ * _MOST_TOKENS_A_SECOND), _MOST_TOKENS)
    for window_samples in sorted({first_window_samples(engine, len(audio)), FULL_WINDOW_SAMPLES}):
        encoded = engine.encode(audio, window_samples)
        decoded = engine.decode(encoded, most_tokens)
        if len(decoded.tokens) < most_tokens:
            break
    return encoded, decoded
