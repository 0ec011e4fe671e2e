"""Interrupts every reply once in its first second, where turn-taking is most fragile and no margin shows it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from haize_voice.perturb.changes import END, Change, Insert, Perturb
from haize_voice.search.guided.planner import Planner
from haize_voice.search.guided.review import tested_share
from haize_voice.search.trace import SILENCE, Trace

_EARLY_MS = (150, 450)
"""Late enough for the agent to know that it is speaking, and early enough for a slow voice detector."""
_NEW_REPLY = 1.0
_NEW_WAY = 0.5
_NEW_HISTORY = 0.4
_NEW_INTERRUPTER = 0.2
_LEAST_WEIGHT = 0.15
_USUAL_BACKLOG_CALLS = 6


@dataclass(frozen=True)
class _Site:
    at: str
    is_remark: bool
    """The caller breaks in with small talk, and not with the script's next turn."""
    weights: dict[Hashable, float]
    """What an interruption here would cover: the reply, this way of breaking in, the call so far, and the turn."""


class Interruptions:
    def __init__(self, rng: Random) -> None:
        self.urgency = 1.0
        """Above 1 while a large suite has many replies left; below 1 once only other ways to the same ones are."""
        self._rng = rng
        self._tries: defaultdict[Hashable, float] = defaultdict(float)

    def next(self, planners: Iterable[Planner]) -> tuple[Planner, tuple[Change, ...]] | None:
        """The call that covers most; None once all is covered."""
        calls = [(planner, self._best_sites(planner)) for planner in planners]
        planner, sites = max(calls, key=lambda call: self._weight(*call[1]))
        if sites:
            backlog = [min(self._weight(*pending) / _NEW_REPLY, 1.0) for _, pending in calls]
            self.urgency = max(*backlog, sum(backlog) / _USUAL_BACKLOG_CALLS)
        return (planner, tuple(self._change(planner, site) for site in sites)) if sites else None

    def count(self, planner: Planner, changes: Sequence[Change], tries: float) -> None:
        places = {(change.at, isinstance(change, Insert)) for change in _early_interruptions(changes)}
        for site in _sites(planner) if places else ():
            for key in site.weights if (site.at, site.is_remark) in places else ():
                self._tries[key] = max(self._tries[key] + tries, 0.0)

    def review(self, planner: Planner, changes: Sequence[Change], trace: Trace) -> None:
        """Take back the share of each try that an earlier change masked."""
        for change in _early_interruptions(changes):
            self.count(planner, [change], tested_share(change, trace, planner.root.trace) - 1)

    def _best_sites(self, planner: Planner) -> list[_Site]:
        """No two in a row, since the second would cut off the reply that shows what the first did."""
        order, chosen = planner.order(planner.root), list[_Site]()
        for site in sorted(_sites(planner), key=self._weight, reverse=True):
            is_apart = all(abs(order[site.at] - order[other.at]) > 1 for other in chosen)
            if is_apart and self._weight(site) >= _LEAST_WEIGHT:
                chosen.append(site)
        return chosen

    def _weight(self, *sites: _Site) -> float:
        return sum(weight * max(1 - self._tries[key], 0.0) for site in sites for key, weight in site.weights.items())

    def _change(self, planner: Planner, site: _Site) -> Change:
        offset_ms = float(self._rng.randrange(*_EARLY_MS, 10))
        if not site.is_remark:
            return Perturb(site.at, "barge_in", offset_ms)
        return replace(self._rng.choice(planner.space.remarks), at=site.at, barge_in_ms=offset_ms)


def _sites(planner: Planner) -> Iterator[_Site]:
    space, trace = planner.space, planner.root.trace
    if trace is None:
        return
    scripted = {turn.id for turn in (*space.clean.turns, *space.clean.answers)}
    firsts = [step for step in trace.steps if step.turn in scripted and not step.attempt]
    for reply, at in zip([trace.steps[0], *firsts], [*(step.at for step in firsts), END], strict=True):
        if reply.reply == SILENCE:
            continue
        history = planner.shared_sites.get(reply.at, planner.shared_sites[None])
        either_way: dict[Hashable, float] = {("reply", reply.reply): _NEW_REPLY, ("history", history): _NEW_HISTORY}
        if at != END and "barge_in" in space.effects.on_turn(space.turns[at]):
            turn = planner.shared_sites[at]
            yield _Site(at, False, {**either_way, ("script", reply.reply): _NEW_WAY, ("turn", turn): _NEW_INTERRUPTER})
        if at in space.gaps and space.can_interrupt_at(at):
            yield _Site(at, True, {**either_way, ("remark", reply.reply): _NEW_WAY})


def _early_interruptions(changes: Sequence[Change]) -> list[Change]:
    """Only a place's first turn meets the reply that the clean call had there."""
    first_added: dict[str | None, Change] = {
        change.at: change for change in reversed(changes) if isinstance(change, Insert)
    }
    return [change for change in changes if _is_early(change) and first_added.get(change.at, change) == change]


def _is_early(change: Change) -> bool:
    match change:
        case Insert(barge_in_ms=offset_ms) | Perturb(name="barge_in", options=(), value=offset_ms):
            return offset_ms is not None and _EARLY_MS[0] <= offset_ms <= _EARLY_MS[1]
    return False
