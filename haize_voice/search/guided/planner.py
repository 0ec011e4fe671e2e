"""Turns a lead into the next call: what is kept of it, and which untested choices ride along."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from haize_voice.model.base import stable_hash
from haize_voice.perturb.changes import END, Change, merged
from haize_voice.search.guided.choices import ChangeSlot, Choice, choice_of, lane_of, lanes_of
from haize_voice.search.guided.corpus import CorpusEntry
from haize_voice.search.guided.coverage import ChangeHistory
from haize_voice.search.guided.mishearing import EffectMix
from haize_voice.search.guided.packing import ScoredChoice, pack
from haize_voice.search.space import Space
from haize_voice.search.targets import Targets
from haize_voice.search.trace import GREETING

_LEAST_INTERRUPTION_WORTH = 0.3
"""Any reply may mishandle an interruption, whatever rules its turn bears on."""
_OWED_REPLY_WORTH = 1.0
_GLANCE = 8
"""How many choices are weighed in a lane whose place matters little."""


@dataclass
class CallPlan:
    lead: CorpusEntry
    operator: str
    kept: tuple[Change, ...]
    seed: int
    noisy: bool = False
    recipe: EffectMix | None = None
    tried: list[Choice] = field(default_factory=list)

    @property
    def changes(self) -> tuple[Change, ...]:
        return merged(self.kept, (choice.change for choice in self.tried))

    def leaves_free(self, lane: ChangeSlot) -> bool:
        at, kind = lane
        if self.recipe and kind not in ("interruption", "addition") and at in (None, self.recipe.turn_id):
            return False  # It would no longer be the audio that was screened.
        if self.operator == "interrupt" and kind in ("interruption", "addition") and lane != (END, "addition"):
            return False  # An added turn would change which reply is interrupted.
        return kind == "addition" or all(lane_of(change) != lane for change in self.kept)


class Planner:
    """One for each scenario."""

    def __init__(self, space: Space, coverage: ChangeHistory, targets: Targets, rng: Random) -> None:
        self.space, self.root = space, CorpusEntry(space.name)
        self._coverage, self._targets, self._rng = coverage, targets, rng
        self.shared_sites = _shared_sites(space)

    @cached_property
    def _lanes(self) -> dict[ChangeSlot, list[Choice]]:
        return lanes_of(self.space, self._rng)

    def count(self, plan: CallPlan, choice: Choice, tries: float) -> None:
        self._coverage.count(self._sites(plan, lane_of(choice.change)), choice, tries)

    def order(self, lead: CorpusEntry) -> dict[str | None, float]:
        """Each place's position in the call. Those that the lead never reached are left out."""
        steps = lead.course.steps if lead.course else ()
        spoken = [step.at for step in steps if step.at not in (GREETING, END)]
        places = dict.fromkeys(spoken or [turn.id for turn in self.space.clean.turns])
        return {None: -5} | {place: index for index, place in enumerate([*places, END])}

    def fill(self, plan: CallPlan, kept_value: float = 0.0) -> float:
        """Add untested choices round what the plan keeps, and return their value.

        `kept_value` is what it would cost to mask the kept changes, as a multiple of the best choice's value.
        """
        order, bids = self.order(plan.lead), self._bids(plan)
        best = max((bid.value for bid in bids), default=0.0)
        kept = [change for change in plan.kept if change.at in order]
        held = [ScoredChoice(choice_of(self.space, change), kept_value * best / len(kept), 0.0) for change in kept]
        chosen = pack(bids, held, order)
        plan.tried += [bid.choice for bid in chosen]
        return sum(bid.value for bid in chosen)

    def _sites(self, plan: CallPlan, lane: ChangeSlot) -> tuple[Hashable, ...]:
        at, kind = lane
        if plan.lead is not self.root:
            return ((plan.lead, at),)
        # Scenarios that differ in what the caller says may still say it after the same reply.
        before = self.root.course.before(at) if self.root.course and at else None
        # There are always more words to try than calls, so only timing is tried again on a noisy line.
        noisy = plan.noisy and kind in ("timing", "interruption")
        return (self.space.name, at, noisy), self.shared_sites[at], (before and before.reply, noisy)

    def _bids(self, plan: CallPlan) -> list[ScoredChoice]:
        """The best choice in each lane."""
        rng, worths, bids = self._rng, self._worths(plan.lead), []
        most = max(worths.values())
        open_rules = {rule.id for rule in self.space.rules if self._targets.is_open(self.space.name, rule.id)}
        for (at, kind), lane in self._lanes.items():
            worth = worths.get(at, 0.0)
            if not worth or not plan.leaves_free((at, kind)):
                continue
            if kind == "interruption":
                worth = self._interruption_worth(plan.lead, at, worth)
            weighed = lane if worth > most / 3 or len(lane) <= _GLANCE else rng.sample(lane, _GLANCE)
            choices = [choice for choice in weighed if not choice.aims or choice.aims & open_rules]
            values = [
                value * (0.8 + 0.4 * rng.random())
                for value in self._coverage.values(self._sites(plan, (at, kind)), choices)
            ]
            if values:
                best = choices[values.index(max(values))]
                bids.append(ScoredChoice(best, worth * max(values), self._coverage.risk(best.family)))
        return bids

    def _worths(self, lead: CorpusEntry) -> dict[str | None, float]:
        order, by_turn = self.order(lead), self._targets.turn_worths(self.space)
        worths: dict[str | None, float] = {at: worth for at, worth in by_turn.items() if at in order}
        most = max(worths.values(), default=max(by_turn.values()))
        worths |= {END: 0.6 * most, None: 0.5 * most}
        if lead.step is None:
            return worths
        # Build on the new state: at the turn that led to it, and most of all just after.
        here = order.get(lead.step.at, -1)
        nearness = {0: 0.7, 1: 1.0}
        return {at: nearness.get(int(order[at] - here), 0.3 * (order[at] > here or at is None)) for at in worths}

    def _interruption_worth(self, lead: CorpusEntry, at: str | None, worth: float) -> float:
        reply = lead.course.before(at) if lead.course and at else None
        is_owed = reply and any(
            reply.behaviours.intersection((*rule.must, *rule.only_after)) and self._targets.stake(self.space, rule)
            for rule in self.space.rules
        )
        return max(worth, _OWED_REPLY_WORTH if is_owed else _LEAST_INTERRUPTION_WORTH)


def _shared_sites(space: Space) -> dict[str | None, str]:
    """Scenarios with the same facts are the same call up to the first turn in which they differ."""
    so_far: Sequence[object] = [space.scenario.facts, space.scenario.policy]
    sites: dict[str | None, str] = {None: stable_hash(so_far)}
    for turn in space.turns.values():
        so_far = [*so_far, turn.model_dump(mode="json")]
        sites[turn.id] = stable_hash(so_far)
    return sites | {END: stable_hash(so_far, END)}
