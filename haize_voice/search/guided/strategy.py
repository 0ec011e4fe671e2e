"""`guided`: plans calls with the operators, and learns from each what to try next."""

from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Perturb
from haize_voice.search.base import BundledSearch
from haize_voice.search.guided.choices import choice_of
from haize_voice.search.guided.corpus import CorpusEntry
from haize_voice.search.guided.history import ChangeHistory
from haize_voice.search.guided.mishearing import Mishearing
from haize_voice.search.guided.opening import Opening
from haize_voice.search.guided.operators import Operators
from haize_voice.search.guided.planner import CallPlan, Planner
from haize_voice.search.guided.review import split_at, tested_share
from haize_voice.search.novelty import Novelty
from haize_voice.search.space import Space
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.targets import Targets
from haize_voice.search.trace import Trace, TraceStep, are_alike, first_departure

_LEAST_INTEREST = 0.15
_UNFAIR_INTEREST = 2.0
_MILDER = -0.2


class GuidedSearch(BundledSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context, "guided")
        rng, spaces = self.rng, self.spaces
        self._targets, self._history, self._novelty = Targets(spaces, context), ChangeHistory(), Novelty(context)
        self._planners = {name: Planner(space, self._history, self._targets, rng) for name, space in spaces.items()}
        settings = context.settings
        self._mishearing = Mishearing(context.screen, rng, settings.limits.concurrency)
        self._operators = Operators(self._planners, self._targets, self._mishearing, rng)
        self._opening = Opening(settings)
        self._in_flight: dict[str, CallPlan] = {}

    def attempt(self) -> Case:
        if opening := self._opening.next():
            return opening
        plan = self._operators.plan()
        planner = self._planners[plan.parent.scenario]
        self._count(planner, plan, 1)  # At once, so that the calls in flight all try something different.
        case = self.reach.within_reach(planner.space.build(plan.changes, plan.seed))
        self._in_flight.setdefault(case.digest(), plan)
        return case

    def learn(self, space: Space, observation: Observation) -> None:
        call, planner = observation.call, self._planners[space.name]
        if self._opening.note(space, call):
            return  # Its replies are out of the ordinary by design, and nothing to build on.
        plan = self._in_flight.pop(call.case.digest(), None) or self._adopt(planner, call.case)
        self._operators.provoker.note(call, plan.operator == "provoke")
        if plan.operator == "provoke":
            self._targets.note(call)
            return
        if not (call.judged or call.derailed):
            self._count(planner, plan, -0.5)
            self._review_forms(planner, plan, call, None)
            return
        self._targets.note(call)
        self._mishearing.note_duration(call)
        trace, gains = self._novelty.of_call(call, plan.parent.trace)
        if not plan.changes:
            planner.root.trace = trace
            return
        departure = first_departure(trace, plan.parent.trace)
        self._credit(planner, plan, trace, gains)
        self._review_forms(planner, plan, call, trace)
        if plan.mix and (step := trace.first(plan.mix.turn_id)):
            garbled = step.is_not_understood or bool(observation.unfair_rules)
            plan.mix.rescore(misled=step == departure, garbled=garbled)
        # Whatever was new in it, a call that ended before its rule came up is nothing to build on.
        ended_early = call.verdict.gap is not None and call.verdict.gap.kind == "undelivered"
        if observation.unfair_rules:
            self._back_off(planner, plan, trace, departure or trace.steps[-1])
        elif planner.root.trace and not call.verdict.violations and not ended_early:
            self._keep_if_new(planner, plan, trace, gains)

    def _adopt(self, planner: Planner, case: Case) -> CallPlan:
        """A call that we did not plan: a clean one, or one from an earlier run."""
        plan = CallPlan(planner.root, "explore", (), case.seed)
        plan.tried += [choice_of(planner.space, change) for change in planner.space.changes_in(case)]
        self._count(planner, plan, 1)
        return plan

    def _review_forms(self, planner: Planner, plan: CallPlan, call: Call, trace: Trace | None) -> None:
        if plan.operator == "forms":
            self._operators.forms.review(planner, plan.changes, call, trace)

    def _count(self, planner: Planner, plan: CallPlan, tries: float) -> None:
        for choice in plan.tried:
            planner.count(plan, choice, tries)
        self._operators.interruptions.count(planner, plan.changes, tries)

    def _credit(self, planner: Planner, plan: CallPlan, trace: Trace, gains: dict[TraceStep, float]) -> None:
        parent, departure = plan.parent, first_departure(trace, plan.parent.trace)
        self._operators.rewards[plan.operator].add(min(1.0, sum(gains.values())))
        self._operators.interruptions.review(planner, plan.changes, trace)
        for choice in plan.tried:
            at, share = choice.change.at, tested_share(choice.change, trace, parent.trace)
            planner.count(plan, choice, share - 1)
            if share == 1:
                reward = sum(gain for step, gain in gains.items() if step.at == at)
                beside = sum(other.at in (at, None) for other in plan.changes)
                derailed = departure is not None and at in (None, departure.at)
                self._history.learn(choice.family, reward, derailed, 1 / max(beside, 1))
        if parent.step and not any(step.at == parent.step.at and are_alike(step, parent.step) for step in trace.steps):
            parent.needs_context = True
            parent.interest *= 0.7

    def _back_off(self, planner: Planner, plan: CallPlan, trace: Trace, step: TraceStep) -> None:
        """The agent broke a rule, but nobody could have understood the caller. The same, a little milder, may do."""
        effects = planner.space.effects
        milder = tuple(effects.moved(each, _MILDER) if isinstance(each, Perturb) else each for each in plan.changes)
        _, cause = split_at(milder, trace, step, step)
        interest = plan.parent.interest / 2 if plan.parent.is_unfair else _UNFAIR_INTEREST
        entry = CorpusEntry(planner.space.name, trace, cause, (), step, plan.seed, interest, is_unfair=True)
        self._operators.add_to_corpus(entry)

    def _keep_if_new(self, planner: Planner, plan: CallPlan, trace: Trace, gains: dict[TraceStep, float]) -> None:
        step = max(gains, key=gains.__getitem__, default=None)
        if step is None or gains[step] < _LEAST_INTEREST:
            return
        departure = first_departure(trace, planner.root.trace)
        since = departure if departure and trace.steps.index(departure) < trace.steps.index(step) else step
        context, cause = split_at(plan.changes, trace, since, step)
        if context or cause:
            entry = CorpusEntry(planner.space.name, trace, cause, context, step, plan.seed, gains[step])
            self._operators.add_to_corpus(entry)
