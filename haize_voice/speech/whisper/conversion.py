"""OpenAI's Whisper safetensors into an 8-bit CTranslate2 model, without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from haize_voice.model.errors import ModelError
from haize_voice.runtime.cache import cache_folder
from haize_voice.runtime.downloads import fetch_file
from haize_voice.runtime.memo import content_key
from haize_voice.speech.whisper.files import decoding_config, fingerprint, load_tokenizer, read_config
from haize_voice.speech.whisper.lead_in import with_lead_in

_CONVERSION_VERSION = "2"
_SIZES_FILE = "sizes.json"
_SIZE_KEYS = ("layers", "attention_heads")
_Weights = dict[str, NDArray[np.float32]]


def converted_model(source: str, lead_in: bool = False) -> Path:
    """The folder of the converted model. One process converts it, and nobody sees it until it is whole.

    One that was damaged since, by a full disk or an interrupted copy, is converted again.

    A model made for a lead-in needs one before all its audio; without, it is a standard CTranslate2 model.
    """
    weights_file = fetch_file(source, "model.safetensors")
    key = content_key(_CONVERSION_VERSION, fingerprint(weights_file))[:12]
    folder = cache_folder() / f"{Path(source).resolve().name}-{key}{'-lead-in' if lead_in else ''}"
    if _is_whole(folder):
        return folder
    partial = folder.with_name(f"{folder.name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_whole(folder):
                shutil.rmtree(folder, ignore_errors=True)
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                _convert(source, load_weights(weights_file), partial, lead_in)
                sizes = {file.name: file.stat().st_size for file in partial.iterdir()}
                (partial / _SIZES_FILE).write_text(json.dumps(sizes), encoding="utf-8")
                partial.rename(folder)
    except OSError as error:
        raise ModelError(f"cannot store the converted model in {folder.parent}: {error.strerror or error}") from error
    except (KeyError, ValueError) as error:
        raise ModelError(f"{source} does not hold the weights of a Whisper model: {error!r}") from error
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / _SIZES_FILE).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def load_weights(file: Path) -> _Weights:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        stored = load_file(file)
    except (SafetensorError, TypeError) as error:
        raise ModelError(f"cannot read the weights in {file}: {error}; delete that file, and fetch it again") from error
    return {name.removeprefix("model."): np.asarray(array, np.float32) for name, array in stored.items()}


def _convert(source: str, weights: _Weights, folder: Path, lead_in: bool) -> None:
    from ctranslate2.specs import WhisperSpec

    config = read_config(source)
    spec = WhisperSpec(*(config[f"{half}_{size}"] for half in ("encoder", "decoder") for size in _SIZE_KEYS))
    _fill_half(spec.encoder, weights, "encoder")
    _fill_half(spec.decoder, weights, "decoder")
    if lead_in:
        spec.encoder.position_encodings.encodings = with_lead_in(spec.encoder.position_encodings.encodings)
    for name in ("conv1", "conv2"):
        _fill_linear(getattr(spec.encoder, name), weights, f"encoder.{name}")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    for name, value in decoding_config(source).items():
        setattr(spec.config, name, value)

    ids = load_tokenizer(source).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[: config["vocab_size"]]
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + timestamps)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    shutil.copyfile(fetch_file(source, "tokenizer.json"), folder / "tokenizer.json")


def _fill_half(half: Any, weights: _Weights, prefix: str) -> None:
    half.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
    _fill_norm(half.layer_norm, weights, f"{prefix}.layer_norm")
    for index, layer in enumerate(half.layer):
        name = f"{prefix}.layers.{index}"
        _fill_attention(layer.self_attention, weights, f"{name}.self_attn", fused=("qkv",))
        if prefix == "decoder":
            _fill_attention(layer.attention, weights, f"{name}.encoder_attn", fused=("q", "kv"))
        _fill_norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
        _fill_linear(layer.ffn.linear_0, weights, f"{name}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _fill_attention(attention: Any, weights: _Weights, name: str, fused: tuple[str, ...]) -> None:
    """CTranslate2 stacks the projections that read the same input: `fused` lists them."""
    _fill_norm(attention.layer_norm, weights, f"{name}_layer_norm")
    for linear, letters in zip(attention.linear, fused, strict=False):
        _fill_linear(linear, weights, *(f"{name}.{letter}_proj" for letter in letters))
    _fill_linear(attention.linear[-1], weights, f"{name}.out_proj")


def _fill_linear(linear: Any, weights: _Weights, *names: str) -> None:
    matrices = [weights.pop(f"{name}.weight") for name in names]
    no_bias = np.zeros(len(matrices[0]), np.float32)  # Whisper's keys have none.
    linear.weight = np.concatenate(matrices)
    linear.bias = np.concatenate([weights.get(f"{name}.bias", no_bias) for name in names])


def _fill_norm(norm: Any, weights: _Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
