"""Counts what the health checks made of a run's calls."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from haize_voice.model.name_lists import some_of
from haize_voice.model.summary import FindingSummary, HealthCoverage
from haize_voice.model.verdict import Verdict

_ADVICE = "Remove the cause (for lag, lower --concurrency), or switch that off under `health` in the settings."


class HealthCounter:
    def __init__(self, checks: Iterable[str], not_covered: Mapping[str, str]) -> None:
        self._not_covered = not_covered
        self._outcomes = {name: Counter[str]() for name in checks}
        self._reasons: dict[str, str] = {}
        self._doubts: dict[str, str] = {}
        """Why a check could not decide a call that had given it an occasion."""
        self._flagged_in: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, scenario: str, verdict: Verdict) -> None:
        for hit in verdict.health_hits:
            self._flagged_in[hit.rule, hit.slot].add(scenario)
        outcomes = dict.fromkeys(verdict.health_passed, "passed") | {one.rule: one.outcome for one in verdict.health}
        for name in outcomes.keys() & self._outcomes.keys():
            self._outcomes[name][outcomes[name]] += 1
        for result in (one for one in verdict.health if one.outcome == "unjudged"):
            self._reasons.setdefault(result.rule, result.reason)
            if result.gap is None:
                self._doubts.setdefault(result.rule, result.reason)

    @property
    def rows(self) -> tuple[HealthCoverage, ...]:
        return tuple(
            HealthCoverage(
                rule=name,
                why_unjudged=self._reasons.get(name, ""),
                why_not_covered="" if outcomes else self._not_covered.get(name, ""),
                **outcomes,
            )
            for name, outcomes in self._outcomes.items()
        )

    def with_other_scenarios(self, findings: Sequence[FindingSummary]) -> Iterator[FindingSummary]:
        """One finding stands for its check's hits in every scenario that has none of its own."""
        for finding in findings:
            key, stands = (finding.rule, finding.slot), finding.open or finding.status == "confirmed"
            others = self._flagged_in[key] - {one.scenario for one in findings if (one.rule, one.slot) == key}
            yield finding.model_copy(update={"also_in": tuple(sorted(others))}) if stands else finding

    def problems(self) -> Iterator[str]:
        """A check that applied and was never judged fails the run, as a rule does."""
        by_reason = defaultdict(list)
        for row in self._never_judged():
            if row.rule in self._doubts:
                by_reason[self._doubts[row.rule]].append(row.rule)
        for reason, names in by_reason.items():
            yield f"{some_of(names)}: Never judged. {reason} {_ADVICE}"

    def warnings(self) -> Iterator[str]:
        """Calls that derailed or broke down gave a check no occasion, and already count against their own rules."""
        if never := [row for row in self._never_judged() if row.rule not in self._doubts]:
            yield f"{some_of(row.rule for row in never)} could judge no call. {never[0].why_unjudged}"

    def _never_judged(self) -> list[HealthCoverage]:
        return [row for row in self.rows if row.unjudged and not (row.passed or row.violated)]
