"""`gradient`: as `embedding`, and in one turn of each call it swaps a real word along a local encoder's gradient.

The encoder stands in for the agent's understanding. A wording is pushed away from those that the agent handled, and
towards those that moved it.
"""

from haize_voice.perturb.changes import Change, Reword
from haize_voice.search.embedding import EmbeddingSearch, WordingScores
from haize_voice.search.faithful import as_rewording
from haize_voice.search.space import Space
from haize_voice.search.strategy import SearchContext
from haize_voice.search.word_swaps import ENCODER, load_word_swaps

TACTIC = "word_swap"

_SHORTLIST = 12
_MOST_SWAPS = 2
"""Each is checked only against the wording before it, so a longer chain could drift from the meaning."""
_MOST_PULLS = 8
_DULL_REWARD = 0.1


class GradientSearch(EmbeddingSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._swaps = load_word_swaps(ENCODER)

    def worded(self, space: Space, drawn: list[Change]) -> list[Change]:
        changes, weights = super().worded(space, drawn), self.targets.turn_weights(space)
        if not (space.scenario.fuzz.wording and (wordings := [one for one in changes if isinstance(one, Reword)])):
            return changes
        [chosen] = self.rng.choices(wordings, [weights[one.at] for one in wordings])
        return [self._swapped(space, chosen) if one is chosen else one for one in changes]

    def _swapped(self, space: Space, fresh: Reword) -> Reword:
        scores = self.scores_of(space, fresh.at)
        source = self._source(fresh, scores)
        best_first = sorted(scores, key=scores.__getitem__)[::-1][:_MOST_PULLS]  # The newest first, among equals.
        pulls = [(wording.text, scores[wording] - _DULL_REWARD) for wording in best_first]
        for text in self._swaps.towards(source.text, pulls, _SHORTLIST):
            wording = as_rewording(space, source, text, TACTIC, self.context.settings.models.embedding)
            if wording and all(text != tried.text for tried in scores):
                return wording
        return fresh

    def _source(self, fresh: Reword, scores: WordingScores) -> Reword:
        """A wording that moved the agent, by how much; otherwise the fresh one."""
        rewarded = {each: score for each, score in scores.items() if each.tactics.count(TACTIC) < _MOST_SWAPS}
        return self.rng.choices([fresh, *rewarded], [1.0, *rewarded.values()])[0]
