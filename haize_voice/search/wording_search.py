"""The base of the strategies that optimise one turn's words, and draw all else at random."""

from abc import abstractmethod

from haize_voice.model.case import Case
from haize_voice.perturb.changes import Reword
from haize_voice.search.scored import ScoredSearch
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.strategy import Observation, SearchContext

WordingScores = dict[Reword, float]
"""Every wording of a turn proposed so far, the plain one included. One that is still in flight stands at 0."""


class WordingSearch(ScoredSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._scores: dict[tuple[str, str], WordingScores] = {}

    @abstractmethod
    def next_wording(self, space: Space, turn_id: str, scores: WordingScores) -> Reword | None: ...

    def attempt_on(self, space: Space) -> Case | None:
        weights = self.targets.turn_weights(space)
        turns = (turn for turn in (*space.clean.turns, *space.clean.answers) if space.conduct.is_in_use(turn.id))
        if not (turn_ids := [turn.id for turn in turns if space.rewordings(turn.id)]):
            return None
        turn_id = self.rng.choices(turn_ids, [weights[each] for each in turn_ids])[0]
        scores = self._scores_of(space, turn_id)
        if (wording := self.next_wording(space, turn_id, scores)) is None:
            return None
        scores.setdefault(wording, 0.0)
        others = [change for change in space.draw(self.rng) if not isinstance(change, Reword)]
        return space.build([*others, wording], draw_seed(self.rng))

    def credit(self, space: Space, observation: Observation, reward: float) -> None:
        spoken = {utterance.turn for utterance in observation.call.take.transcript.turns}
        for change in space.changes_in(observation.call.case):
            if isinstance(change, Reword) and change.at in spoken:
                scores = self._scores_of(space, change.at)
                scores[change] = max(scores.get(change, 0.0), reward)

    def _scores_of(self, space: Space, turn_id: str) -> WordingScores:
        return self._scores.setdefault((space.name, turn_id), {space.plain_wording(turn_id): 0.0})
