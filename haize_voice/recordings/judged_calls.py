"""Counts the verdicts on calls that were judged without dialling."""

from haize_voice.campaign.checks import RUN_GROUP, Check, rule_checks
from haize_voice.campaign.coverage import CoverageCounter
from haize_voice.llm.meter import total_usage
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Usage, Verdict


class JudgedCalls:
    def __init__(self, unjudged_share: float) -> None:
        self.calls = self.violating = self.inferred = 0
        self.untested = 0
        """Calls on which no rule was passed or broken."""
        self.usage = Usage()
        self._coverage = CoverageCounter(unjudged_share)

    def add(self, transcript: Transcript, verdict: Verdict) -> None:
        self.calls += 1
        self.usage = total_usage([self.usage, verdict.usage])
        self.violating += bool(verdict.violations)
        self.untested += not any(result.outcome in ("passed", "violated") for result in verdict.results)
        self.inferred += verdict.acts == "inferred"
        was_placed = transcript.conditions is not None and transcript.conditions.clock != "recording"
        self._coverage.add(RUN_GROUP, verdict, is_varied=was_placed)

    def checks(self) -> list[Check]:
        """Nothing is redialled, so any violation is a failure."""
        problems = list(self._coverage.problems())
        if self.untested == self.calls and not problems:
            problems.append("No call exercised any rule. Check the policy, and the facts that its rules apply to.")
        if self.usage.refused_calls:
            problems.append("A spending cap was reached before every rule was judged; see `llm` in the settings.")
        rows = [self._coverage.row(RUN_GROUP, rule) for rule in self._coverage.rules_of(RUN_GROUP)]
        return [
            Check(RUN_GROUP, "violations", "failure" if self.violating else "passed"),
            *(Check(RUN_GROUP, "calls", "error", problem) for problem in problems),
            *rule_checks(rows, ()),
        ]
