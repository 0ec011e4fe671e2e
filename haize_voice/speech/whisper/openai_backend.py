"""Whisper on OpenAI's own PyTorch package, loaded from the same safetensors."""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from haize_voice.model.audio import Audio
from haize_voice.model.errors import ModelError
from haize_voice.runtime.downloads import fetch_file, fingerprint
from haize_voice.speech.whisper.backend import Alignment, Decoded, transcript_prompt
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES, HOP_SAMPLES, log_mel
from haize_voice.speech.whisper.files import decoding_config, is_converted, load_tokenizer, read_config
from haize_voice.speech.whisper.weights import StoredWeights

try:
    import torch
    import whisper
    import whisper.timing
except ImportError as error:
    raise ModelError("this back end needs an extra: pip install 'haize-voice[openai-whisper]'") from error

_RENAMINGS = {
    "layers": "blocks", "fc1": "mlp.0", "fc2": "mlp.2", "final_layer_norm": "mlp_ln",
    "self_attn": "attn", "self_attn_layer_norm": "attn_ln",
    "encoder_attn": "cross_attn", "encoder_attn_layer_norm": "cross_attn_ln",
    "q_proj": "query", "k_proj": "key", "v_proj": "value", "out_proj": "out", "embed_tokens": "token_embedding",
}  # fmt: skip


@dataclass(frozen=True)
class _Encoded:
    features: Any
    states: Any


class OpenAiBackend:
    shortest_window_s = 30

    def __init__(self, source: str, device: str) -> None:
        if is_converted(source):
            raise ModelError(f"{source} is a CTranslate2 model, which the openai-whisper back end cannot load")
        if device == "cuda" and not torch.cuda.is_available():
            raise ModelError("the device is set to cuda, but PyTorch finds no CUDA device")
        self._model = _load(source).to("cuda" if device != "cpu" and torch.cuda.is_available() else "cpu")
        self._lock = threading.Lock()  # Decoding hangs its cache on the model itself.
        self.tokenizer = load_tokenizer(source)
        self.identity = f"openai-whisper {self._model.device} {fingerprint(fetch_file(source, 'model.safetensors'))}"

    def encode(self, audio: Audio, window_samples: int) -> _Encoded:
        features = torch.from_numpy(log_mel(audio, FULL_WINDOW_SAMPLES, self._model.dims.n_mels)).to(self._model.device)
        with self._lock, torch.no_grad():
            return _Encoded(features, self._model.embed_audio(features[None]))

    def decode(self, encoded: _Encoded, most_tokens: int, language: str = "en") -> Decoded:
        options = whisper.DecodingOptions(
            language=language, without_timestamps=True, fp16=False, sample_len=most_tokens
        )
        with self._lock:
            (result,) = whisper.decode(self._model, encoded.states, options)
        return Decoded(result.tokens, result.avg_logprob)

    def log_probabilities(self, encoded: _Encoded, texts: Sequence[list[int]]) -> list[list[float]]:
        prompt = transcript_prompt(self.tokenizer, self._model.is_multilingual)
        text_vocabulary = self.tokenizer.token_to_id("<|endoftext|>")
        scores = []
        with self._lock, torch.no_grad():
            for text in texts:
                logits = self._model.logits(torch.tensor([prompt + text], device=self._model.device), encoded.states)
                chances = logits[0, len(prompt) - 1 : -1, :text_vocabulary].log_softmax(-1)
                scores.append(chances[range(len(text)), text].tolist())
        return scores

    def align(self, encoded: _Encoded, tokens: list[int], audio_samples: int) -> Alignment:
        model = self._model
        tokenizer = whisper.tokenizer.get_tokenizer(
            model.is_multilingual, num_languages=model.num_languages, language="en", task="transcribe"
        )
        with self._lock:
            words = whisper.timing.find_alignment(
                model, tokenizer, tokens, encoded.features, audio_samples // HOP_SAMPLES
            )
        starts_s = [word.start for word in words for _ in word.tokens] + [words[-1].end if words else 0.0]
        starts_ms = [round(starts_s[min(index, len(starts_s) - 1)] * 1000) for index in range(len(tokens) + 1)]
        return Alignment(starts_ms, [math.exp(score) for score in self.log_probabilities(encoded, [tokens])[0]])

    def language_chances(self, encoded: _Encoded) -> dict[str, float]:
        if not self._model.is_multilingual:
            return {"en": 1.0}
        with self._lock:
            return dict(whisper.detect_language(self._model, encoded.states)[1][0])


def _load(source: str) -> Any:
    config = read_config(source)
    model = whisper.Whisper(
        whisper.ModelDimensions(
            n_mels=config["num_mel_bins"],
            n_vocab=config["vocab_size"],
            n_audio_ctx=config["max_source_positions"],
            n_audio_state=config["d_model"],
            n_audio_head=config["encoder_attention_heads"],
            n_audio_layer=config["encoder_layers"],
            n_text_ctx=config["max_target_positions"],
            n_text_state=config["d_model"],
            n_text_head=config["decoder_attention_heads"],
            n_text_layer=config["decoder_layers"],
        )
    )
    weights = StoredWeights(fetch_file(source, "model.safetensors"))
    names = weights.names.keys() - {"proj_out.weight"}  # A copy of the token embeddings.
    model.load_state_dict({_openai_name(name): torch.from_numpy(weights.whole(name)) for name in names})
    heads = torch.zeros(model.dims.n_text_layer, model.dims.n_text_head, dtype=torch.bool)
    for layer, head in decoding_config(source)["alignment_heads"]:
        heads[layer, head] = True
    model.register_buffer("alignment_heads", heads.to_sparse(), persistent=False)
    return model.eval()


def _openai_name(name: str) -> str:
    name = name.replace("embed_positions.weight", "positional_embedding")
    name = name.replace("encoder.layer_norm", "encoder.ln_post").replace("decoder.layer_norm", "decoder.ln")
    return ".".join(_RENAMINGS.get(part, part) for part in name.split("."))
