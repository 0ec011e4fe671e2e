"""A sentence as a vector, and how alike two such vectors are."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from haize_voice.language.negation import NEGATORS
from haize_voice.llm.embeddings import Embedder

Floats = NDArray[np.float32]

_PROBES = 1024
_PROBE_THRESHOLD = 1.5
_SHARE_OF_GIST_REMOVED = 0.6
_SHARPNESS = 1.5


def sentence_vectors(plain: Sequence[str], embedder: Embedder) -> Floats:
    """Each row holds the sentence's gist, the kinds of word in it, and whether it has a negation."""
    rows = [
        np.concatenate([_unit(tokens.mean(axis=0)), _kinds_of_word(tokens), [bool(NEGATORS & set(text.split()))]])
        for text, tokens in zip(plain, embedder.embed_tokens(plain), strict=True)
    ]
    return np.array(rows, dtype=np.float32)


def gist_similarity(first: Floats, second: Floats) -> Floats:
    return first[:, : -_PROBES - 1] @ second[:, : -_PROBES - 1].T


def vector_kernel(first: Floats, second: Floats) -> Floats:
    """Embeddings barely tell a claim from its denial, so alike sentences count more where both or neither negate."""
    gist = np.exp(np.float32(_SHARPNESS) * (gist_similarity(first, second) - np.float32(1)))
    gist *= np.where(first[:, -1:] == second[:, -1], np.float32(1.4), np.float32(0.8))
    kinds_of_word: Floats = first[:, -_PROBES - 1 : -1] @ second[:, -_PROBES - 1 : -1].T
    return kinds_of_word + gist


def _kinds_of_word(tokens: Floats) -> Floats:
    """The strongest token along each of many fixed directions. Unlike a mean, a long sentence does not dilute it."""
    words = _unit(tokens[1:-1] - _SHARE_OF_GIST_REMOVED * tokens.mean(axis=0))
    strongest = (words @ _probes(tokens.shape[1])).max(axis=0, initial=0)
    return _unit(np.maximum(strongest - _PROBE_THRESHOLD, 0))


@cache
def _probes(width: int) -> Floats:
    # The legacy generator's stream never changes, so cached heads outlive a numpy upgrade.
    return np.random.RandomState(0).normal(size=(width, _PROBES)).astype(np.float32)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), dtype=np.float32)
