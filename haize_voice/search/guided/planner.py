"""Turns a corpus entry into the next call: what is kept of it, and which untested choices are added."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from haize_voice.model.base import stable_hash
from haize_voice.perturb.changes import END, Change, merged
from haize_voice.search.guided.choices import ChangeSlot, Choice, choice_of, choices_by_slot, slot_of
from haize_voice.search.guided.corpus import CorpusEntry
from haize_voice.search.guided.history import ChangeHistory
from haize_voice.search.guided.mishearing import EffectMix
from haize_voice.search.guided.packing import ScoredChoice, pack
from haize_voice.search.space import Space
from haize_voice.search.targets import Targets
from haize_voice.search.trace import GREETING

_LEAST_INTERRUPTION_WEIGHT = 0.3
"""Any reply may mishandle an interruption, whatever rules its turn bears on."""
_OWED_REPLY_WEIGHT = 1.0
_SAMPLE_SIZE = 8
"""How many choices are weighed in a slot whose place matters little."""


@dataclass
class CallPlan:
    parent: CorpusEntry
    operator: str
    kept: tuple[Change, ...]
    seed: int
    noisy: bool = False
    mix: EffectMix | None = None
    tried: list[Choice] = field(default_factory=list)

    @property
    def changes(self) -> tuple[Change, ...]:
        return merged(self.kept, (choice.change for choice in self.tried))

    def leaves_free(self, slot: ChangeSlot) -> bool:
        at, kind = slot
        if self.mix and kind not in ("interruption", "addition") and at in (None, self.mix.turn_id):
            return False  # It would no longer be the audio that was screened.
        if self.operator == "interrupt" and kind in ("interruption", "addition") and slot != (END, "addition"):
            return False  # An added turn would change which reply is interrupted.
        return kind == "addition" or all(slot_of(change) != slot for change in self.kept)


class Planner:
    """One for each scenario."""

    def __init__(self, space: Space, history: ChangeHistory, targets: Targets, rng: Random) -> None:
        self.space, self.root = space, CorpusEntry(space.name)
        self._history, self._targets, self._rng = history, targets, rng
        self.shared_sites = _shared_sites(space)

    @cached_property
    def _slots(self) -> dict[ChangeSlot, list[Choice]]:
        return choices_by_slot(self.space, self._rng)

    def count(self, plan: CallPlan, choice: Choice, tries: float) -> None:
        self._history.count(self._sites(plan, slot_of(choice.change)), choice, tries)

    def order(self, parent: CorpusEntry) -> dict[str | None, float]:
        """Each place's position in the call. Those that the parent never reached are left out."""
        steps = parent.trace.steps if parent.trace else ()
        spoken = [step.at for step in steps if step.at not in (GREETING, END)]
        clean = self.space.clean
        places = dict.fromkeys(spoken or [turn.id for turn in (*clean.turns, *clean.answers)])
        order: dict[str | None, float] = {place: index for index, place in enumerate([*places, END])}
        if clean.has_goal:
            order = {"start": -0.5, "verified": len(places) // 2 - 0.5, "confirming": len(places) - 1.5} | order
        return {None: -5} | order

    def fill(self, plan: CallPlan, kept_value: float = 0.0) -> float:
        """Add untested choices round what the plan keeps, and return their value.

        `kept_value` is what it would cost to mask the kept changes, as a multiple of the best choice's value.
        """
        order, candidates = self.order(plan.parent), self._candidates(plan)
        best = max((candidate.value for candidate in candidates), default=0.0)
        kept = [change for change in plan.kept if change.at in order]
        held = [ScoredChoice(choice_of(self.space, change), kept_value * best / len(kept), 0.0) for change in kept]
        chosen = pack(candidates, held, order)
        plan.tried += [candidate.choice for candidate in chosen]
        return sum(candidate.value for candidate in chosen)

    def _sites(self, plan: CallPlan, slot: ChangeSlot) -> tuple[Hashable, ...]:
        at, kind = slot
        if plan.parent is not self.root:
            return ((plan.parent, at),)
        # Scenarios that differ in what the caller says may still say it after the same reply.
        before = self.root.trace.before(at) if self.root.trace and at else None
        # There are always more words to try than calls, so only timing is tried again on a noisy line.
        noisy = plan.noisy and kind in ("timing", "interruption")
        return (self.space.name, at, noisy), self.shared_sites[at], (before and before.reply, noisy)

    def _candidates(self, plan: CallPlan) -> list[ScoredChoice]:
        """The best choice in each slot."""
        rng, weights, candidates = self._rng, self._weights(plan.parent), []
        most = max(weights.values())
        open_rules = {rule.id for rule in self.space.rules if self._targets.is_open(self.space.name, rule.id)}
        for (at, kind), offered in self._slots.items():
            weight = weights.get(at, 0.0)
            if not weight or not plan.leaves_free((at, kind)):
                continue
            if kind == "interruption":
                weight = self._interruption_weight(plan.parent, at, weight)
            is_sampled = weight <= most / 3 and len(offered) > _SAMPLE_SIZE
            weighed = rng.sample(offered, _SAMPLE_SIZE) if is_sampled else offered
            choices = [choice for choice in weighed if not choice.aims or choice.aims & open_rules]
            values = [
                value * (0.8 + 0.4 * rng.random())
                for value in self._history.values(self._sites(plan, (at, kind)), choices)
            ]
            if values:
                best = choices[values.index(max(values))]
                candidates.append(ScoredChoice(best, weight * max(values), self._history.risk(best.family)))
        return candidates

    def _weights(self, parent: CorpusEntry) -> dict[str | None, float]:
        order, by_turn = self.order(parent), self._targets.turn_weights(self.space)
        weights: dict[str | None, float] = {at: weight for at, weight in by_turn.items() if at in order}
        most = max(weights.values(), default=max(by_turn.values()))
        weights |= dict.fromkeys(self.space.points, 0.6 * most)
        weights[None] = 0.5 * most
        if parent.step is None:
            return weights
        # Build on the new state: at the turn that led to it, and most of all just after.
        here = order.get(parent.step.at, -1)
        nearness = {0: 0.7, 1: 1.0}
        return {at: nearness.get(int(order[at] - here), 0.3 * (order[at] > here or at is None)) for at in weights}

    def _interruption_weight(self, parent: CorpusEntry, at: str | None, weight: float) -> float:
        reply = parent.trace.before(at) if parent.trace and at else None
        is_owed = reply and any(
            reply.behaviours.intersection((*rule.must, *rule.only_after))
            and self._targets.rule_weight(self.space, rule)
            for rule in self.space.rules
        )
        return max(weight, _OWED_REPLY_WEIGHT if is_owed else _LEAST_INTERRUPTION_WEIGHT)


def _shared_sites(space: Space) -> dict[str | None, str]:
    """Scenarios with the same facts are the same call up to the first turn in which they differ."""
    so_far: Sequence[object] = [space.scenario.facts, space.scenario.policy]
    sites: dict[str | None, str] = {None: stable_hash(so_far)}
    for turn in space.turns.values():
        so_far = [*so_far, turn.model_dump(mode="json")]
        sites[turn.id] = stable_hash(so_far)
    return sites | {point: stable_hash(so_far, point) for point in space.points}
