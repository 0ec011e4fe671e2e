"""For strategies that optimise words: what each wording of a turn has earned."""

from collections import defaultdict

from haize_voice.model.take import Call
from haize_voice.perturb.changes import Reword
from haize_voice.search.space import Space


class WordingScores:
    def __init__(self) -> None:
        self._scores: defaultdict[tuple[str, str], dict[Reword, float]] = defaultdict(dict)

    def of(self, space: Space, turn_id: str) -> dict[Reword, float]:
        """Every wording proposed so far, the plain one included. One that is still in flight stands at 0."""
        scores = self._scores[space.name, turn_id]
        scores.setdefault(space.plain_wording(turn_id), 0.0)
        return scores

    def note(self, space: Space, call: Call, reward: float) -> None:
        spoken = {utterance.turn for utterance in call.take.transcript.turns}
        for change in space.changes_in(call.case):
            if isinstance(change, Reword) and change.at in spoken:
                scores = self.of(space, change.at)
                scores[change] = max(scores.get(change, 0.0), reward)
