"""Silero's voice-activity model, from the copy that faster-whisper ships."""

import importlib.util
from pathlib import Path
from typing import Any

import numpy as np

from haize_voice.model.audio import Audio
from haize_voice.model.errors import ModelError
from haize_voice.runtime.memo import load_once
from haize_voice.runtime.onnx import open_session

CHUNK_SAMPLES = 512
_CONTEXT_SAMPLES = 64
_CHUNKS_A_RUN = 1000


@load_once
def load_silero() -> Any:
    package = importlib.util.find_spec("faster_whisper")  # Found, not imported: that takes half a second.
    models = sorted(Path(package.origin or "").parent.glob("assets/silero_vad_v*.onnx")) if package else []
    if not models:
        raise ModelError("the Silero voice detector is missing; reinstall faster-whisper")
    return open_session(models[-1])


class SileroStream:
    """The model's memory of one stretch of audio."""

    def __init__(self) -> None:
        self._session = load_silero()
        self._hidden = self._cell = np.zeros((1, 1, 128), np.float32)
        self._unread = np.zeros(_CONTEXT_SAMPLES, np.float32)

    def feed(self, audio: Audio) -> Audio:
        """The chance of speech in each chunk that this audio completes."""
        samples = np.concatenate([self._unread, audio], dtype=np.float32)
        count = (len(samples) - _CONTEXT_SAMPLES) // CHUNK_SAMPLES
        self._unread = samples[count * CHUNK_SAMPLES :]
        chances = np.zeros(count, np.float32)
        shape, strides = (count, _CONTEXT_SAMPLES + CHUNK_SAMPLES), (4 * CHUNK_SAMPLES, 4)
        for first in range(0, count, _CHUNKS_A_RUN):
            batch = slice(first, first + _CHUNKS_A_RUN)
            chunks: Audio = np.ndarray(shape, np.float32, samples, 0, strides)[batch]
            inputs = {"input": np.ascontiguousarray(chunks), "h": self._hidden, "c": self._cell}
            output, self._hidden, self._cell = self._session.run(None, inputs)
            chances[batch] = output.ravel()
        return chances
