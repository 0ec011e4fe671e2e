"""Holds a sweep's graded calls as they come in, and the mildest example of each broken rule."""

from collections.abc import Sequence

from haize_voice.model.bug_id import BugId
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding
from haize_voice.model.rate import Rate
from haize_voice.model.review import ReviewAnswers
from haize_voice.model.run import RunPlan
from haize_voice.model.sweep import BaselineSource, Point, Sweep, SweepCondition, SweptScenario, Trial
from haize_voice.sweeps.baseline import compare_as_answered
from haize_voice.sweeps.curves import find_curves
from haize_voice.sweeps.grading import SweepViolation
from haize_voice.sweeps.grid import CLEAN, portable
from haize_voice.triage.cause import describe_cause
from haize_voice.triage.hit_triage import FindingWithAudio
from haize_voice.triage.hits import new_finding


class SweepResults:
    def __init__(
        self,
        scenarios: Sequence[SweptScenario],
        conditions: Sequence[SweepCondition],
        seed: int,
        repeats: int,
        baseline: Sweep | None,
        source: BaselineSource | None = None,
    ) -> None:
        self.scenarios = {scenario.name: scenario for scenario in scenarios}
        self.conditions, self.seed, self.repeats = conditions, seed, repeats
        self._baseline, self._source = baseline, source
        self._trials: dict[str, dict[tuple[int, str], Trial]] = {condition.label: {} for condition in conditions}
        self._mildest: dict[tuple[str, bool], tuple[SweepCondition, SweepViolation]] = {}
        """By target, and by whether it is unproven: neither kind may hide the other."""

    @property
    def planned_calls(self) -> int:
        return len(self.scenarios) * len(self.conditions) * self.repeats

    def restore(self, stored: Sweep) -> None:
        """Keep an earlier part's grades until its calls are graded again, in case this part ends early too."""
        for point in stored.points:
            for trial in point.trials:
                if point.condition.label in self._trials and trial.repeat < self.repeats:
                    self.add(point.condition, trial)

    def add(self, condition: SweepCondition, trial: Trial, violations: Sequence[SweepViolation] = ()) -> None:
        self._trials[condition.label][trial.repeat, trial.scenario] = trial
        for violation in violations:
            kind = BugId.parse(violation.id).target, violation.result.unproven
            known = self._mildest.get(kind)
            if known is None or _harshness(condition) < _harshness(known[0]):
                self._mildest[kind] = condition, violation

    def point(self, condition: SweepCondition) -> Point:
        trials = self._trials[condition.label]
        return Point(condition=portable(condition), trials=tuple(trials[key] for key in sorted(trials)))

    def sweep(self, plan: RunPlan, answers: ReviewAnswers | None = None) -> Sweep:
        points = tuple(map(self.point, self.conditions))
        scenarios = tuple(self.scenarios.values())
        sweep = Sweep(
            seed=self.seed, repeats=self.repeats, scenarios=scenarios, curves=find_curves(points), points=points
        )
        comparison = self._baseline and compare_as_answered(
            sweep, self._baseline, plan.accepted, plan.deselected, answers or {}
        )
        named = comparison and comparison.model_copy(update={"baseline": self._source})
        return sweep.model_copy(update={"comparison": named})

    def mildest_findings(self, plan: RunPlan) -> list[FindingWithAudio]:
        """A sweep does not redial, so these are unconfirmed; each can be heard and replayed all the same."""
        return [FindingWithAudio(self._finding(one, plan), one.placed.recording) for _, one in self._mildest.values()]

    def _finding(self, violation: SweepViolation, plan: RunPlan) -> Finding:
        call, control = violation.placed.call, Rate()
        scenario = plan.scenario(call.case.scenario)
        finding = new_finding(plan, scenario, call, violation.result, call.number)
        for trial in self.point(CLEAN).trials:
            if trial.scenario == scenario.name and trial.grade in ("passed", "broke"):
                control = control.plus(any(BugId.parse(found).target == finding.target for found in trial.findings))
        cause, _ = describe_cause(call.case, Case.clean(scenario), control)
        note = "It was seen in a sweep, which does not redial."
        known = {"control": control, "hearings": violation.hearings, "cause": cause, "finished": True, "note": note}
        if violation.result.unproven:
            has_twin = (finding.target, False) in self._mildest
            known |= {"status": "review", "id": f"{finding.id}-n{call.number}" if has_twin else finding.id}
        return finding.model_copy(update=known)


def _harshness(condition: SweepCondition) -> tuple[bool, float]:
    return condition.kind != "clean", abs(condition.strength)
