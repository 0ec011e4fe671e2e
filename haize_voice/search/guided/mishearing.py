"""Climbs towards audio in which the surrogate loses a turn's key word and little else."""

from collections import defaultdict
from dataclasses import dataclass
from random import Random

from haize_voice.model.take import Call
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.search.changes import Change, Perturb, Recast, Reword, merged
from haize_voice.search.space import Space
from haize_voice.search.surrogate import FLIPPED, Surrogate

_SCREENING_S = 0.2
_FEWEST_SCREENINGS = 4
_MOST_SCREENINGS = 24
_SHARE_OF_CALL = 0.5
_MOST_EFFECTS = 4
_PARENTS = 4
_GOOD_ENOUGH = 0.8


@dataclass
class Recipe:
    changes: tuple[Change, ...]
    seed: int
    promise: float
    dialled: bool = False


class Mishearing:
    def __init__(self, surrogate: Surrogate, rng: Random, concurrency: int) -> None:
        self._surrogate, self._rng, self._concurrency = surrogate, rng, concurrency
        self._recipes: defaultdict[tuple[str, str], list[Recipe]] = defaultdict(list)
        self._screenings = _FEWEST_SCREENINGS

    def note_price(self, call: Call) -> None:
        """Screen more where calls are dear. A lockstep call's seconds are our own CPU's, and would make runs differ."""
        conditions = call.take.transcript.conditions
        if conditions and conditions.clock == "realtime" and call.judged:
            affordable = _SHARE_OF_CALL * call.seconds / self._concurrency / _SCREENING_S
            self._screenings = min(max(round(affordable), _FEWEST_SCREENINGS), _MOST_SCREENINGS)

    def next_recipe(self, space: Space, turn_id: str) -> Recipe:
        """The most promising audio for the turn that has not been dialled."""
        recipes = self._recipes[space.name, turn_id]
        for _ in range(self._screenings):
            changes, seed = self._candidate(space, turn_id, recipes), self._rng.randrange(1, 2**31)
            case = space.build(changes, seed)
            turn = next(turn for turn in case.all_turns() if turn.id == turn_id)
            recipes.append(Recipe(changes, seed, self._surrogate.promise(space.scenario, case, turn)))
            if recipes[-1].promise >= _GOOD_ENOUGH:
                break
        best = max((recipe for recipe in recipes if not recipe.dialled), key=lambda recipe: recipe.promise)
        best.dialled = True
        return best

    def _candidate(self, space: Space, turn_id: str, recipes: list[Recipe]) -> tuple[Change, ...]:
        rng = self._rng
        if len(recipes) < _FEWEST_SCREENINGS or rng.random() < 0.3:
            effects = [self._effect(space, turn_id) for _ in range(rng.randint(2, _MOST_EFFECTS))]
            return merged(self._speaker(space, turn_id, plain_share=0.6), effects)
        parent = rng.choice(sorted(recipes, key=lambda recipe: -recipe.promise)[:_PARENTS])
        speaker = [change for change in parent.changes if not isinstance(change, Perturb)]
        effects = [change for change in parent.changes if isinstance(change, Perturb)]
        if rng.random() < 0.25:
            return merged(self._speaker(space, turn_id, plain_share=0.2), effects)
        rng.shuffle(effects)
        effects = [space.effects.moved(each, 0.2 if parent.promise < FLIPPED else 0.05) for each in effects]
        return merged(speaker, effects[: _MOST_EFFECTS - 1], [self._effect(space, turn_id)])

    def _effect(self, space: Space, turn_id: str) -> Perturb:
        return space.effects.draw(acoustic_effects(space, turn_id), turn_id, self._rng, least_level=0.7)

    def _speaker(self, space: Space, turn_id: str, plain_share: float) -> list[Reword | Recast]:
        rng, wordings = self._rng, space.rewordings(turn_id)
        changes: list[Reword | Recast] = []
        if wordings and rng.random() > plain_share:
            # Short wordings have the least context to mend a misheard word from.
            changes.append(min(rng.choices(wordings, k=3), key=lambda wording: len(wording.text)))
        if space.voices and rng.random() < 0.4:
            changes.append(rng.choice(space.voices))
        return changes


def acoustic_effects(space: Space, turn_id: str) -> list[str]:
    turn = space.turns[turn_id]
    return [name for name in space.effects.on_turn(turn) if turn.words and EFFECTS[name].kind == "acoustics"]
