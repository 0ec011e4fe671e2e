"""Counts what calls tested, in memory that does not grow with them, and says where that is too little."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.summary import RuleCoverage
from haize_voice.model.task import TASK
from haize_voice.model.verdict import Gap, RuleResult, Verdict

_MOST_REASONS = 50
_MOST_DERAILED_SHARE = 0.8
_ADVICE = {
    "failed": "Fix that, and run again; `haize-voice doctor` checks the line.",
    "unclear": "Only clear English can be judged.",
    "silent": "Check with `haize-voice doctor` that the agent hears the caller.",
    "undelivered": "If the agent is right to end the call there, give that turn a scenario of its own.",
    "unanswered": "Check that the agent works, and that the scenario's turns and facts fit it.",
    "unanswerable": "Add the answer to the scenario's `facts`, or to its `turns` if it has no goal.",
}


def counts_as_unjudged(verdict: Verdict, is_varied: bool) -> bool:
    gap = verdict.gap
    if not verdict.judged:
        return not (is_varied and gap is not None and gap.is_derailment)
    # Its timing was measured, but its words were not judged.
    return gap is not None and not gap.is_derailment and not verdict.violations


class _Reasons(Counter[str]):
    def note(self, reason: str) -> None:
        self[reason if reason in self or len(self) < _MOST_REASONS else "of other things"] += 1

    @property
    def commonest(self) -> str:
        return self.most_common(1)[0][0]


@dataclass
class _RuleCounts:
    outcomes: Counter[str] = field(default_factory=Counter)
    unreached: str = ""
    """The first reason for which a call did not test it."""
    unread: _Reasons = field(default_factory=_Reasons)
    """Why the judge could not decide calls that did."""
    unread_tool: str = ""
    did_not_apply: bool = False
    """On some call; for a task, on a clean one."""


class CoverageCounter:
    def __init__(self, unjudged_share: float) -> None:
        self.calls = 0
        self.unjudged, self.derailed = _Reasons(), _Reasons()
        self._unjudged_share = unjudged_share
        self._rules: dict[tuple[str, str], _RuleCounts] = defaultdict(_RuleCounts)

    def add(self, scenario: str, verdict: Verdict, is_varied: bool) -> None:
        """`is_varied`: we changed the call, so it is no fault of the agent's if it went another way."""
        self.calls += 1
        if counts_as_unjudged(verdict, is_varied):
            self.unjudged.note(verdict.why_unjudged)
        elif not verdict.judged:
            self.derailed.note(verdict.why_unjudged)
        for result in {result.rule: result for result in verdict.results}.values():
            if result.rule not in LIVENESS_RULES:
                self._add_result(self._rules[scenario, result.rule], result, verdict.gap)
            if result.outcome == "not_exercised" and not (is_varied and result.rule == TASK.id):
                self._rules[scenario, result.rule].did_not_apply = True

    @staticmethod
    def _add_result(counts: _RuleCounts, result: RuleResult, gap: Gap | None) -> None:
        counts.outcomes[result.outcome] += 1
        if result.outcome != "unjudged":
            return
        if any(evidence.turn_index is None for evidence in result.evidence):
            counts.unread_tool = result.reason
        elif result.gap:
            counts.unreached = counts.unreached or f"{result.reason.removesuffix('.')}. {_ADVICE[result.gap]}"
        elif gap is None or not counts.unread:
            counts.unread.note(result.reason)

    def rules_of(self, scenario: str) -> list[str]:
        return [rule for name, rule in self._rules if name == scenario]

    def row(self, scenario: str, rule: str, excuse_unreached: bool = False) -> RuleCoverage:
        counts = self._rules[scenario, rule]
        untested = self._why_untested(counts, excuse_unreached)
        return RuleCoverage(scenario=scenario, rule=rule, untested=untested, **counts.outcomes)

    def _why_untested(self, counts: _RuleCounts, excuse_unreached: bool) -> str:
        judged, unread = counts.outcomes["passed"] + counts.outcomes["violated"], counts.unread.total()
        if counts.unread_tool:
            return f"A tool call could not be judged. {counts.unread_tool}"
        if unread and not judged:
            return f"Never judged. {counts.unread.commonest}"
        if unread > self._unjudged_share * (judged + unread):
            return f"Unjudged on {unread} of {judged + unread} calls. {counts.unread.commonest}"
        if counts.unreached and not (judged or counts.did_not_apply or excuse_unreached):
            return f"Never tested, because {counts.unreached}"
        return ""

    def problems(self) -> Iterator[str]:
        """Those of the calls as a whole."""
        advice = "Read those calls in the report, and fix the agent or the scenario."
        for reasons, share, what in (
            (self.unjudged, self._unjudged_share, "could not be judged"),
            (self.derailed, max(_MOST_DERAILED_SHARE, self._unjudged_share), "never came to the rule"),
        ):
            if reasons.total() > share * self.calls:
                reason, count = reasons.most_common(1)[0]
                reason = reason.removesuffix(".")
                yield f"{reasons.total()} of {self.calls} calls {what}; {count} because {reason}. {advice}"
