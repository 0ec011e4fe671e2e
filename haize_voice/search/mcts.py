"""`mcts`: Monte Carlo tree search over conversation prefixes.

The root's children choose the line and the voice. Each level below fixes what happens at the next place in the
script: turns added, two turns swapped, a wording, effects. A call cannot rewind, so every visit redials its prefix.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from haize_voice.model.case import Case
from haize_voice.perturb.changes import END, Change
from haize_voice.search.scored import ScoredSearch
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.strategy import Observation, SearchContext

_EXPLORATION = 0.3
_DRAWS_FOR_NEW_CHILD = 10


@dataclass
class _Node:
    children: dict[frozenset[Change], "_Node"] = field(default_factory=dict)
    visits: int = 0
    """Counted when proposed, so that calls in flight spread over the tree."""
    reward: float = 0.0

    @property
    def has_room(self) -> bool:
        """Progressive widening: there are far more moves than calls."""
        return len(self.children) < math.sqrt(self.visits + 1)

    def best_move(self) -> frozenset[Change]:
        def upper_bound(move: frozenset[Change]) -> float:
            child = self.children[move]
            return child.reward / child.visits + _EXPLORATION * math.sqrt(math.log(self.visits + 1) / child.visits)

        return max(self.children, key=upper_bound)


class TreeSearch(ScoredSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._roots = {name: _Node() for name in self.spaces}
        self._in_flight: dict[str, list[_Node]] = {}

    def attempt_on(self, space: Space) -> Case:
        node: _Node | None = self._roots[space.name]
        rollout, moves = space.draw(self.rng), []
        for place in _places(space):
            if node is None:
                move = _at(place, rollout)
            else:
                # At a leaf, an old move would only repeat a call, and count against the prefix that led to it.
                move = self._new_move(space, place, node) if node.has_room or place == END else node.best_move()
            node = node.children.get(move) if node else None
            moves.append(move)
        # Sets have no order of their own, and the same seed must give the same run.
        case = space.build([change for move in moves for change in sorted(move, key=repr)], draw_seed(self.rng))
        path = self._visit(space, moves)
        if case.digest() not in self.known:
            self._in_flight[case.digest()] = path
        return case

    def credit(self, space: Space, observation: Observation, reward: float) -> None:
        case = observation.call.case
        changes = space.changes_in(case)
        path = self._in_flight.pop(case.digest(), None)
        for node in path or self._visit(space, [_at(place, changes) for place in _places(space)]):
            node.reward += reward

    def _new_move(self, space: Space, place: str | None, node: _Node) -> frozenset[Change]:
        draws = (_at(place, space.draw(self.rng)) for _ in range(_DRAWS_FOR_NEW_CHILD))
        return next((move for move in draws if move not in node.children), frozenset())

    def _visit(self, space: Space, moves: list[frozenset[Change]]) -> list[_Node]:
        path = [self._roots[space.name]]
        for move in moves:
            path.append(path[-1].children.setdefault(move, _Node()))
        for node in path:
            node.visits += 1
        return path


def _places(space: Space) -> list[str | None]:
    return [None, *space.turns, *space.points]


def _at(place: str | None, changes: Sequence[Change]) -> frozenset[Change]:
    return frozenset(change for change in changes if change.at == place)
