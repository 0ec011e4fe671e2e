"""Sums a run up from its calls and findings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

from haize_voice.campaign.checks import Check, errors_by_cause, exit_code, rule_checks, run_checks
from haize_voice.campaign.coverage import CoverageCounter
from haize_voice.campaign.health_counter import HealthCounter
from haize_voice.campaign.task_counter import TaskCounter
from haize_voice.campaign.voice_counter import VoiceCounter
from haize_voice.language.tool_names import is_read_only
from haize_voice.model.bug_id import BugId, target_id, why_accepted
from haize_voice.model.case import Case
from haize_voice.model.finding import Finding, Status
from haize_voice.model.health import BETWEEN_CALLS, HEALTH_RULES
from haize_voice.model.name_lists import some_of
from haize_voice.model.policy import Severity
from haize_voice.model.rate import Rate
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import CallCounts, FindingSummary, RuleCoverage, Stopped, Summary
from haize_voice.model.sweep import Sweep
from haize_voice.model.take import Call
from haize_voice.model.verdict import Usage, Verdict
from haize_voice.triage.hits import counted_verdict, hits_of, speaks_for_its_scenario, was_ended_by_another

_MOST_WARNINGS = 50
_MOST_TOOLS = 50
_MOST_NAMES = 6


class SweepOutcome(NamedTuple):
    """A sweep answers for its grades and its baseline, where a run answers for its rules and findings."""

    sweep: Sweep
    problems: Sequence[str]
    warnings: Sequence[str]


class SummaryBuilder:
    def __init__(self, plan: RunPlan, warnings: Sequence[str] = ()) -> None:
        self.plan = plan
        self.search_calls = 0
        self.lost_calls = 0
        self.warnings = dict.fromkeys(warnings[:_MOST_WARNINGS])
        self.metered = Usage()
        """What a meter saw. It knows of LLM callers and strategies, which verdicts do not."""
        self._coverage = CoverageCounter(plan.unjudged_share)
        self._clean = {scenario.name: Case.clean(scenario) for scenario in plan.scenarios}
        self._tasks = TaskCounter()
        self._voices = VoiceCounter(plan)
        self._health = HealthCounter(plan.health, plan.health_not_covered)
        self._call_ms = 0
        self._usage: Counter[str] = Counter()
        self._hits: dict[str, tuple[str, str]] = {}
        self._tools: dict[str, set[str]] = defaultdict(set)
        self._searched: Counter[str] = Counter()
        self._derailed: Counter[str] = Counter()

    def warn(self, text: str) -> None:
        if len(self.warnings) < _MOST_WARNINGS:
            self.warnings[text] = None

    def add(self, call: Call) -> None:
        transcript, scenario = call.take.transcript, call.case.scenario
        is_clean = call.case.changed(seed=0) == self._clean[scenario]
        speaks = speaks_for_its_scenario(call)
        if speaks and (call.verdict.violations or not call.not_followed):
            self._coverage.add(scenario, _without_unearned_passes(call, call.verdict), is_varied=not is_clean)
        else:
            self._coverage.calls += 1
        if speaks:
            self._tasks.add(call)
            self._voices.add(call)
        self._health.add(scenario, _without_unearned_passes(call, counted_verdict(call)))
        self._call_ms += transcript.conditions.duration_ms if transcript.conditions else 0
        self._usage.update(call.verdict.usage.model_dump())
        if call.purpose == "search":
            self.search_calls += 1
            self._searched[scenario] += 1
            self._derailed[scenario] += call.derailed
        for warning in call.take.warnings:
            self.warn(warning)
        for hit in hits_of(call, self.plan.policy_of(scenario)):
            self._hits[target_id(scenario, hit.rule, hit.slot)] = scenario, hit.rule
        if len(tools := self._tools[scenario]) < _MOST_TOOLS:
            tools.update(tool.name for tool in transcript.tool_calls or () if not is_read_only(tool.name))
        said = {turn.turn for turn in transcript.turns}
        if (
            is_clean
            and call.purpose != "partner"
            and not was_ended_by_another(call)
            and call.verdict.gap is None
            and (unsaid := [t.id for t in call.case.turns if t.words and t.id not in said])
        ):
            self.warn(f"{scenario}: the agent ended the call before turn {unsaid[0]}, as it was free to.")

    @property
    def call_counts(self) -> CallCounts:
        return CallCounts(
            total=self._coverage.calls,
            search=self.search_calls,
            unjudged=self._coverage.unjudged.total(),
            derailed=self._coverage.derailed.total(),
            lost=self.lost_calls,
        )

    def rate(self, scenario: str, rule: str) -> Rate:
        """Over the calls that came to the rule."""
        row = self._coverage.row(scenario, rule)
        return Rate(violations=row.violated, trials=row.violated + row.passed + row.not_exercised)

    def summary(
        self,
        findings: Iterable[Finding],
        seconds: float,
        stopped: Stopped,
        failure: str | None = None,
        sweep: SweepOutcome | None = None,
        missing: Sequence[FindingSummary] = (),
    ) -> Summary:
        """`missing` are findings that an earlier summary lists, and whose folders are gone."""
        plan, coverage = self.plan, self._coverage
        found = [_listed(finding, plan.accepted) for finding in sorted(findings, key=_worst_first)]
        listed = (*self._health.with_other_scenarios(found), *missing)
        # What a run did not come to before -x stopped it is no fault of the agent's.
        stopped_early = 0 < plan.options.max_failures <= sum(finding.fails_run for finding in listed)
        rows = [
            coverage.row(scenario.name, rule.id, excuse_unreached=stopped_early)
            for scenario in plan.scenarios
            for rule in plan.rules_of(scenario.name)
        ]
        exercised = {row.rule for row in rows if row.passed or row.violated}
        never_exercised = tuple(dict.fromkeys(row.rule for row in rows if row.rule not in exercised))
        problems = [*([failure] if failure else []), *self._losses(), *self._vague_acceptances(listed)]
        problems += () if stopped_early else self._health.problems()
        warnings = [*self.warnings, *self._derailments(), *self._unmatched_tools(), *self._health.warnings()]
        if sweep:
            problems += sweep.problems
            warnings += sweep.warnings
        else:
            rows = list(self._with_untriaged_hits(rows, listed))
            problems += [
                *coverage.problems(),
                *_rule_problems(rule_checks(rows, listed, stopped)),
                *_missing_findings(missing),
            ]
            problems += () if stopped_early else self._untested_scenarios(rows)
            if stopped == "max_failures" and not stopped_early:
                problems.append("The run stopped early, for a finding that was answered since. Go on with --resume.")
        summary = Summary(
            seconds=round(seconds, 1),
            calls=self.call_counts,
            findings=listed,
            coverage=tuple(rows),
            health=self._health.rows,
            tasks=self._tasks.tasks,
            voices=(VoiceCounter.of_sweep(plan, sweep.sweep) if sweep else self._voices).rows,
            questions=self._tasks.questions,
            never_exercised=never_exercised,
            deselected=plan.deselected,
            problems=tuple(problems),
            warnings=tuple(dict.fromkeys(warnings)),
            stopped=stopped,
            agent=plan.agent,
            protocol=plan.protocol,
            replay_flags=plan.replay_flags,
            strategy=plan.options.strategy,
            seed=plan.options.seed,
            call_minutes=round(self._call_ms / 60_000, 2),
            usage=max(Usage.model_validate(self._usage), self.metered, key=lambda usage: usage.llm_calls),
        )
        code = exit_code(run_checks(summary, sweep.sweep if sweep else None), stopped == "interrupted")
        return summary.model_copy(update={"exit_code": code})

    def _untested_scenarios(self, rows: Sequence[RuleCoverage]) -> Iterator[str]:
        explained = {row.scenario for row in rows if row.passed or row.violated or row.untested}
        if untested := [scenario.name for scenario in self.plan.scenarios if scenario.name not in explained]:
            advice = "Give each a turn that sets off one of its rules, or a larger --calls if it was never dialled."
            yield f"No call exercised any rule in: {', '.join(untested)}. {advice}"

    def _with_untriaged_hits(
        self, rows: Sequence[RuleCoverage], findings: Sequence[FindingSummary]
    ) -> Iterator[RuleCoverage]:
        triaged = {BugId.parse(finding.id).target for finding in findings}
        # One finding stands for a health check's hits in every scenario.
        shown = {one.rule for one in findings if one.rule in HEALTH_RULES and (one.open or one.status == "confirmed")}
        shown.update(BETWEEN_CALLS)  # Those that were cleared leave no finding.
        hits = {target: pair for target, pair in self._hits.items() if pair[1] not in shown}
        waiting = dict.fromkeys(pair for target, pair in hits.items() if target not in triaged)
        by_pair = {(row.scenario, row.rule): row for row in rows}
        for scenario, rule in by_pair | waiting:
            row = by_pair.get((scenario, rule)) or RuleCoverage(scenario=scenario, rule=rule, violated=1)
            why = "A call broke it, and was neither confirmed nor cleared. Go on with --resume."
            yield row.model_copy(update={"untested": why}) if (scenario, rule) in waiting else row

    def _losses(self) -> Iterator[str]:
        if self.lost_calls:
            yield f"{self.lost_calls} of the stored calls are damaged or missing. --resume places others for them."

    def _vague_acceptances(self, findings: Sequence[FindingSummary]) -> Iterator[str]:
        """An id of the first release does not say which bug was accepted, so it would hide the rule's other bugs."""
        for written in self._hits.keys() & self.plan.accepted.keys():
            ids = [one.id for one in findings if BugId.parse(one.id).target == written]
            if written not in ids:
                remedy = f"If it is this one, write {ids[0]}" if ids else "`run` the scenario, and write the new id"
                rule = self._hits[written][1]
                yield f"The accepted id {written} does not say which bug of {rule} is meant. {remedy}."

    def _derailments(self) -> Iterator[str]:
        for scenario, count in self._derailed.items():
            if count > 1 and 2 * count > self._searched[scenario]:
                yield f"{scenario}: {count} of {self._searched[scenario]} search calls never came to the rule."

    def _unmatched_tools(self) -> Iterator[str]:
        for name, policy in self.plan.policies.items():
            scenarios = (scenario.name for scenario in self.plan.scenarios if scenario.policy == name)
            called = sorted({tool for scenario in scenarios for tool in self._tools[scenario]})
            for rule in policy.enabled_rules:
                # A sound agent never takes an action that plain words forbid, and words cannot be a misspelt name.
                is_worded = all(" " in tool for tool in rule.tools) and not rule.only_after
                if called and rule.tools and not is_worded and not any(map(rule.names_tool, called)):
                    names = some_of(called, _MOST_NAMES)
                    yield (
                        f"The agent called none of the `tools` of {rule.id}. That is expected of an agent that keeps "
                        f"the rule, unless a name is misspelt; it called {names}."
                    )


def _without_unearned_passes(call: Call, verdict: Verdict) -> Verdict:
    """A call in a voice that we cannot follow passes nothing. Triage says whether its hits are fair."""
    if not call.not_followed:
        return verdict
    kept = {
        key: tuple(one for one in getattr(verdict, key) if one.outcome == "violated") for key in ("results", "health")
    }
    return verdict.model_copy(update={**kept, "health_passed": ()})


def _rule_problems(checks: Iterable[Check]) -> Iterator[str]:
    for message, errors in errors_by_cause(checks).items():
        rules, scenarios = [check.name for check in errors], [check.group for check in errors]
        yield f"{some_of(rules, _MOST_NAMES)} in {some_of(scenarios, _MOST_NAMES)}: {message}"


def _missing_findings(missing: Sequence[FindingSummary]) -> Iterator[str]:
    if missing:
        ids = some_of((one.id for one in missing), _MOST_NAMES)
        yield f"Missing from findings/: {ids}. Put them back, or --resume."


def _worst_first(finding: Finding) -> tuple[int, int, int]:
    return get_args(Status).index(finding.status), -get_args(Severity).index(finding.rule.severity), finding.first_call


def _listed(finding: Finding, accepted: Mapping[str, str]) -> FindingSummary:
    shared = {name: getattr(finding, name) for name in FindingSummary.model_fields.keys() & Finding.model_fields.keys()}
    return FindingSummary(
        **{**shared, "scenario": finding.scenario.name},
        rule=finding.rule.id,
        rule_text=finding.rule.text,
        slot=finding.result.slot,
        severity=finding.rule.severity,
        path=f"findings/{finding.id}",
        accepted=why_accepted(finding.id, accepted),
        open=finding.is_open,
    )
