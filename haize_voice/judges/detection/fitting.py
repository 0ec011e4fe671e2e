"""Fits the detectors to their examples, once for each content and model."""

import inspect
import io
import os
import shutil
import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from haize_voice.judges.detection.features import Features
from haize_voice.judges.detection.heads import Heads, feature_vector
from haize_voice.judges.detection.training_data import TrainingData, TrainingSet
from haize_voice.judges.detection.vectors import Floats, gist_similarity, sentence_vectors, vector_kernel
from haize_voice.language.framing import without_lead_in
from haize_voice.language.negation import negated_words
from haize_voice.language.plain_words import plain_words
from haize_voice.language.stems import stem
from haize_voice.llm.embeddings import Embedder
from haize_voice.model.base import stable_hash
from haize_voice.model.patterns import Patterns
from haize_voice.runtime.cache import ResultCache, cache_folder
from haize_voice.runtime.one_thread import one_thread

_CACHE_BYTES = 512 * 2**20
_MOST_THREADS = 8
_COST = 1.2
_TOLERANCE = 0.02
_ADDED_AT_ONCE = 250
_BACKGROUND_WEIGHT = 0.6
_OWN_WEIGHT = 5.0
_TOO_ALIKE_FOR_BACKGROUND = 0.65


def load_heads(training: TrainingData, embedder: Embedder, private: bool = False) -> Heads:
    """With `private`, the policy's own sentences come from real calls, and nothing made from them is cached."""
    if private and training.own_blocks:
        return fit_heads(training, embedder, private)
    code = _code(plain_words, without_lead_in, stem, negated_words, sentence_vectors, Features, Heads, fit_heads)
    code += _code(Patterns, TrainingSet)
    key = stable_hash(embedder.identity, code, training)
    return Heads(**cached_arrays(f"heads-{key[:24]}", lambda: vars(fit_heads(training, embedder))))


def cached_arrays(name: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Of the processes that want them at once, one makes them and the others wait."""
    # Earlier releases kept trained judges there, whose examples come from real calls.
    shutil.rmtree(cache_folder() / "judge", ignore_errors=True)
    folder = cache_folder() / "detectors"
    cache = ResultCache(folder, _CACHE_BYTES, may_hold_calls=False)
    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(FileLock(folder / f"{name}.lock"))
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile):
            return dict(np.load(io.BytesIO(cache.get(name, b"")), allow_pickle=False))
        arrays, content = make(), io.BytesIO()
        np.savez(content, **arrays)
        cache.set(name, content.getvalue())
        return arrays


def _code(*parts: Callable[..., object]) -> list[str]:
    """Part of each key, so that no release can meet what another one derived."""
    return [Path(inspect.getfile(inspect.unwrap(part))).read_text(encoding="utf-8") for part in parts]


def _block_vectors(plain: Sequence[str], embedder: Embedder, private: bool) -> Floats:
    def embed() -> dict[str, Any]:
        return {"rows": sentence_vectors(plain, embedder).astype(np.float16)}

    key = stable_hash(embedder.identity, _code(negated_words, sentence_vectors), plain)
    stored = embed() if private else cached_arrays(f"sentences-{key[:24]}", embed)
    return np.asarray(stored["rows"], dtype=np.float32)


@one_thread()
def fit_heads(training: TrainingData, embedder: Embedder, private: bool = False) -> Heads:
    def embedded(block: tuple[str, ...]) -> Floats:
        return _block_vectors([plain[text] for text in block], embedder, private and block in training.own_blocks)

    texts = [text for block in training.blocks for text in block]
    plain = {text: without_lead_in(plain_words(text)) for text in texts}
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        vectors = np.concatenate(list(threads.map(embedded, training.blocks)))
    extractor = Features(training.word_classes)
    groups = [
        (extractor.of_words(plain[text], text.endswith("?")), extractor.of_classes(plain[text])) for text in texts
    ]
    features, rarity, matrix = _feature_matrix(groups)
    kernel = vector_kernel(vectors, vectors) + (matrix @ matrix.T).toarray()
    row_of = {text: row for row, text in enumerate(texts)}
    weights = np.zeros((len(texts), len(training.sets)), dtype=np.float32)
    intercepts = np.zeros(len(training.sets), dtype=np.float32)
    for column, training_set in enumerate(training.sets.values()):
        weights[:, column], intercepts[column] = _fit_head(kernel, _signed_weights(training_set, row_of, vectors))
        intercepts[column] -= training_set.caution
    used = weights.any(axis=1)
    return Heads(
        names=np.array(list(training.sets)),
        support=vectors[used],
        support_weights=weights[used],
        features=np.array(features),
        feature_rarity=rarity,
        feature_weights=matrix.T @ weights,
        intercepts=intercepts,
    )


def _feature_matrix(groups: list[tuple[set[str], set[str]]]) -> tuple[list[str], Floats, Any]:
    from scipy.sparse import csr_matrix

    counts = Counter(feature for pair in groups for group in pair for feature in group)
    features = sorted(counts)
    rarity = np.log(len(groups) / np.array([counts[feature] + 1 for feature in features])).astype(np.float32) + 1
    columns = {feature: column for column, feature in enumerate(features)}
    rows = [feature_vector(pair, columns, rarity) for pair in groups]
    starts = np.cumsum([0, *(len(indexes) for indexes, _ in rows)])
    values = [value for _, row in rows for value in row]
    indexes = [index for row, _ in rows for index in row]
    return features, rarity, csr_matrix((values, indexes, starts), (len(groups), len(features)), dtype=np.float32)


def _signed_weights(training_set: TrainingSet, row_of: dict[str, int], vectors: Floats) -> Floats:
    """For each sentence: above zero for an example, below for anything else that teaches, zero to leave it out."""
    examples = [row_of[text] for text in training_set.examples]
    weights = np.zeros(len(vectors), dtype=np.float32)
    weights[[row_of[text] for text in training_set.unlike_background()]] = -_BACKGROUND_WEIGHT
    if not training_set.is_bundled:
        # Nobody checked the library against a policy's own behaviour, so it may hold examples of it.
        weights[gist_similarity(vectors, vectors[examples]).max(axis=1) > _TOO_ALIKE_FOR_BACKGROUND] = 0
    weights[[row_of[text] for text in training_set.counterexamples]] = -1
    weights[examples] = 1
    weights[[row_of[text] for text in training_set.own]] *= _OWN_WEIGHT
    return weights


def _fit_head(kernel: Floats, signed_weights: Floats) -> tuple[Floats, float]:
    """Most sentences lie far outside the margin, so fit to the nearest and add whichever turn out to be inside."""
    from sklearn.svm import SVC

    is_example, waiting = signed_weights > 0, signed_weights < 0
    margins = kernel[is_example].mean(axis=0)
    while True:
        nearest = np.flatnonzero(waiting)[np.argsort(-margins[waiting])[:_ADDED_AT_ONCE]]
        waiting[nearest] = False
        rows = np.flatnonzero((signed_weights != 0) & ~waiting)
        machine = SVC(C=_COST, kernel="precomputed", tol=_TOLERANCE)
        machine.fit(kernel[np.ix_(rows, rows)], is_example[rows], sample_weight=np.abs(signed_weights[rows]))
        support, intercept = rows[machine.support_], float(machine.intercept_[0])
        weights = np.zeros(len(kernel), dtype=np.float32)
        weights[support] = machine.dual_coef_[0]
        margins = weights[support] @ kernel[support] + intercept
        if not (margins[waiting] > _TOLERANCE - 1).any():
            return weights, intercept + _allowance(int(is_example.sum()))


def _allowance(example_count: int) -> float:
    """Unseen wordings fall short of the margin, and the more so the fewer examples there were."""
    return float(0.06 + 0.35 * np.exp(-example_count / 25))
