"""The seven ways to plan a call, and how the calls are shared among them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random

from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.perturb.changes import Change, Insert, Perturb, merged
from haize_voice.search.guided.choices import choice_of
from haize_voice.search.guided.corpus import CorpusEntry
from haize_voice.search.guided.forms import FormSweep
from haize_voice.search.guided.history import SmoothedMean
from haize_voice.search.guided.interruptions import Interruptions
from haize_voice.search.guided.mishearing import Mishearing, fragility
from haize_voice.search.guided.planner import CallPlan, Planner
from haize_voice.search.guided.provoking import Provoker
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.targets import Targets

_SHARES = {"forms": 4.0, "explore": 0.5, "interrupt": 0.4, "mishear": 0.27, "follow": 0.19, "stack": 0.04}
"""Relative to each other. `forms` and `interrupt` drop out once they have been through every answer or reply."""
_USUAL_REWARD = 0.3
_MOST_ENTRIES = 300
_UNEXPLORED = 1000.0


class Operators:
    def __init__(self, planners: Mapping[str, Planner], targets: Targets, mishearing: Mishearing, rng: Random) -> None:
        self.rewards = {name: SmoothedMean(_USUAL_REWARD) for name in _SHARES}
        self.interruptions = Interruptions(rng)
        self.forms = FormSweep(rng)
        self.provoker = Provoker({name: planner.space for name, planner in planners.items()}, targets, rng)
        self._provocations_owed = 0.0
        self._planners, self._targets, self._mishearing = planners, targets, mishearing
        self._rng = rng
        self._corpus: list[CorpusEntry] = []
        self._uses: Counter[object] = Counter()
        self._waits = dict.fromkeys(_SHARES, 0.0)
        """Stride scheduling: each use puts an operator back by the inverse of its share."""
        self._explore_values = dict.fromkeys(planners, _UNEXPLORED)
        """The value of each scenario's last exploring call, for each unit of the scenario's weight."""

    def plan(self) -> CallPlan:
        self._provocations_owed += (share := self.provoker.share)
        if share and self._provocations_owed > 0:
            self._provocations_owed -= 1
            name, changes = self.provoker.next()
            return CallPlan(self._planners[name].root, "provoke", changes, draw_seed(self._rng))
        operators: dict[str, Callable[[], CallPlan | None]] = {
            "forms": self._forms,
            "explore": self._explore,
            "interrupt": self._interrupt,
            "mishear": self._mishear,
            "follow": self._follow,
            "stack": self._stack,
        }
        for due in sorted(_SHARES, key=lambda name: self._waits[name] + 1 / self._share(name)):
            plan = operators[due]()
            if plan or due != "interrupt":  # It keeps its turn for a reply that a later call brings up.
                self._waits[due] += 1 / self._share(due)
            if plan or due not in ("forms", "interrupt"):
                break
        return plan or self._explore()

    def add_to_corpus(self, entry: CorpusEntry) -> None:
        self._corpus = sorted([*self._corpus, entry], key=lambda each: -each.priority)[:_MOST_ENTRIES]

    def _share(self, operator: str) -> float:
        if operator == "interrupt":
            return _SHARES[operator] * self.interruptions.urgency
        return _SHARES[operator] * (0.7 + 0.3 * self.rewards[operator].mean / _USUAL_REWARD)

    def _explore(self) -> CallPlan:
        """Untested choices, on the scenario where they have most value. Every second visit is on a noisy line."""
        weights = self._targets.scenario_weights()
        name = max(weights, key=lambda name: weights[name] * self._explore_values[name])
        planner = self._planners[name]
        line = self._noisy_line(planner.space) if self._uses["explore", name] % 2 else ()
        self._uses["explore", name] += 1
        plan = CallPlan(planner.root, "explore", line, draw_seed(self._rng), noisy=bool(line))
        # The division keeps one rich scenario from starving the rest.
        self._explore_values[name] = planner.fill(plan) / weights[name] / self._uses["explore", name] ** 0.5
        return plan

    def _forms(self) -> CallPlan | None:
        if (found := self.forms.next(self._planners.values())) is None:
            return None
        planner, forms = found
        tried = [choice_of(planner.space, form) for form in forms]
        return CallPlan(planner.root, "forms", (), draw_seed(self._rng), tried=tried)

    def _noisy_line(self, space: Space) -> tuple[Change, ...]:
        names = [name for name in space.effects.on_call() if EFFECTS[name].kind == "acoustics"]
        noises = [name for name in names if EFFECTS[name].stage == "background"]
        return merged(space.effects.draw(among, None, self._rng, 0.8) for among in (names, noises) if among)

    def _interrupt(self) -> CallPlan | None:
        if (found := self.interruptions.next(self._planners.values())) is None:
            return None
        planner, changes = found
        plan = CallPlan(planner.root, "interrupt", changes, draw_seed(self._rng))
        planner.fill(plan, kept_value=3)
        plan.tried += [choice_of(planner.space, change) for change in changes]
        return plan

    def _mishear(self) -> CallPlan | None:
        """Audio that the surrogate nearly or just mishears, on a turn that a rule depends on."""
        weights = {
            (name, turn_id): weight * fragile
            for name, planner in self._planners.items()
            for order in [planner.order(planner.root)]
            for turn_id, weight in self._targets.turn_weights(planner.space).items()
            if turn_id in order and (fragile := fragility(planner.space, turn_id))
        }
        if not weights:
            return None
        # A climb takes several calls' screenings, so the best turns get more than their share.
        target = max(weights, key=lambda target: weights[target] ** 2 / (1 + self._uses[target]))
        self._uses[target] += 1
        planner = self._planners[target[0]]
        mix = self._mishearing.next_mix(planner.space, target[1])
        plan = CallPlan(planner.root, "mishear", mix.changes, mix.seed, mix=mix)
        planner.fill(plan, kept_value=6)
        return plan

    def _follow(self) -> CallPlan | None:
        """Keep what moved the agent, and try untested choices in the state that it led to."""
        if (parent := self._take_parent()) is None:
            return None
        planner = self._planners[parent.scenario]
        if parent.step and parent.step.is_not_understood and parent.follow_ups % 2:
            intensified = tuple(_intensified(planner.space, each) for each in parent.changes)
            return CallPlan(parent, "follow", intensified, draw_seed(self._rng))
        plan = CallPlan(parent, "follow", parent.changes, parent.seed)
        if not parent.is_unfair or parent.follow_ups > 1:
            planner.fill(plan, kept_value=0.5)
        return plan

    def _stack(self) -> CallPlan | None:
        """Two changes that each moved something, together."""
        if (parent := self._take_parent()) is None:
            return None
        others = [other for other in self._corpus if other.scenario == parent.scenario and other.cause != parent.cause]
        if not others:
            return None
        other = self._rng.choices(others, [each.interest for each in others])[0]
        return CallPlan(parent, "stack", merged(other.changes, parent.changes), parent.seed)

    def _take_parent(self) -> CorpusEntry | None:
        weights = self._targets.scenario_weights()
        parent = max(self._corpus, key=lambda parent: weights[parent.scenario] * parent.priority, default=None)
        if parent:
            parent.follow_ups += 1
        return parent


def _intensified(space: Space, change: Change) -> Change:
    """More of the same: an agent that has to ask again often gives way at the third time of asking."""
    if isinstance(change, Insert):
        return replace(change, texts=change.texts[:1] * 3)
    return space.effects.moved(change, 0.3) if isinstance(change, Perturb) else change
