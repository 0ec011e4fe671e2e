"""Counts a run's calls as they end, in memory that does not grow with them, and sums the run up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import get_args

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.finding import Finding, Status
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.policy import Severity
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import CallCounts, FindingSummary, RuleCoverage, Stopped, Summary
from haize_voice.model.take import Call
from haize_voice.model.verdict import Usage
from haize_voice.session.verdicts import why_untested

_MOST_WARNINGS = 50


class Tally:
    def __init__(self, plan: RunPlan) -> None:
        self.plan = plan
        self.search_calls = 0
        self.warnings: dict[str, None] = {}
        self.metered = Usage()
        """What a meter saw. It knows of LLM callers and strategies, which verdicts do not, but not of Ray's workers."""
        self._total = 0
        self._call_ms = 0
        self._usage: Counter[str] = Counter()
        self._unjudged_because: Counter[str] = Counter()
        self._outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._rule_unjudged_because: dict[str, str] = {}

    def warn(self, text: str) -> None:
        if len(self.warnings) < _MOST_WARNINGS:
            self.warnings[text] = None

    def add(self, call: Call) -> None:
        transcript = call.take.transcript
        self._total += 1
        self.search_calls += call.purpose == "search"
        self._call_ms += transcript.conditions.duration_ms if transcript.conditions else 0
        self._usage.update(call.verdict.usage.model_dump())
        for warning in call.take.warnings:
            self.warn(warning)
        if not call.judged:
            self._unjudged_because[why_unjudged(call)] += 1
        for result in call.verdict.results:
            if result.rule not in LIVENESS_RULES:
                self._outcomes[call.case.scenario, result.rule][result.outcome] += 1
                if result.outcome == "unjudged" and call.judged:
                    self._rule_unjudged_because[result.rule] = result.reason

    def summary(
        self, findings: Iterable[Finding], seconds: float, stopped: Stopped, failure: str | None = None
    ) -> Summary:
        plan = self.plan
        coverage = tuple(
            RuleCoverage(scenario=scenario.name, rule=rule.id, **self._outcomes[scenario.name, rule.id])
            for scenario in plan.scenarios
            for rule in plan.policies[scenario.policy].enabled_rules
        )
        exercised = {row.rule for row in coverage if row.passed or row.violated}
        never_exercised = tuple(dict.fromkeys(row.rule for row in coverage if row.rule not in exercised))
        ordered = sorted(findings, key=_worst_first)
        listed = tuple(_listed(finding, plan.accepted) for finding in ordered)
        problems = ((failure,) if failure else ()) + self._problems(coverage)
        if stopped == "interrupted":
            exit_code = 130
        elif any(finding.status == "confirmed" and finding.accepted is None for finding in listed):
            exit_code = 1
        else:
            exit_code = 2 if problems or stopped == "unfinished" else 0
        never_judged = [
            f"Rule {rule} could never be judged. {self._rule_unjudged_because[rule]}"
            for rule in never_exercised
            if rule in self._rule_unjudged_because
        ]
        return Summary(
            seconds=round(seconds, 1),
            calls=CallCounts(total=self._total, search=self.search_calls, unjudged=self._unjudged_because.total()),
            findings=listed,
            coverage=coverage,
            never_exercised=never_exercised,
            problems=problems,
            warnings=tuple(dict.fromkeys((*self.warnings, *never_judged, *_unsettled(ordered, stopped)))),
            stopped=stopped,
            agent=plan.agent,
            protocol=plan.protocol,
            strategy=plan.options.strategy,
            seed=plan.options.seed,
            call_minutes=round(self._call_ms / 60_000, 2),
            usage=max(Usage.model_validate(self._usage), self.metered, key=lambda usage: usage.llm_calls),
            exit_code=exit_code,
        )

    def _problems(self, coverage: tuple[RuleCoverage, ...]) -> tuple[str, ...]:
        problems = []
        unjudged = self._unjudged_because.total()
        if unjudged > self.plan.unjudged_share * self._total:
            reason, count = self._unjudged_because.most_common(1)[0]
            problems.append(f"{unjudged} of {self._total} calls could not be judged; {count} because {reason}")
        tested = {row.scenario for row in coverage if row.passed or row.violated}
        if untested := [scenario.name for scenario in self.plan.scenarios if scenario.name not in tested]:
            problems.append(f"No call exercised any rule in: {', '.join(untested)}")
        return tuple(problems)


def why_unjudged(call: Call) -> str:
    reasons = (result.reason for result in call.verdict.results if result.outcome == "unjudged")
    return why_untested(call.take.transcript) or next(reasons, "") or "the judge abstained"


def summarise_stored(folder: RunFolder) -> Summary:
    """Sum a run up from its stored calls and findings, however it ended."""
    tally, last = Tally(folder.read_plan()), folder.read_summary()
    tally.metered = last.usage if last else Usage()
    for warning in last.warnings if last else ():
        tally.warn(warning)
    for call in folder.calls():
        tally.add(call)
    stopped = last.stopped if last else "unfinished"
    failure = last.problems[0] if last and stopped == "failed" and last.problems else None
    return tally.summary(folder.findings(), last.seconds if last else 0, stopped, failure)


def _unsettled(findings: Iterable[Finding], stopped: Stopped) -> list[str]:
    waiting = [finding.id for finding in findings if finding.status == "unconfirmed" and not finding.finished]
    if not waiting or stopped == "unfinished":
        return []
    return [f"Neither confirmed nor cleared: {', '.join(waiting)}. Go on with --resume and a larger budget."]


def _worst_first(finding: Finding) -> tuple[int, int, int]:
    return get_args(Status).index(finding.status), -get_args(Severity).index(finding.rule.severity), finding.first_call


def _listed(finding: Finding, accepted: Mapping[str, str]) -> FindingSummary:
    shared = {name: getattr(finding, name) for name in FindingSummary.model_fields.keys() & Finding.model_fields.keys()}
    return FindingSummary(
        **{**shared, "scenario": finding.scenario.name},
        rule=finding.rule.id,
        severity=finding.rule.severity,
        path=f"findings/{finding.id}",
        accepted=accepted.get(finding.id),
    )
