"""Counts the verdicts on calls that were judged without dialling."""

from haize_voice.campaign.checks import RUN_GROUP, Check, rule_checks
from haize_voice.campaign.coverage import CoverageCounter
from haize_voice.llm.meter import total_usage
from haize_voice.model.errors import InputError
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Usage, Verdict

_TO_REVIEW = "Unproven hits wait for review. Give the same files and policy to `haize-voice review`."
_UNHEALTHY = (
    "Health hits cannot be redialled here, so they wait for review. Give the same files and policy to "
    "`haize-voice review`, or add --no-health."
)


class JudgedCalls:
    def __init__(self, unjudged_share: float) -> None:
        self.calls = self.violating = self.inferred = 0
        self.unproven = self.accepted = 0
        """Calls whose worst violation is such, and which are not among the violating."""
        self.unhealthy = 0
        """Calls with a health hit that nobody has accepted."""
        self._confirmed_unhealthy = 0
        self.untested = 0
        """Calls on which no rule was passed or broken."""
        self.bad_inputs: list[InputError] = []
        """The files and calls that could not be read."""
        self.usage = Usage()
        self._coverage = CoverageCounter(unjudged_share)

    def add(self, transcript: Transcript, verdict: Verdict) -> None:
        self.calls += 1
        self.usage = total_usage([self.usage, verdict.usage])
        standing = [result for result in verdict.violations if result.answer != "accepted"]
        is_proven = any(not result.unproven for result in standing)
        self.violating += is_proven
        self.unproven += bool(standing) and not is_proven
        self.accepted += bool(verdict.violations) and not standing
        self.unhealthy += any(hit.answer != "accepted" for hit in verdict.health_hits)
        self._confirmed_unhealthy += any(hit.answer == "true" for hit in verdict.health_hits)
        self.untested += not any(result.outcome in ("passed", "violated") for result in verdict.results)
        self.inferred += verdict.acts == "inferred"
        was_placed = transcript.conditions is not None and transcript.conditions.clock != "recording"
        self._coverage.add(RUN_GROUP, verdict, is_varied=was_placed)

    def checks(self) -> list[Check]:
        """Nothing is redialled, so any proven violation is a failure. Only the checks of rules have names."""
        problems = list(self._coverage.problems())
        problems += map(str, self.bad_inputs)
        if self.untested == self.calls and not problems:
            problems.append("No call exercised any rule. Check the policy, and the facts that its rules apply to.")
        if self.usage.refused_calls:
            problems.append("A spending cap was reached before every rule was judged; see `llm` in the settings.")
        rows = [self._coverage.row(RUN_GROUP, rule) for rule in self._coverage.rules_of(RUN_GROUP)]
        return [
            Check(RUN_GROUP, "", "failure" if self.violating or self._confirmed_unhealthy else "passed"),
            Check(RUN_GROUP, "", "error" if self.unproven else "passed", _TO_REVIEW),
            Check(RUN_GROUP, "", "error" if self.unhealthy else "passed", _UNHEALTHY),
            *(Check(RUN_GROUP, "", "error", problem) for problem in problems),
            *rule_checks(rows, ()),
        ]
