"""`embedding`: Bayesian optimisation of a turn's wording in a sentence-embedding space.

A Gaussian process over the wordings tried so far says where reward is high or unknown. The best such point is mapped
back to text by choosing among wordings that are known to keep the turn's meaning, so everything proposed is sayable.
"""

import numpy as np
from numpy.typing import NDArray

from haize_voice.llm.embeddings import load_embedder
from haize_voice.perturb.changes import Reword
from haize_voice.search.space import Space
from haize_voice.search.strategy import SearchContext
from haize_voice.search.wording_search import WordingScores, WordingSearch

_EXPLORATION = 0.5
_REWARD_NOISE = 0.1


class EmbeddingSearch(WordingSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._embedder = load_embedder(context.settings.models.embedding)
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def next_wording(self, space: Space, turn_id: str, scores: WordingScores) -> Reword:
        untried = [wording for wording in space.rewordings(turn_id) if wording not in scores]
        if not untried:
            return self.rng.choices(list(scores), [score + _REWARD_NOISE for score in scores.values()])[0]
        bounds = _upper_bounds(self._embed(list(scores)), np.array(list(scores.values())), self._embed(untried))
        return untried[int(bounds.argmax())]

    def _embed(self, wordings: list[Reword]) -> NDArray[np.float32]:
        if new := [wording.text for wording in wordings if wording.text not in self._vectors]:
            self._vectors.update(zip(new, self._embedder.embed(new), strict=True))
        return np.stack([self._vectors[wording.text] for wording in wordings])


def _upper_bounds(
    tried: NDArray[np.float32], rewards: NDArray[np.float64], untried: NDArray[np.float32]
) -> NDArray[np.float64]:
    # Wordings of one turn are all close, so distances are measured against their own spread.
    spread = max(float(np.median(1 - untried @ tried.T)), 1e-3)
    among, towards = (np.exp((rows @ tried.T - 1) / spread) for rows in (tried, untried))
    weights = np.linalg.solve(among + _REWARD_NOISE * np.eye(len(tried)), towards.T).T
    deviations = np.sqrt(np.clip(1 - (weights * towards).sum(axis=1), 0, None))
    return np.asarray(weights @ rewards + _EXPLORATION * deviations, dtype=np.float64)
