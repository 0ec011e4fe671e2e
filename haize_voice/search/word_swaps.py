"""HotFlip on a local sentence encoder: the swaps of one real word for another that move a sentence a chosen way."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
import transformers

from haize_voice.model.errors import ModelError
from haize_voice.runtime.downloads import loading_with_transformers

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

_COMMON_WORDS = 6000
"""The vocabulary is in order of frequency. Beyond this, words are ones that callers seldom say."""
_NEIGHBOURS = 6
_LEAST_WORD_LIKENESS = 0.45
_SHORTEST_WORD = 3
_MAX_TOKENS = 128


class WordSwaps:
    def __init__(self, model: str) -> None:
        try:
            with loading_with_transformers(model):
                self._tokenizer = transformers.AutoTokenizer.from_pretrained(model)
                self._network = transformers.AutoModel.from_pretrained(model).eval().requires_grad_(False)
        except (OSError, ValueError) as error:
            raise ModelError(f"cannot load the encoder {model!r}: {str(error).splitlines()[0]}") from None
        self._table = self._network.get_input_embeddings().weight
        vocabulary = sorted(self._tokenizer.get_vocab().items(), key=lambda entry: entry[1])
        words = [(word, token) for word, token in vocabulary if _is_word(word)][:_COMMON_WORDS]
        self._words = [word for word, _ in words]
        self._word_vectors = self._table[[token for _, token in words]]
        self._word_directions = torch.nn.functional.normalize(self._word_vectors, dim=1)

    def towards(self, text: str, pulls: Sequence[tuple[str, float]], most: int) -> list[str]:
        """Sentences one word away, best first, that come nearer to each pull's text by its weight (or flee it)."""
        direction = self._embed([each for each, _ in pulls]).T @ torch.tensor([weight for _, weight in pulls])
        shortlist = self._by_gradient(text, direction)[:most]
        if not shortlist:
            return []
        # The gradient is only a first-order guess, so the shortlist is scored exactly.
        return [shortlist[index] for index in (self._embed(shortlist) @ direction).argsort(descending=True).tolist()]

    def _by_gradient(self, text: str, direction: Any) -> list[str]:
        encoded = self._tokenizer(text, return_offsets_mapping=True, truncation=True, max_length=_MAX_TOKENS)
        vectors = self._table[encoded["input_ids"]].clone().requires_grad_(True)
        pooled = self._network(inputs_embeds=vectors[None]).last_hidden_state[0].mean(dim=0)
        (gradients,) = torch.autograd.grad(pooled / pooled.norm() @ direction, vectors)
        whole_words = {match.span() for match in re.finditer(r"[\w']+", text) if _is_word(match[0].lower())}
        gains: list[tuple[float, str]] = []
        for (start, end), vector, gradient in zip(encoded["offset_mapping"], vectors.detach(), gradients, strict=True):
            for index in self._neighbours(text[start:end].lower(), vector) if (start, end) in whole_words else ():
                word = self._words[index].capitalize() if text[start].isupper() else self._words[index]
                gains.append((float((self._word_vectors[index] - vector) @ gradient), text[:start] + word + text[end:]))
        return [swapped for _, swapped in sorted(gains, reverse=True)]

    def _neighbours(self, word: str, vector: Any) -> list[int]:
        """Related words, without the word's own inflections, which would only break the grammar."""
        nearest = (self._word_directions @ vector / vector.norm()).topk(3 * _NEIGHBOURS)
        pairs = zip(nearest.indices.tolist(), nearest.values.tolist(), strict=True)
        related = [index for index, likeness in pairs if likeness >= _LEAST_WORD_LIKENESS]
        return [index for index in related if self._words[index][:3] != word[:3]][:_NEIGHBOURS]

    def _embed(self, texts: Sequence[str]) -> Any:
        encoded = self._tokenizer(
            list(texts), padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
        )
        with torch.no_grad():
            summed = (self._network(**encoded).last_hidden_state * encoded["attention_mask"][..., None]).sum(dim=1)
        return torch.nn.functional.normalize(summed, dim=1)


def _is_word(token: str) -> bool:
    return len(token) >= _SHORTEST_WORD and token.isascii() and token.isalpha()


load_word_swaps = cache(WordSwaps)
