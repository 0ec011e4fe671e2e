"""Whisper on CTranslate2: 8-bit, and with windows shorter than 30 seconds."""

import math
from collections.abc import Sequence
from typing import Any

import ctranslate2
import numpy as np

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, silence
from haize_voice.model.errors import ModelError
from haize_voice.runtime.downloads import fetch_file, fetch_optional_file, fingerprint
from haize_voice.runtime.logs import log
from haize_voice.runtime.memory import KeptWhileUsed
from haize_voice.runtime.threads import usable_cores, with_lowest_rank
from haize_voice.speech.whisper.backend import Alignment, Decoded, transcript_prompt
from haize_voice.speech.whisper.conversion import converted_model
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES, HOP_SAMPLES, log_mel
from haize_voice.speech.whisper.files import is_converted, load_tokenizer
from haize_voice.speech.whisper.lead_in import LEAD_IN_SAMPLES, lead_in_last

_STEP_MS = 20
_MOST_WORKERS, _GPU_WORKERS = 8, 2
_CUDA_NEEDS = "It needs the cuBLAS of CUDA 12; `models.device: cpu` leaves the GPU alone"
_SHORTEST_WINDOW_S = 15
_SHORTEST_WINDOW_AFTER_LEAD_IN_S = 5
_FEWEST_ALIGNED_FRAMES = 16


class CTranslate2Backend:
    """The weights are freed while nobody listens, and come back in a fraction of a second."""

    name = "ctranslate2"

    def __init__(self, source: str, device: str, lead_in: bool = True) -> None:
        ready = is_converted(source)
        folder = source if ready else str(converted_model(source, lead_in))
        self._has_lead_in = lead_in and not ready
        self.shortest_window_s = _SHORTEST_WINDOW_AFTER_LEAD_IN_S if self._has_lead_in else _SHORTEST_WINDOW_S
        weights = fetch_file(folder, "model.bin")
        if not fetch_optional_file(folder, "vocabulary.json"):
            fetch_file(folder, "vocabulary.txt")
        self.tokenizer = load_tokenizer(folder)
        self._folder, self._device = str(weights.parent), device
        self._loaded = KeptWhileUsed(lambda: with_lowest_rank(self._load))
        self._prompt = transcript_prompt(self.tokenizer, self._model.is_multilingual)
        self._device = self._model.device
        self.identity = f"{self.name} {self._device} {fingerprint(weights)}"

    @property
    def _model(self) -> Any:
        return self._loaded.get()

    def _load(self) -> Any:
        if self._device != "cpu" and ctranslate2.get_cuda_device_count():
            try:
                return self._open("cuda", "auto", _GPU_WORKERS)
            except (RuntimeError, ValueError) as error:
                if self._device == "cuda":
                    raise ModelError(f"cannot run Whisper on CUDA: {error}. {_CUDA_NEEDS}") from error
                log.warning("Whisper runs on the CPU, since CUDA failed: %s. %s.", error, _CUDA_NEEDS)
        elif self._device == "cuda":
            raise ModelError("the device is set to cuda, but there is no CUDA device")
        try:
            # One thread a clip uses the least CPU. Clips run side by side on workers that share the weights.
            return self._open("cpu", "int8", min(max(usable_cores(), 2), _MOST_WORKERS))
        except (RuntimeError, ValueError) as error:
            remedy = "if it is damaged, delete that folder"
            raise ModelError(f"cannot load the Whisper model in {self._folder}: {error}; {remedy}") from error

    def _open(self, device: str, compute_type: str, workers: int) -> Any:
        model = ctranslate2.models.Whisper(
            self._folder, device, compute_type=compute_type, inter_threads=workers, intra_threads=1
        )
        self._warm_up(model)
        return model

    @staticmethod
    def _warm_up(model: Any) -> None:
        """A GPU without cuBLAS loads a model happily and fails only on its first use."""
        if model.device != "cpu":
            model.encode(ctranslate2.StorageView.from_array(log_mel(silence(0), SAMPLE_RATE_HZ, model.n_mels)[None]))

    def encode(self, audio: Audio, window_samples: int) -> Any:
        lead_in = LEAD_IN_SAMPLES if self._has_lead_in else 0
        window_samples = min(lead_in + window_samples, FULL_WINDOW_SAMPLES)
        features = log_mel(np.pad(audio, (lead_in, 0)), window_samples, self._model.n_mels)[None]
        return self._model.encode(ctranslate2.StorageView.from_array(features))

    def decode(self, encoded: Any, most_tokens: int, language: str = "en") -> Decoded:
        # CTranslate2 generates at most half of max_length.
        limit = 2 * max(most_tokens, len(self._prompt))
        prompt = transcript_prompt(self.tokenizer, self._model.is_multilingual, language)
        (result,) = self._model.generate(encoded, [prompt], beam_size=1, max_length=limit, return_scores=True)
        return Decoded(result.sequences_ids[0], result.scores[0])

    def log_probabilities(self, encoded: Any, texts: Sequence[list[int]]) -> list[list[float]]:
        # Alignment is the only forced decoding on offer; a few frames keep the unwanted part of it cheap.
        aligned = (self._model.align(encoded, self._prompt[:-1], [text], _FEWEST_ALIGNED_FRAMES)[0] for text in texts)
        return [[math.log(max(chance, 1e-30)) for chance in result.text_token_probs] for result in aligned]

    def align(self, encoded: Any, tokens: list[int], audio_samples: int) -> Alignment:
        if self._has_lead_in:
            encoded = _lead_in_last(encoded)
        frames = max(audio_samples // HOP_SAMPLES, _FEWEST_ALIGNED_FRAMES)
        (result,) = self._model.align(encoded, self._prompt[:-1], [tokens], frames)
        starts = {token: step * _STEP_MS for token, step in reversed(result.alignments)}
        return Alignment([starts[token] for token in range(len(tokens) + 1)], result.text_token_probs)

    def language_chances(self, encoded: Any) -> dict[str, float]:
        if not self._model.is_multilingual:
            return {"en": 1.0}
        return {token.strip("<|>"): float(chance) for token, chance in self._model.detect_language(encoded)[0]}


def _lead_in_last(encoded: Any) -> Any:
    on_cpu = encoded if encoded.device == "cpu" else encoded.to_device(ctranslate2.Device.cpu)
    return ctranslate2.StorageView.from_array(lead_in_last(np.array(on_cpu.to(ctranslate2.DataType.float32))))
