"""`mcts`: Monte Carlo tree search over conversation prefixes.

The root's children choose the line and the voice. Each level below fixes what happens at the next place in the
call: turns added, two turns swapped, a wording, effects. A call cannot rewind, so every visit redials its prefix, and
a prefix is redialled only for as long as it earns more than a new one would.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Change, ChangeMind, Decline
from haize_voice.search.fresh_draws import FreshDraws
from haize_voice.search.novelty import Reward
from haize_voice.search.scored import ScoredSearch
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.strategy import Observation, SearchContext

_Move = frozenset[Change]

_LEAST_PROMISE = 0.15
_LATEST_CALL_SHARE = 0.15
_READ_BACK = "read-back"
"""The place of a change of mind, or of a no."""


@dataclass
class _Node:
    children: dict[_Move, "_Node"] = field(default_factory=dict)
    visits: int = 0
    """Counted when proposed, so that calls in flight spread over the tree."""
    reward: float = 0.0

    @property
    def promise(self) -> float:
        """Its mean reward if the next visit were to earn nothing."""
        return self.reward / (self.visits + 1)

    def best_move(self, least_promise: float) -> _Move | None:
        good = (move for move, child in self.children.items() if child.promise > least_promise)
        return max(good, key=lambda move: self.children[move].promise, default=None)


class _Tree:
    def __init__(self, space: Space, clean: Call | None = None) -> None:
        """The clean call shows the order of the places, which the agent chooses for a caller with a goal."""
        said = [turn.turn for turn in clean.take.transcript.turns if turn.turn in space.turns] if clean else []
        self._places = list(dict.fromkeys([None, *said, *space.turns, *space.points, _READ_BACK]))
        self._root, self._provoking = _Node(), space.provoking

    def select(self, rollout: Sequence[Change], least_promise: float) -> list[Change]:
        """The most promising prefix, and the rollout's changes from there on."""
        node, changes = self._root, list[Change]()
        for place, new in zip(self._places, self._moves(rollout), strict=True):
            # A provocation that the agent has withstood is not worth saying again.
            best = None if place in self._provoking else node.best_move(least_promise)
            move = new if best is None else best
            changes += sorted(move, key=repr)  # The same seed must give the same run.
            node = node.children.get(move) or _Node()
        return changes

    def visit(self, changes: Sequence[Change]) -> dict[str | None, _Node]:
        """Return the node after each place."""
        node, path = self._root, {}
        for place, move in zip(self._places, self._moves(changes), strict=True):
            node = path[place] = node.children.setdefault(move, _Node())
            node.visits += 1
        return path

    def credit(self, path: dict[str | None, _Node], reward: Reward) -> None:
        """Only the prefix that led to it. What came later in the call had no part in it."""
        for place, node in path.items():
            node.reward += reward.size
            if place == reward.at:
                return

    def _moves(self, changes: Sequence[Change]) -> list[_Move]:
        return [frozenset(one for one in changes if _place_of(one) == place) for place in self._places]


class TreeSearch(ScoredSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context)
        self._fresh = FreshDraws(self.rng)
        self._trees = {name: _Tree(space) for name, space in self.spaces.items()}
        self._in_flight: dict[str, dict[str | None, _Node]] = {}
        self._usual_reward = 0.0
        """Of the latest calls. Early in a run nearly everything is new, and no prefix is special."""

    def attempt_on(self, space: Space) -> Case:
        tree = self._trees[space.name]
        changes = tree.select(self._fresh.draw(space), max(self._usual_reward, _LEAST_PROMISE))
        self._fresh.count(space, changes)
        case, path = space.build(changes, draw_seed(self.rng)), tree.visit(changes)
        if case.digest() not in self.known:
            self._in_flight[case.digest()] = path
        return case

    def credit(self, space: Space, observation: Observation, reward: Reward) -> None:
        call = observation.call
        self._fresh.note(call)
        if call.case == space.clean:
            self._trees[space.name] = _Tree(space, call)
            return
        self._usual_reward += _LATEST_CALL_SHARE * (reward.size - self._usual_reward)
        tree, path = self._trees[space.name], self._in_flight.pop(call.case.digest(), None)
        tree.credit(path or tree.visit(space.changes_in(call.case)), reward)


def _place_of(change: Change) -> str | None:
    return _READ_BACK if isinstance(change, ChangeMind | Decline) else change.at
