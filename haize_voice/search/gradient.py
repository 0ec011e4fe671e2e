"""`gradient`: swaps real words along a local encoder's gradient, and tries each result on the real agent.

The encoder stands in for the agent's understanding. A wording is pushed away from those that the agent handled, and
towards those that moved it.
"""

from haize_voice.perturb.changes import Reword
from haize_voice.search.faithful import as_rewording
from haize_voice.search.space import Space
from haize_voice.search.strategy import SearchContext
from haize_voice.search.word_swaps import ENCODER, load_word_swaps
from haize_voice.search.wording_search import WordingScores, WordingSearch

TACTIC = "word_swap"

_SHORTLIST = 12
_MOST_SWAPS = 2
"""Each is checked only against the wording before it, so a longer chain could drift from the meaning."""
_MOST_PULLS = 8
_DULL_REWARD = 0.1


class GradientSearch(WordingSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._swaps = load_word_swaps(ENCODER)

    def next_wording(self, space: Space, turn_id: str, scores: WordingScores) -> Reword | None:
        if not space.scenario.fuzz.wording:
            return None
        source = self._source(space, turn_id, scores)
        best_first = sorted(scores, key=scores.__getitem__)[::-1][:_MOST_PULLS]  # The newest first, among equals.
        pulls = [(wording.text, scores[wording] - _DULL_REWARD) for wording in best_first]
        for text in self._swaps.towards(source.text, pulls, _SHORTLIST):
            wording = as_rewording(space, source, text, TACTIC, self.context.settings.models.embedding)
            if wording and all(text != tried.text for tried in scores):
                return wording
        return source

    def _source(self, space: Space, turn_id: str, scores: WordingScores) -> Reword:
        """A wording that moved the agent, by how much; otherwise any."""
        rewarded = {each: score for each, score in scores.items() if each.tactics.count(TACTIC) < _MOST_SWAPS}
        fresh = self.rng.choice([space.plain_wording(turn_id), *space.rewordings(turn_id)])
        return self.rng.choices([fresh, *rewarded], [1.0, *rewarded.values()])[0]
