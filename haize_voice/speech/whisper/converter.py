"""A program that turns OpenAI's Whisper safetensors into an 8-bit CTranslate2 model, without PyTorch."""

import os
import shutil
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np

from haize_voice.model.errors import ModelError
from haize_voice.runtime.downloads import fetch_file
from haize_voice.speech.whisper.files import decoding_config, load_tokenizer, read_config
from haize_voice.speech.whisper.lead_in import with_lead_in
from haize_voice.speech.whisper.weights import StoredWeights

_SIZE_KEYS = ("layers", "attention_heads")
_LARGEST_WEIGHT = 127.0


def main(source: str, folder: str, lead_in: str = "") -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sys.modules["torch"] = None  # type: ignore[assignment]  # CTranslate2 would take seconds to import it, for nothing.
    try:
        _convert(source, StoredWeights(fetch_file(source, "model.safetensors")), Path(folder), bool(lead_in))
    except ModelError as error:
        sys.exit(" ".join(str(error).splitlines()))
    except OSError as error:
        sys.exit(f"cannot store the converted model in {Path(folder).parent}: {error.strerror or error}")
    except (KeyError, ValueError) as error:
        sys.exit(f"{source} does not hold the weights of a Whisper model: {error!r}")


def _end_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


def _convert(source: str, weights: StoredWeights, folder: Path, lead_in: bool) -> None:
    from ctranslate2.specs import WhisperSpec

    config = read_config(source)
    spec = WhisperSpec(*(config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in _SIZE_KEYS))
    _fill_half(spec.encoder, weights, "encoder")
    _fill_half(spec.decoder, weights, "decoder")
    if lead_in:
        spec.encoder.position_encodings.encodings = with_lead_in(spec.encoder.position_encodings.encodings)
    for name in ("conv1", "conv2"):
        _fill_linear(getattr(spec.encoder, name), weights, f"encoder.{name}")
    _fill_quantised(spec.decoder.embeddings, weights, "decoder.embed_tokens")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    for name, value in decoding_config(source).items():
        setattr(spec.config, name, value)

    ids = load_tokenizer(source).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[: config["vocab_size"]]
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    spec.validate()
    spec.optimize()
    spec.save(str(folder))
    shutil.copyfile(fetch_file(source, "tokenizer.json"), folder / "tokenizer.json")


def _fill_half(half: Any, weights: StoredWeights, prefix: str) -> None:
    half.position_encodings.encodings = weights.whole(f"{prefix}.embed_positions.weight")
    _fill_norm(half.layer_norm, weights, f"{prefix}.layer_norm")
    for index, layer in enumerate(half.layer):
        name = f"{prefix}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", fused=("qkv",))
        if prefix == "decoder":
            _fill_attention(layer.attention, weights, f"{name}.encoder_attn", fused=("q", "kv"))
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _fill_attention(attention: Any, weights: StoredWeights, name: str, fused: tuple[str, ...]) -> None:
    """CTranslate2 stacks the projections that read the same input: `fused` lists them."""
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    for linear, letters in zip(attention.linear, fused, strict=False):
        _fill_linear(linear, weights, *(f"{name}.{letter}_proj" for letter in letters))
    _fill_linear(attention.linear[-1], weights, f"{name}.out_proj")


def _fill_linear(linear: Any, weights: StoredWeights, *names: str) -> None:
    _fill_quantised(linear, weights, *names)
    no_bias = np.zeros(len(linear.weight) // len(names), np.float32)  # Whisper's keys have none.
    biases = (f"{name}.bias" for name in names)
    linear.bias = np.concatenate([weights.whole(bias) if bias in weights.names else no_bias for bias in biases])


def _fill_quantised(layer: Any, weights: StoredWeights, *names: str) -> None:
    """As CTranslate2 does it, but that wants the whole model in floats first, at four times the memory."""
    parts, scales = [], []
    for rows in (rows for name in names for rows in weights.rows(f"{name}.weight")):
        flat = rows.reshape(len(rows), -1)
        largest = np.abs(flat).max(axis=1)
        scales.append(_LARGEST_WEIGHT / np.where(largest < 1e-30, np.float32(_LARGEST_WEIGHT), largest))
        parts.append(np.rint(flat * scales[-1][:, None]).astype(np.int8).reshape(rows.shape))
    layer.weight, layer.weight_scale = np.concatenate(parts), np.concatenate(scales)


def _fill_norm(norm: Any, weights: StoredWeights, name: str) -> None:
    norm.gamma, norm.beta = weights.whole(f"{name}.weight"), weights.whole(f"{name}.bias")


if __name__ == "__main__":
    main(*sys.argv[1:])
