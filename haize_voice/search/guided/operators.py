"""The five ways to plan a call, and how the calls are shared among them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.perturb.changes import Change, Insert, Perturb, merged
from haize_voice.search.guided.choices import choice_of
from haize_voice.search.guided.corpus import CorpusEntry
from haize_voice.search.guided.coverage import SmoothedMean
from haize_voice.search.guided.interruptions import Interruptions
from haize_voice.search.guided.mishearing import Mishearing, fragility
from haize_voice.search.guided.planner import CallPlan, Planner
from haize_voice.search.proposals import Proposals
from haize_voice.search.space import Space
from haize_voice.search.targets import Targets

_SHARES = {"explore": 0.5, "interrupt": 0.4, "mishear": 0.27, "follow": 0.19, "stack": 0.04}
"""Relative to each other. `interrupt` drops out once it has been through every reply."""
_USUAL_PAYOFF = 0.3
_MOST_LEADS = 300
_UNEXPLORED = 1000.0


class Operators:
    def __init__(
        self, planners: Mapping[str, Planner], targets: Targets, mishearing: Mishearing, proposals: Proposals
    ) -> None:
        self.payoffs = {name: SmoothedMean(_USUAL_PAYOFF) for name in _SHARES}
        self.interruptions = Interruptions(proposals.rng)
        self._planners, self._targets, self._mishearing = planners, targets, mishearing
        self._rng, self._new_seed = proposals.rng, proposals.new_seed
        self._leads: list[CorpusEntry] = []
        self._uses: Counter[object] = Counter()
        self._waits = dict.fromkeys(_SHARES, 0.0)
        """Stride scheduling: each use puts an operator back by the inverse of its share."""
        self._prospects = dict.fromkeys(planners, _UNEXPLORED)
        """The value of each scenario's last exploring call, for each unit of the scenario's worth."""
        self._fragilities = {
            name: {turn_id: fragility(planner.space, turn_id) for turn_id in planner.space.turns}
            for name, planner in planners.items()
        }

    def plan(self) -> CallPlan:
        operators: dict[str, Callable[[], CallPlan | None]] = {
            "explore": self._explore,
            "interrupt": self._interrupt,
            "mishear": self._mishear,
            "follow": self._follow,
            "stack": self._stack,
        }
        due, next_due, *_ = sorted(_SHARES, key=lambda name: self._waits[name] + 1 / self._share(name))
        if (plan := operators[due]()) is None and due == "interrupt":
            due, plan = next_due, operators[next_due]()
        self._waits[due] += 1 / self._share(due)
        return plan or self._explore()

    def add_lead(self, lead: CorpusEntry) -> None:
        self._leads = sorted([*self._leads, lead], key=lambda each: -each.priority)[:_MOST_LEADS]

    def _share(self, operator: str) -> float:
        if operator == "interrupt":
            return _SHARES[operator] * self.interruptions.urgency
        return _SHARES[operator] * (0.7 + 0.3 * self.payoffs[operator].mean / _USUAL_PAYOFF)

    def _worths(self) -> dict[str, float]:
        return {name: self._targets.worth(planner.space) for name, planner in self._planners.items()}

    def _explore(self) -> CallPlan:
        """Untested choices, on the scenario where they are worth most. Every second visit is on a noisy line."""
        worths = self._worths()
        name = max(worths, key=lambda name: worths[name] * self._prospects[name])
        planner = self._planners[name]
        line = self._noisy_line(planner.space) if self._uses["explore", name] % 2 else ()
        self._uses["explore", name] += 1
        plan = CallPlan(planner.root, "explore", line, self._new_seed(), noisy=bool(line))
        # The division keeps one rich scenario from starving the rest.
        self._prospects[name] = planner.fill(plan) / worths[name] / self._uses["explore", name] ** 0.5
        return plan

    def _noisy_line(self, space: Space) -> tuple[Change, ...]:
        names = [name for name in space.effects.on_call() if EFFECTS[name].kind == "acoustics"]
        noises = [name for name in names if EFFECTS[name].stage == "background"]
        return merged(space.effects.draw(among, None, self._rng, 0.8) for among in (names, noises) if among)

    def _interrupt(self) -> CallPlan | None:
        if (found := self.interruptions.next(self._planners.values())) is None:
            return None
        planner, changes = found
        plan = CallPlan(planner.root, "interrupt", changes, self._new_seed())
        planner.fill(plan, kept_value=3)
        plan.tried += [choice_of(planner.space, change) for change in changes]
        return plan

    def _mishear(self) -> CallPlan | None:
        """Audio that the surrogate nearly or just mishears, on a turn that a rule depends on."""
        worths = {
            (name, turn_id): worth * self._fragilities[name][turn_id]
            for name, planner in self._planners.items()
            for order in [planner.order(planner.root)]
            for turn_id, worth in self._targets.turn_worths(planner.space).items()
            if turn_id in order and self._fragilities[name][turn_id]
        }
        if not worths:
            return None
        # A climb takes several calls' screenings, so the best turns get more than their share.
        target = max(worths, key=lambda target: worths[target] ** 2 / (1 + self._uses[target]))
        self._uses[target] += 1
        planner = self._planners[target[0]]
        recipe = self._mishearing.next_recipe(planner.space, target[1])
        plan = CallPlan(planner.root, "mishear", recipe.changes, recipe.seed, recipe=recipe)
        planner.fill(plan, kept_value=6)
        return plan

    def _follow(self) -> CallPlan | None:
        """Keep what moved the agent, and try untested choices in the state that it led to."""
        if (lead := self._take_lead()) is None:
            return None
        planner = self._planners[lead.scenario]
        if lead.step and lead.step.is_not_understood and lead.follow_ups % 2:
            return CallPlan(
                lead, "follow", tuple(_pressed(planner.space, each) for each in lead.changes), self._new_seed()
            )
        plan = CallPlan(lead, "follow", lead.changes, lead.seed)
        if not lead.is_unfair or lead.follow_ups > 1:
            planner.fill(plan, kept_value=0.5)
        return plan

    def _stack(self) -> CallPlan | None:
        """Two changes that each moved something, together."""
        if (lead := self._take_lead()) is None:
            return None
        others = [other for other in self._leads if other.scenario == lead.scenario and other.cause != lead.cause]
        if not others:
            return None
        other = self._rng.choices(others, [each.interest for each in others])[0]
        return CallPlan(lead, "stack", merged(other.changes, lead.changes), lead.seed)

    def _take_lead(self) -> CorpusEntry | None:
        worths = self._worths()
        lead = max(self._leads, key=lambda lead: worths[lead.scenario] * lead.priority, default=None)
        if lead:
            lead.follow_ups += 1
        return lead


def _pressed(space: Space, change: Change) -> Change:
    """More of the same: an agent that has to ask again often gives way at the third time of asking."""
    if isinstance(change, Insert):
        return replace(change, lines=change.lines[:1] * 3)
    return space.effects.moved(change, 0.3) if isinstance(change, Perturb) else change
