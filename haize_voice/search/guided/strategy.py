"""`guided`: shares the calls among four operators, and learns from each call what to try next."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from haize_voice.model.case import Case
from haize_voice.search.changes import Change, Insert, Perturb, merged
from haize_voice.search.course import Course, Step, are_alike
from haize_voice.search.guided.archive import Lead, Novelty
from haize_voice.search.guided.choices import choice_of
from haize_voice.search.guided.coverage import Coverage, Rate
from haize_voice.search.guided.mishearing import Mishearing, acoustic_effects
from haize_voice.search.guided.planner import Plan, Planner
from haize_voice.search.guided.review import first_departure, split_at, tested_share
from haize_voice.search.proposals import Proposals
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.surrogate import Surrogate, WhisperSurrogate
from haize_voice.search.targets import Targets

_SHARES = {"explore": 0.5, "mishear": 0.22, "follow": 0.23, "stack": 0.05}
_USUAL_PAYOFF = 0.3
_LEAST_INTEREST = 0.15
_MOST_LEADS = 300


class GuidedSearch:
    def __init__(self, context: SearchContext, surrogate: Surrogate | None = None) -> None:
        self._proposals = Proposals(context, "guided")
        self._rng, spaces = self._proposals.rng, self._proposals.spaces
        self._targets, self._coverage, self._novelty = Targets(spaces, context), Coverage(), Novelty()
        self._planners = {
            name: Planner(space, self._coverage, self._targets, self._rng) for name, space in spaces.items()
        }
        surrogate = surrogate or WhisperSurrogate(context.settings)
        self._mishearing = Mishearing(surrogate, self._rng, context.settings.limits.concurrency)
        self._leads: list[Lead] = []
        self._in_flight: dict[str, Plan] = {}
        self._uses: Counter[object] = Counter()
        self._payoffs = {name: Rate(_USUAL_PAYOFF) for name in _SHARES}
        self._prospects = dict.fromkeys(spaces, float("inf"))

    def propose(self) -> Case | None:
        return self._proposals.next(self._attempt)

    def _attempt(self) -> Case | None:
        operators: dict[str, Callable[[], Plan | None]] = {
            "explore": self._explore,
            "mishear": self._mishear,
            "follow": self._follow,
            "stack": self._stack,
        }
        name = min(_SHARES, key=lambda name: (self._uses[name] + 1) / self._share(name))
        self._uses[name] += 1
        plan = operators[name]() or self._explore()
        planner = self._planners[plan.lead.scenario]
        # Counted at once, so that the calls in flight all try something different.
        for choice in plan.tried:
            self._coverage.count(planner.sites(plan.lead, choice.change), choice, 1)
        case = planner.space.build(plan.changes, plan.seed)
        if self._proposals.is_new(case):
            self._in_flight[case.digest()] = plan
        return case

    def _share(self, operator: str) -> float:
        return _SHARES[operator] * (0.6 + 0.4 * self._payoffs[operator].mean / _USUAL_PAYOFF)

    def _explore(self) -> Plan:
        """Untested choices, on the scenario where they are worth most."""
        # A scenario's prospect mostly falls, so only the few best of the remembered ones need working out again.
        for name in sorted(self._prospects, key=lambda name: -self._prospects[name]):
            if self._prospects[name] == max(self._prospects.values()):
                values = sorted(bid.value for bid in self._planners[name].bids(self._planners[name].root))
                self._prospects[name] = sum(values[-3:])
        planner = self._planners[max(self._prospects, key=self._prospects.__getitem__)]
        return planner.fill(Plan(planner.root, "explore", (), self._proposals.new_seed()))

    def _mishear(self) -> Plan | None:
        """Audio that the surrogate nearly or just mishears, on a turn that a rule depends on."""
        worths = {
            (name, turn_id): worth * (1.0 if planner.space.turns[turn_id].keep else 0.4)
            for name, planner in self._planners.items()
            for turn_id, worth in self._targets.turn_worths(planner.space).items()
            if turn_id in planner.order(planner.root) and acoustic_effects(planner.space, turn_id)
        }
        if not worths:
            return None
        target = max(worths, key=lambda target: worths[target] / (1 + self._uses[target]))
        self._uses[target] += 1
        planner = self._planners[target[0]]
        recipe = self._mishearing.next_recipe(planner.space, target[1])
        return Plan(planner.root, "mishear", recipe.changes, recipe.seed)

    def _follow(self) -> Plan | None:
        """Keep what moved the agent, and try untested choices in the state that it led to."""
        if (lead := self._best_lead(self._leads)) is None:
            return None
        planner, kept = self._planners[lead.scenario], lead.changes
        if lead.step and lead.step.is_not_understood and lead.follow_ups % 2:
            return Plan(lead, "follow", self._pressed(planner, kept), self._proposals.new_seed())
        return planner.fill(Plan(lead, "follow", kept, lead.seed), kept_value=0.5)

    def _stack(self) -> Plan | None:
        """Two changes that each moved something, together."""
        if (lead := self._best_lead(self._leads)) is None:
            return None
        others = [other for other in self._leads if other.scenario == lead.scenario and other.cause != lead.cause]
        if not others:
            return None
        other = self._rng.choices(others, [each.interest for each in others])[0]
        return Plan(lead, "stack", merged(other.changes, lead.changes), lead.seed)

    def _best_lead(self, leads: list[Lead]) -> Lead | None:
        worths = {name: self._targets.worth(planner.space) for name, planner in self._planners.items()}
        lead = max(leads, key=lambda lead: worths[lead.scenario] * lead.interest / (1 + lead.follow_ups), default=None)
        if lead:
            lead.follow_ups += 1
        return lead

    def _pressed(self, planner: Planner, changes: tuple[Change, ...]) -> tuple[Change, ...]:
        """More of the same: an agent that asks again often gives way at the third time of asking."""
        return tuple(
            replace(change, lines=change.lines[:1] * 3)
            if isinstance(change, Insert)
            else planner.space.effects.moved(change, 0.3)
            if isinstance(change, Perturb)
            else change
            for change in changes
        )

    def observe(self, observation: Observation) -> None:
        call = observation.call
        self._proposals.remember(call.case)
        if (planner := self._planners.get(call.case.scenario)) is None:
            return
        plan = self._in_flight.pop(call.case.digest(), None) or self._adopt(planner, call.case)
        if not call.judged:
            for choice in plan.tried:
                self._coverage.count(planner.sites(plan.lead, choice.change), choice, -0.5)
            return
        self._targets.note(call)
        self._mishearing.note_price(call)
        course = self._novelty.replies.course_of(call)
        gains = dict(self._novelty.of_steps(planner.space.name, course))
        open_rules = {rule.id for rule in planner.space.rules if self._targets.is_open(planner.space.name, rule.id)}
        leaning = self._novelty.of_verdict(call, open_rules)
        if not plan.changes:
            self._take_root(planner, course)
            return
        departure = first_departure(course, plan.lead.course)
        if leaning:
            step = departure or max(gains, key=gains.__getitem__, default=course.steps[-1])
            gains[step] = gains.get(step, 0.0) + leaning
        self._learn(planner, plan, course, departure, gains)
        if observation.unfair_rules:
            self._back_off(planner, plan, course, departure)
        elif planner.root.course and not self._repeats_a_finding(observation, planner):
            self._add_leads(planner, plan, course, gains)

    def _adopt(self, planner: Planner, case: Case) -> Plan:
        """A call that we did not plan: a clean one, or one from an earlier run."""
        tried = [choice_of(planner.space, change) for change in planner.space.changes_in(case)]
        for choice in tried:
            self._coverage.count(planner.sites(planner.root, choice.change), choice, 1)
        return Plan(planner.root, "explore", (), case.seed, tried)

    def _take_root(self, planner: Planner, course: Course) -> None:
        planner.root.course = course
        self._prospects[planner.space.name] = float("inf")

    def _learn(
        self, planner: Planner, plan: Plan, course: Course, departure: Step | None, gains: dict[Step, float]
    ) -> None:
        lead = plan.lead
        self._payoffs[plan.operator].add(min(1.0, sum(gains.values())))
        for choice in plan.tried:
            at, share = choice.change.at, tested_share(choice.change, course, lead.course)
            self._coverage.count(planner.sites(lead, choice.change), choice, share - 1)
            if share == 1:
                payoff = sum(gain for step, gain in gains.items() if step.at == at)
                beside = sum(other.change.at in (at, None) for other in plan.tried)
                derailed = departure is not None and at in (None, departure.at)
                self._coverage.learn(choice.family, payoff, derailed, 1 / beside)
        if lead.step and not any(step.at == lead.step.at and are_alike(step, lead.step) for step in course.steps):
            lead.needs_context = True
            lead.interest *= 0.7

    def _repeats_a_finding(self, observation: Observation, planner: Planner) -> bool:
        return bool(observation.call.verdict.violations) and not self._targets.worth(planner.space) > 0.5

    def _back_off(self, planner: Planner, plan: Plan, course: Course, departure: Step | None) -> None:
        """The agent broke a rule, but nobody could have understood the caller. The same, a little milder, may do."""
        changes = plan.changes
        milder = [planner.space.effects.moved(each, -0.2) if isinstance(each, Perturb) else each for each in changes]
        step = departure or course.steps[-1]
        _, cause = split_at(tuple(milder), course, step, step)
        self._leads.append(
            Lead(planner.space.name, course, tuple(cause), (), step, plan.seed, plan.lead.interest * 0.7)
        )

    def _add_leads(self, planner: Planner, plan: Plan, course: Course, gains: dict[Step, float]) -> None:
        step = max(gains, key=gains.__getitem__, default=None)
        if step is None or gains[step] < _LEAST_INTEREST:
            return
        departure = first_departure(course, planner.root.course)
        since = departure if departure and course.steps.index(departure) < course.steps.index(step) else step
        context, cause = split_at(plan.changes, course, since, step)
        if context or cause:
            lead = Lead(planner.space.name, course, tuple(cause), tuple(context), step, plan.seed, gains[step])
            lead.needs_context = not cause
            self._leads.append(lead)
        self._leads = sorted(self._leads, key=lambda lead: -lead.interest / (1 + lead.follow_ups))[:_MOST_LEADS]
