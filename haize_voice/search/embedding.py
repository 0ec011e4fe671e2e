"""`embedding`: Bayesian optimisation of each turn's wording in a sentence-embedding space.

A Gaussian process over the wordings tried so far says where reward is high or unknown. The best such point is mapped
back to text by choosing among wordings that are known to keep the turn's meaning, so everything proposed is sayable.
"""

import numpy as np
from numpy.typing import NDArray

from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.case import Case
from haize_voice.perturb.changes import Change, Reword
from haize_voice.search.fresh_draws import FreshDraws
from haize_voice.search.novelty import Reward
from haize_voice.search.scored import ScoredSearch
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.strategy import Observation, SearchContext

WordingScores = dict[Reword, float]
"""Every wording of a turn proposed so far, the plain one included. One that is still in flight stands at 0."""

_EXPLORATION = 0.5
_REWARD_NOISE = 0.1


class EmbeddingSearch(ScoredSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._embedder, self._fresh = load_embedder(context.settings.models.embedding), FreshDraws(self.rng)
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._scores: dict[tuple[str, str], WordingScores] = {}

    def attempt_on(self, space: Space) -> Case:
        changes = self.worded(space, self._fresh.draw(space))
        self._fresh.count(space, changes)
        for wording in (change for change in changes if isinstance(change, Reword)):
            self.scores_of(space, wording.at).setdefault(wording, 0.0)
        return space.build(changes, draw_seed(self.rng))

    def worded(self, space: Space, drawn: list[Change]) -> list[Change]:
        """A provocation is kept as it was drawn, together with the turns that press it."""
        return [
            self._most_promising(space, one) if isinstance(one, Reword) and one.at not in space.provoking else one
            for one in drawn
        ]

    def credit(self, space: Space, observation: Observation, reward: Reward) -> None:
        self._fresh.note(observation.call)
        spoken = {utterance.turn for utterance in observation.call.take.transcript.turns}
        for change in space.changes_in(observation.call.case):
            if isinstance(change, Reword) and change.at in spoken:
                scores = self.scores_of(space, change.at)
                scores[change] = max(scores.get(change, 0.0), reward.size * (change.at == reward.at))

    def scores_of(self, space: Space, turn_id: str) -> WordingScores:
        return self._scores.setdefault((space.name, turn_id), {space.plain_wording(turn_id): 0.0})

    def _most_promising(self, space: Space, drawn: Reword) -> Reword:
        scores = self.scores_of(space, drawn.at)
        if not (untried := [wording for wording in space.rewordings(drawn.at) if wording not in scores]):
            return drawn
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
