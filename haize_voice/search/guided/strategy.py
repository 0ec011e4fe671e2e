"""`guided`: covers combinations of wording, sound and timing at each state of a call, and learns where to look."""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection
from functools import partial

from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Change, Perturb
from haize_voice.search.base import BundledSearch
from haize_voice.search.effect_range import EffectRange
from haize_voice.search.guided.corpus import Corpus
from haize_voice.search.guided.coverage import Coverage
from haize_voice.search.guided.known_causes import KnownCauses
from haize_voice.search.guided.lines import Lines
from haize_voice.search.guided.mishearing import Mishearing, fragility
from haize_voice.search.guided.opening import Opening
from haize_voice.search.guided.outline import Outline, Place
from haize_voice.search.guided.plan import CallPlan
from haize_voice.search.guided.planner import Planner
from haize_voice.search.guided.provoking import Provoker
from haize_voice.search.guided.review import Reviewed, review
from haize_voice.search.guided.weak_spots import WeakSpots
from haize_voice.search.novelty import Novelty
from haize_voice.search.space import Space, draw_seed
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.targets import Targets
from haize_voice.search.trace import Replies, Trace

PARTS = ("combinations", "weak_spots", "follow", "mishear", "soften")
_SHARES = {"explore": 1.0, "mishear": 0.22, "follow": 0.2}
_LEAST_INTEREST = 0.8
_MILDER = -0.25
_MOST_SOFTENINGS = 2
_USUAL_WORTH = 10.0


class GuidedSearch(BundledSearch):
    def __init__(self, context: SearchContext, without: Collection[str] = ()) -> None:
        """The benchmark measures what each of PARTS is worth by running `without` it."""
        super().__init__(context, "guided")
        rng, spaces, settings, self._without = self.rng, self.spaces, context.settings, without
        self._targets, self._novelty = Targets(spaces, context), Novelty(context)
        self._coverage = Coverage(1) if "combinations" in without else Coverage()
        self._weak_spots, self._corpus, self._opening = WeakSpots(), Corpus(), Opening(settings)
        causes, self._lines = KnownCauses(spaces, context.causes), Lines(self._weak_spots, rng)
        self._planner = Planner(self._coverage, self._weak_spots, self._targets, causes, rng)
        self._mishearing = Mishearing(context, rng)
        self._provoker = Provoker(spaces, self._targets, rng)
        self._outlines = {name: Outline(space, rng) for name, space in spaces.items()}
        self._worth = {name: self._first_worth(space) for name, space in spaces.items()}
        """Of each scenario's last exploring call. The next can only be worth less."""
        self._uses: Counter[object] = Counter()
        self._provocations_owed = 0.0
        self._softened: deque[CallPlan] = deque()
        self._in_flight: dict[str, CallPlan] = {}
        self._learn_from_earlier_runs()

    def attempt(self) -> Case:
        if opening := self._opening.next():
            return opening
        plan = self._plan()
        case = self.reach.within_reach(plan.outline.space.build(plan.changes, plan.seed))
        self._count(plan)  # At once, so that the calls in flight all try something different.
        self._in_flight.setdefault(case.digest(), plan)
        return case

    def learn(self, space: Space, observation: Observation) -> None:
        call = observation.call
        if self._opening.note(space, call):
            return  # Its replies are out of the ordinary by design, and nothing to build on.
        if (plan := self._in_flight.pop(call.case.digest(), None)) is None:
            self._count(plan := CallPlan(self._outlines[space.name], call.case.seed).keep(space.changes_in(call.case)))
        self._provoker.note(call, plan.is_provocation)
        if not (call.judged or call.derailed):
            self._count(plan, -0.5)
            return
        self._targets.note(call)
        if plan.is_provocation:
            return
        self._mishearing.note_duration(call)
        trace, gains = self._novelty.of_call(call, plan.outline.trace)
        if call.case == space.clean:
            self._outlines[space.name] = Outline(space, self.rng, call, trace)
            self._worth[space.name] = self._first_worth(space)
            return
        reviews = self._review(plan, call, trace, self._novelty.replies)
        for place, reviewed in reviews.items():
            plan.count(self._coverage, place, reviewed.tested_share - 1)
            if plan.mix and place.id == plan.mix.turn_id and reviewed.outcome:
                garbled = reviewed.outcome == "asked_again" or bool(observation.unfair_rules)
                plan.mix.rescore(misled=reviewed.outcome == "misled", garbled=garbled)
        step = max(gains, key=gains.__getitem__, default=None)
        if observation.unfair_rules:
            self._soften(plan)
        elif step and gains[step] >= _LEAST_INTEREST and plan.outline.trace and not call.verdict.violations:
            self._corpus.add(plan, Outline(space, self.rng, call, trace), step, gains[step])

    def _plan(self) -> CallPlan:
        self._provocations_owed += (share := self._provoker.share)
        if share and self._provocations_owed > 0:
            self._provocations_owed -= 1
            name, changes = self._provoker.next()
            return CallPlan(self._outlines[name], draw_seed(self.rng), is_provocation=True).keep(changes)
        if self._softened:
            return self._softened.popleft()
        ways: dict[str, Callable[[], CallPlan | None]] = {
            "mishear": self._mishear,
            "follow": partial(self._corpus.next, self._targets.scenario_weights()),
        }
        due = min(_SHARES, key=lambda name: (self._uses[name] + 1) / _SHARES[name])
        self._uses[due] += 1
        if due in ways and due not in self._without and (plan := ways[due]()):
            self._planner.fill(plan)
            return plan
        return self._explore()

    def _explore(self) -> CallPlan:
        name = max(self._worth, key=self._worth.__getitem__)
        space = self.spaces[name]
        plan = CallPlan(self._outlines[name], draw_seed(self.rng), self._lines.next(space))
        self._uses["explore", name] += 1
        worth = self._planner.fill(plan) * self._targets.variation_share(space)
        # The division keeps one long scenario from starving the rest.
        self._worth[name] = worth / self._uses["explore", name] ** 0.5
        return plan

    def _first_worth(self, space: Space) -> float:
        """Each scenario gets its turn at once, unless it has its provocations and its task is varied elsewhere."""
        share = self._targets.variation_share(space)
        return math.inf if share == 1 else share * _USUAL_WORTH

    def _mishear(self) -> CallPlan | None:
        """Audio that the surrogate nearly or just mishears, on a turn that matters."""
        weights = {
            (name, place): weight * fragile * self._targets.variation_share(outline.space)
            for name, outline in self._outlines.items()
            for place, weight in self._planner.weights(CallPlan(outline, 0)).items()
            if place.id in outline.space.turns and (fragile := fragility(outline.space, place.id))
        }
        if not weights:
            return None
        # A climb takes several calls' screenings, so the best turns get more than their share.
        name, place = max(weights, key=lambda one: weights[one] ** 2 / (1 + self._uses[one[0], one[1].id, "mishear"]))
        self._uses[name, place.id, "mishear"] += 1
        if (mix := self._mishearing.next_mix(self.spaces[name], place.id)) is None:
            return None
        outline = self._outlines[mix.scenario]
        fixed = {place for place in outline.places.values() if place.id == mix.turn_id}
        return CallPlan(outline, mix.seed, fixed=fixed, mix=mix).keep(mix.changes)

    def _soften(self, plan: CallPlan) -> None:
        """The agent broke a rule, but nobody could have understood the caller. The same, a little milder, may do."""
        effects = plan.outline.space.effects
        milder = [_milder(effects, one) for one in plan.changes]
        if plan.times_softened < _MOST_SOFTENINGS and tuple(milder) != plan.changes and "soften" not in self._without:
            self._softened.append(
                CallPlan(plan.outline, plan.seed, times_softened=plan.times_softened + 1).keep(milder)
            )

    def _count(self, plan: CallPlan, tries: float = 1) -> None:
        for place in plan.outline.places.values():
            plan.count(self._coverage, place, tries)

    def _review(self, plan: CallPlan, call: Call, trace: Trace, replies: Replies) -> dict[Place, Reviewed]:
        reviews, weak_spots = review(plan, call, trace, replies.repeatability), self._weak_spots
        if "weak_spots" in self._without:
            return reviews
        for place, seen in reviews.items():
            chosen, is_costly = plan.chosen.get(place, []), bool(seen.cost_later_turns)
            added = [choice for choice in chosen if choice.slot in ("addition", "doubt")]
            if seen.addition_outcome:
                weak_spots.learn(place.meaning, added, seen.addition_outcome, is_costly)
            if seen.outcome:
                own = [choice for choice in chosen if choice not in added]
                weak_spots.learn(place.meaning, [*plan.line, *own], seen.outcome, is_costly)
            if seen.cost_later_turns is not None:
                weak_spots.loss_after_trouble.add(is_costly)
        troubles = [seen for seen in reviews.values() if seen.outcome not in (None, "understood")]
        weak_spots.learn_line(plan.line, len(troubles) < 2 and not any(seen.cost_later_turns for seen in troubles))
        return reviews

    def _learn_from_earlier_runs(self) -> None:
        """Only the weak spots carry over. The agent may have changed, so nothing counts as covered."""
        replies, outlines = Replies(), dict[str, Outline]()
        for call in self.context.earlier_calls:
            if (space := self.spaces.get(call.case.scenario)) is None or not (call.judged or call.derailed):
                continue
            trace = replies.trace_of(call)
            if call.case == space.clean:
                outlines[space.name] = Outline(space, self.rng, call, trace)
            elif space.name in outlines and space.adopt(call.case):
                self._review(CallPlan(outlines[space.name], 0).keep(space.changes_in(call.case)), call, trace, replies)


def _milder(effects: EffectRange, change: Change) -> Change:
    return (
        effects.moved(change, _MILDER) if isinstance(change, Perturb) and effects.spec(change.name).process else change
    )
