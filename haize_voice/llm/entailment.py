"""Whether a text entails a sentence: DeBERTa on onnxruntime, from our graph and the maker's weights."""

import json
import mmap
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.errors import ModelError
from haize_voice.runtime.cache import result_cache
from haize_voice.runtime.downloads import fetch_file, fingerprint
from haize_voice.runtime.logs import log
from haize_voice.runtime.memo import Memo, content_key, load_once
from haize_voice.runtime.memory import KeptWhileUsed
from haize_voice.runtime.one_thread import one_thread
from haize_voice.runtime.onnx import open_session

DEFAULT_ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
_GRAPH = Path(__file__).with_name("deberta.onnx")
_WORD_TABLE = "deberta.embeddings.word_embeddings.weight"
_POSITION_TENSORS = ("rel_embeddings.weight", "LayerNorm.weight", "LayerNorm.bias")
_MAX_TOKENS = 512
_EXACT_DISTANCES, _BUCKETS = 128, 256
LARGEST_WEIGHT = 63
"""A processor without VNNI adds two products of a byte and a weight in 16 bits, which a larger one could overflow."""
_MEMORY_BYTES = 8 * 2**20
_IDLE_S = 300.0  # A load costs several CPU seconds.


class EntailmentModel:
    """Downloads its weights at the first question, and holds them only while it computes. Threads may share it."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._memo = Memo(result_cache("entailment"), _MEMORY_BYTES)
        self.tokenizer: Callable[[], Any] = load_once(self._load_tokenizer)
        """Parsing it holds the interpreter for many frames, so it is best asked for before any call."""
        self.weights: Callable[[], Path] = load_once(lambda: self._fetch("model.safetensors"))
        self._network = KeptWhileUsed(lambda: _Network(self.weights(), self.tokenizer()), _IDLE_S)

    def margin(self, text: str, hypothesis: str) -> float:
        """The log-odds that the hypothesis is true of the text."""
        key = content_key(fingerprint(self.weights()), str(_GRAPH.stat().st_size), text, hypothesis)
        return float(self._memo.get(key, lambda: b"%.3f" % self._network.get().margin(text, hypothesis)))

    def _load_tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        file = self._fetch("tokenizer.json")
        try:
            tokenizer = Tokenizer.from_file(str(file))
        except Exception as error:  # The library raises nothing narrower.
            raise _damaged(file, error) from error
        tokenizer.no_padding()
        tokenizer.enable_truncation(_MAX_TOKENS)
        return tokenizer

    def _fetch(self, filename: str) -> Path:
        try:
            return fetch_file(self._model, filename)
        except ModelError as error:
            raise ModelError(f"the policy needs the entailment model (`models.entailment`): {error}") from error


def _damaged(file: Path, error: Exception) -> ModelError:
    return ModelError(f"{file.parent} does not hold an intact copy of {DEFAULT_ENTAILMENT_MODEL}: {error}")


class _Network:
    def __init__(self, weights: Path, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        log.info("loading the entailment model")
        try:
            tensors = _mapped_tensors(weights)
            del tensors[_WORD_TABLE]
            with one_thread():
                converted = dict(_as_the_graph_takes(tensors))
            del tensors
            self._session = open_session(_GRAPH, converted)
            # A mapping of its own, so that only the rows that are looked up stay in memory.
            self._words = _mapped_tensors(weights)[_WORD_TABLE]
        except Exception as error:  # the libraries have no common base class for their errors
            raise _damaged(weights, error) from error

    def margin(self, text: str, hypothesis: str) -> float:
        text, hypothesis = (part.encode(errors="replace").decode() for part in (text, hypothesis))  # lone surrogates
        ids = self._tokenizer.encode(text, hypothesis).ids
        places = np.arange(len(ids), dtype=np.int64)
        inputs = {
            "words": self._words[ids].astype(np.float32),
            "buckets": _buckets(np.arange(1 - len(ids), len(ids))),
            "offsets": places[:, None] - places + len(ids) - 1,
        }
        entailed, not_entailed = self._session.run(None, inputs)[0][0]
        return float(entailed - not_entailed)


def _as_the_graph_takes(tensors: dict[str, NDArray[Any]]) -> Iterator[tuple[str, NDArray[Any]]]:
    """A dense layer's matrix is in bytes, with a step for each output. Each layer has its own table of positions."""
    table, scale, bias = (tensors.pop(f"deberta.encoder.{name}").astype(np.float32) for name in _POSITION_TENSORS)
    table = (table - table.mean(axis=1, keepdims=True)) / np.sqrt(table.var(axis=1, keepdims=True) + 1e-7)
    table = table * scale + bias
    for name, stored in tensors.items():
        values, layer = stored.astype(np.float32), name.removesuffix(".weight")
        if layer.endswith(("query_proj", "key_proj")):
            yield f"{layer}.positions", table @ values.T + tensors[f"{layer}.bias"]
        if values.ndim == 2:
            steps = np.maximum(values.max(axis=1), -values.min(axis=1)) / np.float32(LARGEST_WEIGHT) + np.float32(1e-20)
            yield f"{name}.steps", steps
            values /= steps[:, None]
            yield f"{name}.sums", np.rint(values, out=values).sum(axis=1)
            yield name, np.ascontiguousarray(values.astype(np.int8).T)
        else:
            yield name, values


def _buckets(distances: NDArray[np.int64]) -> NDArray[np.int64]:
    """The row of the position table for each distance between tokens. Long distances share rows."""
    growth = np.log(np.maximum(abs(distances) / _EXACT_DISTANCES, 1)) / np.log((_MAX_TOKENS - 1) / _EXACT_DISTANCES)
    sizes = np.minimum(abs(distances), _EXACT_DISTANCES) + np.ceil(growth * (_EXACT_DISTANCES - 1))
    return np.asarray(np.sign(distances) * sizes + _BUCKETS, dtype=np.int64)


def _mapped_tensors(path: Path) -> dict[str, NDArray[Any]]:
    """The safetensors library would copy each tensor into memory."""
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    start = 8 + struct.unpack_from("<Q", content)[0]
    return {
        name: np.ndarray(entry["shape"], "<f2", content, start + entry["data_offsets"][0])
        for name, entry in json.loads(content[8:start]).items()
        if entry.get("dtype") == "F16"
    }


_load_once = load_once(EntailmentModel)


def load_entailment(model: str | None = None) -> EntailmentModel:
    """One for each process and model: a hub id or a folder, holding model.safetensors and tokenizer.json."""
    return _load_once(model or DEFAULT_ENTAILMENT_MODEL)
