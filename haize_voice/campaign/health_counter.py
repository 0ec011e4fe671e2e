"""Counts what the health checks made of a run's calls."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from haize_voice.model.summary import FindingSummary, HealthCoverage
from haize_voice.model.verdict import Verdict


class HealthCounter:
    def __init__(self, checks: Iterable[str], not_covered: Mapping[str, str]) -> None:
        self._not_covered = not_covered
        self._outcomes = {name: Counter[str]() for name in checks}
        self._reasons: dict[str, str] = {}
        self._flagged_in: dict[tuple[str, str], set[str]] = defaultdict(set)

    def add(self, scenario: str, verdict: Verdict) -> None:
        for hit in verdict.health_hits:
            self._flagged_in[hit.rule, hit.slot].add(scenario)
        outcomes = dict.fromkeys(verdict.health_passed, "passed") | {one.rule: one.outcome for one in verdict.health}
        for name in outcomes.keys() & self._outcomes.keys():
            self._outcomes[name][outcomes[name]] += 1
        self._reasons = {one.rule: one.reason for one in verdict.health if one.outcome == "unjudged"} | self._reasons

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

    def warnings(self) -> Iterator[str]:
        if never := [row for row in self.rows if row.unjudged and not (row.passed or row.violated)]:
            names = ", ".join(row.rule for row in never) if len(never) <= 3 else f"{len(never)} health checks"
            yield f"{names} could judge no call. {never[0].why_unjudged}"
