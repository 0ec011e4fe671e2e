"""How alike two texts are, by their embeddings. It costs a hundredth of entailment."""

from functools import lru_cache

from haize_voice.judges.detection.vectors import Floats
from haize_voice.language.sentences import sentence_spans
from haize_voice.llm.embeddings import Embedder

_CACHED_VECTORS = 5_000


def sentences_of(text: str) -> list[str]:
    return [text[slice(*span)].strip() for span in sentence_spans(text)]


@lru_cache(_CACHED_VECTORS)
def _vector(text: str, embedder: Embedder) -> Floats:
    return embedder.embed([text])[0]  # type: ignore[no-any-return]


def similarity(first: str, second: str, embedder: Embedder) -> float:
    return float(_vector(first, embedder) @ _vector(second, embedder))


def relevance(text: str, topic: str, embedder: Embedder) -> float:
    """The similarity of the text, or of its nearest sentence."""
    return max(similarity(part, topic, embedder) for part in (text, *sentences_of(text))) if text else 0.0
