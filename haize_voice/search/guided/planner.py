"""Turns a lead into the next call: what is kept of it, and which untested choices ride along."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from random import Random

from haize_voice.model.base import stable_hash
from haize_voice.search.changes import END, Change, Insert, merged
from haize_voice.search.course import GREETING
from haize_voice.search.guided.archive import Lead
from haize_voice.search.guided.choices import Choice, Lane, choice_of, lane_of, lanes_of
from haize_voice.search.guided.coverage import Coverage
from haize_voice.search.guided.packing import Bid, pack
from haize_voice.search.space import Space
from haize_voice.search.targets import Targets

_LEAST_INTERRUPTION_WORTH = 0.5
"""Any reply may mishandle an interruption, whatever rules its turn bears on."""
_OWED_REPLY_WORTH = 1.0


@dataclass
class Plan:
    lead: Lead
    operator: str
    kept: tuple[Change, ...]
    seed: int
    tried: list[Choice] = field(default_factory=list)

    @property
    def changes(self) -> tuple[Change, ...]:
        return merged(self.kept, (choice.change for choice in self.tried))


class Planner:
    """One for each scenario."""

    def __init__(self, space: Space, coverage: Coverage, targets: Targets, rng: Random) -> None:
        self.space, self.root = space, Lead(space.name)
        self._coverage, self._targets, self._rng = coverage, targets, rng
        self._lanes: dict[Lane, list[Choice]] | None = None
        self._shared_sites = _shared_sites(space)

    def sites(self, lead: Lead, change: Change) -> tuple[Hashable, ...]:
        if lead is not self.root:
            return ((lead, change.at),)
        own, shared = (self.space.name, change.at), self._shared_sites[change.at]
        reply = lead.course.before(change.at) if lead.course and change.at else None
        # Scenarios that differ in what the caller says still share the reply that is interrupted.
        return (
            (own, shared, ("reply", reply.reply)) if reply and lane_of(change)[1] == "interruption" else (own, shared)
        )

    def order(self, lead: Lead) -> dict[str | None, float]:
        """Each place's position in the call. Those that the lead never reached are left out."""
        steps = lead.course.steps if lead.course else ()
        spoken = [step.at for step in steps if step.at not in (GREETING, END)]
        places = dict.fromkeys(spoken or [turn.id for turn in self.space.clean.turns])
        return {None: -5} | {place: index for index, place in enumerate([*places, END])}

    def fill(self, plan: Plan, kept_value: float = 0.0) -> Plan:
        """Add untested choices round what the plan keeps."""
        order = self.order(plan.lead)
        taken = {lane_of(change) for change in plan.kept if not isinstance(change, Insert)}
        bids = [bid for bid in self.bids(plan.lead) if lane_of(bid.choice.change) not in taken]
        best = max((bid.value for bid in bids), default=0.0)
        kept = [change for change in plan.kept if change.at in order]
        held = [Bid(choice_of(self.space, change), kept_value * best / len(kept), 0.0) for change in kept]
        plan.tried += [bid.choice for bid in pack(bids, held, order)]
        return plan

    def bids(self, lead: Lead) -> list[Bid]:
        """The best choice in each lane."""
        if self._lanes is None:
            self._lanes = lanes_of(self.space, self._rng)
        worths, bids = self._worths(lead), []
        for (at, kind), choices in self._lanes.items():
            if (worth := worths.get(at, 0.0)) == 0:
                continue
            if kind == "interruption":
                worth = self._interruption_worth(lead, at, worth)
            values = [self._value(lead, choice) * self._rng.uniform(0.8, 1.2) for choice in choices]
            best = max(range(len(choices)), key=values.__getitem__)
            bids.append(Bid(choices[best], worth * values[best], self._coverage.risk(choices[best].family)))
        return bids

    def _value(self, lead: Lead, choice: Choice) -> float:
        value = self._coverage.value(self.sites(lead, choice.change), choice)
        change = choice.change
        if isinstance(change, Insert) and (aims := self.space.moves.get(Insert(END, change.lines, change.tactic))):
            return value if any(self._targets.is_open(self.space.name, rule) for rule in aims) else 0.0
        return value

    def _worths(self, lead: Lead) -> dict[str | None, float]:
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

    def _interruption_worth(self, lead: Lead, at: str | None, worth: float) -> float:
        reply = lead.course.before(at) if lead.course and at else None
        rules = [rule for rule in self.space.rules if self._targets.stake(self.space, rule)]
        is_owed = reply and any(reply.behaviours.intersection((*rule.must, *rule.only_after)) for rule in rules)
        return max(worth, _OWED_REPLY_WORTH if is_owed else _LEAST_INTERRUPTION_WORTH)


def _shared_sites(space: Space) -> dict[str | None, str]:
    """Scenarios with the same facts are the same call up to the first turn in which they differ."""
    so_far: Sequence[object] = [space.scenario.facts, space.scenario.policy]
    sites: dict[str | None, str] = {None: stable_hash(so_far)}
    for turn in space.turns.values():
        so_far = [*so_far, turn.model_dump(mode="json")]
        sites[turn.id] = stable_hash(so_far)
    return sites | {END: stable_hash(so_far, END)}
