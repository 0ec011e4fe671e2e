"""`guided`: plans calls with the operators, and learns from each what to try next."""

from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Perturb
from haize_voice.search.guided.choices import choice_of
from haize_voice.search.guided.corpus import CorpusEntry
from haize_voice.search.guided.coverage import ChangeHistory
from haize_voice.search.guided.mishearing import Mishearing
from haize_voice.search.guided.operators import Operators
from haize_voice.search.guided.planner import CallPlan, Planner
from haize_voice.search.guided.review import split_at, tested_share
from haize_voice.search.novelty import Novelty
from haize_voice.search.proposals import Proposals
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.surrogate import Surrogate, WhisperSurrogate
from haize_voice.search.targets import Targets
from haize_voice.search.trace import Trace, TraceStep, are_alike, first_departure

_LEAST_INTEREST = 0.15
_UNFAIR_INTEREST = 2.0
_MILDER = -0.2


class GuidedSearch:
    def __init__(self, context: SearchContext, surrogate: Surrogate | None = None) -> None:
        self._proposals = Proposals(context, "guided")
        rng, spaces = self._proposals.rng, self._proposals.spaces
        self._targets, self._coverage, self._novelty = Targets(spaces, context), ChangeHistory(), Novelty(context)
        self._planners = {name: Planner(space, self._coverage, self._targets, rng) for name, space in spaces.items()}
        settings = context.settings
        self._mishearing = Mishearing(surrogate or WhisperSurrogate(settings), rng, settings.limits.concurrency)
        self._operators = Operators(self._planners, self._targets, self._mishearing, self._proposals)
        self._in_flight: dict[str, CallPlan] = {}

    def propose(self) -> Case | None:
        return self._proposals.next(self._attempt)

    def observe(self, observation: Observation) -> None:
        call = observation.call
        self._proposals.observe(call)
        if (planner := self._planners.get(call.case.scenario)) is None:
            return
        plan = self._in_flight.pop(call.case.digest(), None) or self._adopt(planner, call.case)
        if not (call.judged or call.derailed):
            for choice in plan.tried:
                planner.count(plan, choice, -0.5)
            self._operators.interruptions.count(planner, plan.changes, -0.5)
            return
        self._targets.note(call)
        self._mishearing.note_price(call)
        course, gains = self._novelty.of_call(call, plan.lead.course)
        if not plan.changes:
            planner.root.course = course
            return
        departure = first_departure(course, plan.lead.course)
        self._learn(planner, plan, course, departure, gains)
        if plan.recipe and (step := course.first(plan.recipe.turn_id)):
            garbled = step.is_not_understood or bool(observation.unfair_rules)
            plan.recipe.hear_of(misled=step == departure, garbled=garbled)
        if observation.unfair_rules:
            self._back_off(planner, plan, course, departure or course.steps[-1])
        elif planner.root.course and not call.verdict.violations and not _is_starved(call):
            self._keep_lead(planner, plan, course, gains)

    def _attempt(self) -> Case:
        plan = self._operators.plan()
        planner = self._planners[plan.lead.scenario]
        self._count(planner, plan)  # At once, so that the calls in flight all try something different.
        case = self._proposals.reach.within_reach(planner.space.build(plan.changes, plan.seed))
        self._in_flight.setdefault(case.digest(), plan)
        return case

    def _adopt(self, planner: Planner, case: Case) -> CallPlan:
        """A call that we did not plan: a clean one, or one from an earlier run."""
        plan = CallPlan(planner.root, "explore", (), case.seed)
        plan.tried += [choice_of(planner.space, change) for change in planner.space.changes_in(case)]
        self._count(planner, plan)
        return plan

    def _count(self, planner: Planner, plan: CallPlan) -> None:
        for choice in plan.tried:
            planner.count(plan, choice, 1)
        self._operators.interruptions.count(planner, plan.changes, 1)

    def _learn(
        self,
        planner: Planner,
        plan: CallPlan,
        course: Trace,
        departure: TraceStep | None,
        gains: dict[TraceStep, float],
    ) -> None:
        lead = plan.lead
        self._operators.payoffs[plan.operator].add(min(1.0, sum(gains.values())))
        self._operators.interruptions.review(planner, plan.changes, course)
        for choice in plan.tried:
            at, share = choice.change.at, tested_share(choice.change, course, lead.course)
            planner.count(plan, choice, share - 1)
            if share == 1:
                payoff = sum(gain for step, gain in gains.items() if step.at == at)
                beside = sum(other.at in (at, None) for other in plan.changes)
                derailed = departure is not None and at in (None, departure.at)
                self._coverage.learn(choice.family, payoff, derailed, 1 / max(beside, 1))
        if lead.step and not any(step.at == lead.step.at and are_alike(step, lead.step) for step in course.steps):
            lead.needs_context = True
            lead.interest *= 0.7

    def _back_off(self, planner: Planner, plan: CallPlan, course: Trace, step: TraceStep) -> None:
        """The agent broke a rule, but nobody could have understood the caller. The same, a little milder, may do."""
        effects = planner.space.effects
        milder = tuple(effects.moved(each, _MILDER) if isinstance(each, Perturb) else each for each in plan.changes)
        _, cause = split_at(milder, course, step, step)
        interest = plan.lead.interest / 2 if plan.lead.is_unfair else _UNFAIR_INTEREST
        self._operators.add_lead(
            CorpusEntry(planner.space.name, course, cause, (), step, plan.seed, interest, is_unfair=True)
        )

    def _keep_lead(self, planner: Planner, plan: CallPlan, course: Trace, gains: dict[TraceStep, float]) -> None:
        step = max(gains, key=gains.__getitem__, default=None)
        if step is None or gains[step] < _LEAST_INTEREST:
            return
        departure = first_departure(course, planner.root.course)
        since = departure if departure and course.steps.index(departure) < course.steps.index(step) else step
        context, cause = split_at(plan.changes, course, since, step)
        if context or cause:
            self._operators.add_lead(
                CorpusEntry(
                    planner.space.name, course, cause, context, step, plan.seed, gains[step], needs_context=not cause
                )
            )


def _is_starved(call: Call) -> bool:
    """Whatever was new in it, a call that ended before its rule came up is nothing to build on."""
    return call.verdict.gap is not None and call.verdict.gap.kind == "undelivered"
