"""Sentence embeddings on onnxruntime."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.base import stable_hash
from haize_voice.model.errors import ModelError
from haize_voice.runtime.downloads import fetch_file, fingerprint
from haize_voice.runtime.logs import log
from haize_voice.runtime.memo import load_once
from haize_voice.runtime.onnx import open_session

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
_MAX_TOKENS = 128
_BATCH_SIZE = 32
_CACHED_VECTORS = 5_000


class Embedder:
    """A BERT-like ONNX model with mean pooling. Safe to share between threads."""

    def __init__(self, model: str) -> None:
        from tokenizers import Tokenizer

        log.info("loading the embedding model %s", model)
        weights, tokenizer = _fetch_weights(model), fetch_file(model, "tokenizer.json")
        try:
            self._session = open_session(weights)
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # neither library has a common base class for its errors
            raise ModelError(f"cannot load the embedding model {model}: {error}") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._input_names = [given.name for given in self._session.get_inputs()]
        self._vector = lru_cache(_CACHED_VECTORS)(lambda text: self.embed([text])[0])
        self.identity = stable_hash(model, fingerprint(weights))
        """Changes when the weights do, so it can key what is derived from them."""

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""
        means = np.array([states.mean(axis=0) for states in self.embed_tokens(texts or [""])])[: len(texts)]
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), dtype=np.float32)

    def similarities(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine between the text and each of the others. Calls repeat their texts, so vectors are kept."""
        return [float(self._vector(text) @ self._vector(other)) for other in others]

    def embed_tokens(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """For each text, a row for each of its tokens, the opening and closing marks included."""
        token_ids = [self._tokenizer.encode(text).ids for text in texts]
        # Batches of one length need no padding, which would cost time.
        by_length: dict[int, list[int]] = {}
        for index, ids in enumerate(token_ids):
            by_length.setdefault(len(ids), []).append(index)
        rows: dict[int, NDArray[np.float32]] = {}
        for indexes in by_length.values():
            for start in range(0, len(indexes), _BATCH_SIZE):
                batch = indexes[start : start + _BATCH_SIZE]
                rows.update(zip(batch, self._run([token_ids[index] for index in batch]), strict=True))
        return [rows[index] for index in range(len(texts))]

    def _run(self, token_ids: list[list[int]]) -> NDArray[np.float32]:
        ids = np.array(token_ids, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
        if states.ndim != 3:
            raise ModelError("the embedding model's first output must hold a vector for each token")
        return np.asarray(states, dtype=np.float32)


def _fetch_weights(model: str) -> Path:
    flat = Path(model) / "model.onnx"
    return flat if flat.is_file() else fetch_file(model, "onnx/model.onnx")


_load_once = load_once(Embedder)


def load_embedder(model: str | None = None) -> Embedder:
    """One for each process and model: a hub id or a folder, holding onnx/model.onnx and tokenizer.json."""
    return _load_once(model or DEFAULT_EMBEDDING_MODEL)
