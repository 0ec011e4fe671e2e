"""Stock faster-whisper: its own features, the full window and a beam of five."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.feature_extractor import FeatureExtractor

from haize_voice.model.audio import Audio
from haize_voice.speech.whisper.backend import Alignment, Decoded
from haize_voice.speech.whisper.ctranslate2_backend import CTranslate2Backend


@dataclass(frozen=True)
class _Window:
    audio: Audio
    features: Audio
    states: Any


class _OnOneWindow(WhisperModel):  # type: ignore[misc]
    """`transcribe` takes only audio, and would run the encoder a second time."""

    def __init__(self, model: Any, window: _Window) -> None:
        self.__dict__ = dict(vars(model))
        self._window = window

    def encode(self, features: Audio) -> Any:
        return self._window.states if np.array_equal(features, self._window.features) else super().encode(features)


class FasterWhisperBackend(CTranslate2Backend):
    """Scoring, timing and telling the language are CTranslate2's own work, here as in faster-whisper."""

    name = "faster-whisper"

    def __init__(self, source: str, device: str) -> None:
        super().__init__(source, device, lead_in=False)
        self.shortest_window_s = 30

    @property
    def _model(self) -> Any:
        return self._loaded.get().model

    def _open(self, device: str, compute_type: str, workers: int) -> Any:
        stock = WhisperModel(self._folder, device, compute_type=compute_type, cpu_threads=1, num_workers=workers)
        stock.feature_extractor = FeatureExtractor(stock.model.n_mels)  # A folder need not say how many bands it takes.
        self._warm_up(stock.model)
        return stock

    def encode(self, audio: Audio, window_samples: int) -> _Window:
        stock = self._loaded.get()
        features = pad_or_trim(stock.feature_extractor(audio)[:, :-1])
        return _Window(audio, features, stock.encode(features))

    def decode(self, encoded: _Window, most_tokens: int, language: str = "en") -> Decoded:
        # At a higher temperature it samples, and the same audio would not always give the same words.
        segments = _OnOneWindow(self._loaded.get(), encoded).transcribe(
            encoded.audio, language=language, temperature=0, without_timestamps=True
        )[0]
        first, end_of_text = next(segments, None), self.tokenizer.token_to_id("<|endoftext|>")
        tokens = [token for token in first.tokens if token < end_of_text] if first else []
        return Decoded(tokens[:most_tokens], first.avg_logprob if first else 0.0)

    def log_probabilities(self, encoded: _Window, texts: Sequence[list[int]]) -> list[list[float]]:
        return super().log_probabilities(encoded.states, texts)

    def align(self, encoded: _Window, tokens: list[int], audio_samples: int) -> Alignment:
        return super().align(encoded.states, tokens, audio_samples)

    def language_chances(self, encoded: _Window) -> dict[str, float]:
        return super().language_chances(encoded.states)
