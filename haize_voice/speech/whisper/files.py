"""Finding a Whisper model's files from a size, a hub id or a folder."""

import json
import threading
from pathlib import Path
from typing import Any

from haize_voice.model.errors import InputError, ModelError, unknown_name
from haize_voice.runtime.downloads import check_location, fetch_file, fetch_optional_file
from haize_voice.runtime.memo import content_key

SIZES = (
    "tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo",
    "tiny.en", "base.en", "small.en", "medium.en",
)  # fmt: skip

_tokenizers: dict[str, Any] = {}
_loading_tokenizer = threading.Lock()


def model_source(model: str) -> str:
    """The hub id or folder that a user's name for a model stands for."""
    if model in SIZES:
        return f"openai/whisper-{model}"
    if "/" in model or (model and Path(model).is_dir()):
        check_location(model)
        return model
    from faster_whisper.utils import _MODELS as READY_MADE

    if model in READY_MADE:
        return str(READY_MADE[model])
    names = dict.fromkeys([*SIZES, *READY_MADE, "a hub id", "a folder"])
    raise InputError(unknown_name("Whisper model", model, names))


def read_config(source: str, filename: str = "config.json") -> dict[str, Any]:
    file = fetch_file(source, filename)
    try:
        return dict(json.loads(file.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ModelError(f"{file} is damaged: {error}") from error


def load_tokenizer(source: str) -> Any:
    """Models of all sizes have the same one. Parsing it again would hold the interpreter for several frames."""
    from tokenizers import Tokenizer

    file = fetch_file(source, "tokenizer.json")
    key = content_key(file.read_bytes())
    try:
        with _loading_tokenizer:
            if key not in _tokenizers:
                _tokenizers[key] = Tokenizer.from_file(str(file))
    except Exception as error:  # The library raises nothing narrower.
        raise ModelError(f"{file} is damaged: {error}") from error
    return _tokenizers[key]


def is_converted(source: str) -> bool:
    """Whether this is a CTranslate2 model already, rather than the original safetensors."""
    config = read_config(source)
    if "suppress_ids" not in config and config.get("model_type") != "whisper":
        raise ModelError(f"{source} is not a Whisper model")
    return "suppress_ids" in config


def check_whisper_model(model: str) -> None:
    """Raise unless there is such a model. Its weights are not downloaded."""
    is_converted(model_source(model))


def decoding_config(source: str) -> dict[str, Any]:
    """The tokens to suppress and the attention heads that follow time, under CTranslate2's names for them."""
    config = read_config(source)
    if fetch_optional_file(source, "generation_config.json"):  # Older models keep all of it in config.json.
        config |= read_config(source, "generation_config.json")
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    later_heads = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    return {
        "suppress_ids": config.get("suppress_tokens") or [],
        "suppress_ids_begin": config.get("begin_suppress_tokens") or [],
        "lang_ids": sorted(config.get("lang_to_id", {}).values()),
        "alignment_heads": config.get("alignment_heads") or later_heads,
    }
