"""Finding a Whisper model's files from a size, a hub id or a folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from haize_voice.model.errors import InputError, ModelError, unknown_name
from haize_voice.runtime.downloads import MissingFileError, fetch_file

SIZES = (
    "tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo",
    "tiny.en", "base.en", "small.en", "medium.en",
)  # fmt: skip


def model_source(model: str) -> str:
    """The hub id or folder that a user's name for a model stands for."""
    if model in SIZES:
        return f"openai/whisper-{model}"
    if "/" in model or (model and Path(model).is_dir()):
        return model
    raise InputError(unknown_name("Whisper model", model, [*SIZES, "a hub id", "a folder"]))


def read_config(source: str, filename: str = "config.json") -> dict[str, Any]:
    file = fetch_file(source, filename)
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ModelError(f"{file} is damaged: {error}") from error


def load_tokenizer(source: str) -> Any:
    from tokenizers import Tokenizer

    file = fetch_file(source, "tokenizer.json")
    try:
        return Tokenizer.from_file(str(file))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(f"{file} is damaged: {error}") from error


def is_converted(source: str) -> bool:
    """Whether this is a CTranslate2 model already, rather than the original safetensors."""
    config = read_config(source)
    if "suppress_ids" not in config and config.get("model_type") != "whisper":
        raise ModelError(f"{source} is not a Whisper model")
    return "suppress_ids" in config


def decoding_config(source: str) -> dict[str, Any]:
    """The tokens to suppress and the attention heads that follow time, under CTranslate2's names for them."""
    config = read_config(source)
    with suppress(MissingFileError):  # Older models keep all of it in config.json.
        config |= read_config(source, "generation_config.json")
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    later_heads = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    return {
        "suppress_ids": config.get("suppress_tokens") or [],
        "suppress_ids_begin": config.get("begin_suppress_tokens") or [],
        "lang_ids": sorted(config.get("lang_to_id", {}).values()),
        "alignment_heads": config.get("alignment_heads") or later_heads,
    }


def fingerprint(file: Path) -> str:
    """Changes when the weights do, without reading them. The hub names its files by their hash."""
    real = file.resolve()
    return real.name if real.parent.name == "blobs" else f"{real} {real.stat().st_size} {real.stat().st_mtime_ns}"
