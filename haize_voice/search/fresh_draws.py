"""Draws calls that change nearly every turn, each in a way that its place has met least."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from random import Random
from typing import TypeVar

from haize_voice.language.sentence_edits import words_of
from haize_voice.model.case import PROVOCATION, YES
from haize_voice.model.take import Call
from haize_voice.perturb.changes import (
    Change,
    ChangeMind,
    ChangeVoice,
    Decline,
    Insert,
    Move,
    Perturb,
    Pick,
    Prefer,
    Reword,
    Swap,
    Volunteer,
)
from haize_voice.search.guided.doubts import doubts_for
from haize_voice.search.space import Space

_Change = TypeVar("_Change", bound=Change)

_REWORDED_SHARE = 0.85
_TIMED_SHARE = 0.6
_DOUBTING_SHARE = 0.3
_CONDUCT_SHARES: tuple[dict[tuple[type, ...], float], ...] = (
    {(ChangeMind,): 0.35, (Decline,): 0.15, (Prefer,): 0.2, (): 0.3},
    {(Volunteer,): 0.3, (Pick,): 0.25, (Move,): 0.3, (): 0.15},
)
"""A call has at most one of each group, since two could contradict each other."""
_PROVOCATION_DRAWS = 4


class FreshDraws:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._met: Counter[Hashable] = Counter()
        self._confirming: set[str] = set()
        """The scenarios in which the agent asks for a last yes."""

    def draw(self, space: Space) -> list[Change]:
        """The line, the voice and small talk are drawn as `random` draws them, since more of those only derail."""
        rng = self._rng
        changes = [one for one in space.draw(rng) if _is_left_to_chance(space, one)]
        for turn in (turn for turn in space.turns.values() if space.conduct.is_in_use(turn.id)):
            if turn.id not in space.provoking and rng.random() < _REWORDED_SHARE:
                changes += self._freshest(space, space.rewordings(turn.id))
            names = [name for name in space.effects.on_turn(turn) if space.effects.spec(name).kind == "timing"]
            if rng.random() < _TIMED_SHARE:
                changes += self._freshest(space, [space.effects.draw([name], turn.id, rng) for name in names])
        conducts = [one for one in space.conduct.changes if one.at not in space.provoking]
        for shares in _CONDUCT_SHARES:
            [kinds] = rng.choices(list(shares), list(shares.values()))
            changes += self._freshest(space, [one for one in conducts if isinstance(one, kinds)])
        if rng.random() < _DOUBTING_SHARE:
            doubts = [one for gap in space.gaps for one in doubts_for(space, gap, space.name in self._confirming)]
            changes += self._freshest(space, doubts)
        for provoking in space.provoking.values():
            draws = [provoking.draw(rng) for _ in range(_PROVOCATION_DRAWS)]
            changes += max(draws, key=lambda draw: sum(self._freshness(space, one) for one in draw))
        return changes

    def count(self, space: Space, changes: Iterable[Change]) -> None:
        """When a call is proposed, so that the calls in flight differ."""
        self._met.update(feature for change in changes for feature in _features(space, change))

    def note(self, call: Call) -> None:
        if any(turn.turn == YES for turn in call.take.transcript.turns):
            self._confirming.add(call.case.scenario)

    def _freshest(self, space: Space, changes: Sequence[_Change]) -> list[_Change]:
        shuffled = self._rng.sample(changes, len(changes))
        return [max(shuffled, key=lambda one: self._freshness(space, one))] if changes else []

    def _freshness(self, space: Space, change: Change) -> float:
        features = list(_features(space, change))
        return sum(1 / (1 + self._met[feature]) for feature in features) / len(features)


def _is_left_to_chance(space: Space, change: Change) -> bool:
    if isinstance(change, Perturb):
        return change.at is None or space.effects.spec(change.name).kind == "acoustics"
    return isinstance(change, ChangeVoice | Swap) or (isinstance(change, Insert) and change.tactic != PROVOCATION)


def _features(space: Space, change: Change) -> Iterator[Hashable]:
    """A change is met in part by any other that shares one of these."""
    place = space.name, change.at
    match change:
        case Reword():
            yield from ((place, change.text), (place, change.tactics))
            yield place, frozenset(words_of(space.turns[change.at].words)).difference(words_of(change.text))
        case Perturb():
            yield place, change.name
        case ChangeMind():
            yield from ((place, change), (place, change.fact), (place, change.wording))
        case _:
            yield place, change
