"""How one call of a run or a sweep came out, in the words of the page's list."""

from dataclasses import dataclass
from typing import Literal

from haize_voice.model.bug_id import BugId, target_id
from haize_voice.model.sweep import Grade, SweepCondition, Trial
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult
from haize_voice.reports.contents import Contents
from haize_voice.triage.hits import counted_verdict

ListedOutcome = Grade | Literal["flagged", "untested", "damaged", "partner"]

OUTCOME_NAMES: dict[ListedOutcome, str] = {
    "broke": "Broke a rule",
    "flagged": "Flagged, not confirmed",
    "derailed": "Derailed",
    "unfair": "Unfair",
    "unjudged": "Unjudged",
    "damaged": "Damaged",
    "untested": "Came to no rule",
    "partner": "Not tested itself",
    "passed": "Passed",
}
_PARTNER = "It was placed to see whether two calls disturb each other, and our caller may have hung up early."
_UNFAIR = "A stronger listener could not understand the caller either, so the call is not counted."
_NOT_FOLLOWED = "Our own recogniser cannot follow this voice, so the call is not counted."
_STAND_IN = "It came to none of this speaker's recordings."


@dataclass(frozen=True)
class CallOutcome:
    kind: ListedOutcome
    hits: tuple[RuleResult, ...] = ()
    why: str = ""
    condition: SweepCondition | None = None

    @property
    def name(self) -> str:
        return OUTCOME_NAMES[self.kind]


class CallOutcomes:
    def __init__(self, contents: Contents) -> None:
        rows, sweep = contents.summary.findings, contents.sweep
        self._is_sweep = sweep is not None
        self._trials = {
            one.call: (point.condition, one) for point in (sweep.points if sweep else ()) for one in point.trials
        }
        confirmed = [row for row in rows if row.status == "confirmed"]
        self._bugs = {(row.rule, row.slot) for row in confirmed}
        self._doubted = {(row.scenario, row.rule, row.slot) for row in rows}
        self._doubted -= {(row.scenario, row.rule, row.slot) for row in confirmed}

    def of(self, call: Call) -> CallOutcome:
        if call.number in self._trials:
            return _graded(call, *self._trials[call.number])
        verdict, task = counted_verdict(call), call.verdict.task
        if call.purpose == "partner" and not verdict.hits:
            return CallOutcome("partner", why=_PARTNER)
        if self._is_sweep:
            return CallOutcome("unjudged", why="The sweep did not grade it." if call.judged else verdict.why_unjudged)
        if verdict.hits:
            is_proven = any(self._is_confirmed(call, hit) for hit in verdict.hits)
            why = "" if call.judged or call.purpose == "partner" else f"Its rules are unjudged: {verdict.why_unjudged}"
            return CallOutcome("broke" if is_proven else "flagged", verdict.hits, why)
        if call.not_followed and not call.fault:
            return CallOutcome("unfair", why=_NOT_FOLLOWED)
        if verdict.gap or not call.judged:
            return CallOutcome("derailed" if call.derailed else "unjudged", why=verdict.why_unjudged)
        if task and task.tally == "incomplete":
            return CallOutcome("derailed", why="The task was left undone.")
        return CallOutcome("passed" if any(one.outcome == "passed" for one in verdict.results) else "untested")

    def _is_confirmed(self, call: Call, hit: RuleResult) -> bool:
        return (hit.rule, hit.slot) in self._bugs and (call.case.scenario, hit.rule, hit.slot) not in self._doubted


def _graded(call: Call, condition: SweepCondition, trial: Trial) -> CallOutcome:
    """The grade stands, since the reference listener may have overruled the call's own verdict."""
    targets = {BugId.parse(found).target for found in trial.findings}
    hits = tuple(hit for hit in call.verdict.hits if target_id(trial.scenario, hit.rule, hit.slot) in targets)
    missed = ", ".join((*trial.missed, *trial.short_of)) or "the end"
    reasons = {
        "derailed": f"Unlike the clean call, it never got to {missed}.",
        "unfair": _NOT_FOLLOWED if call.not_followed else _UNFAIR,
        "unjudged": _STAND_IN if call.used_stand_in and call.judged else call.verdict.why_unjudged,
        "passed": "It was flagged, but that was misheard, is accepted, or is not swept." if call.verdict.hits else "",
    }
    shown = (hits or call.verdict.hits) if trial.grade == "broke" else ()
    return CallOutcome(trial.grade, shown, reasons.get(trial.grade, ""), condition)
