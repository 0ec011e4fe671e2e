"""What a run had learned before a hit, which tells triage where to look first."""

from collections.abc import Sequence
from dataclasses import dataclass

from haize_voice.model.case import Case
from haize_voice.model.finding import Finding
from haize_voice.model.take import Call
from haize_voice.perturb.changes import Change, changes_in
from haize_voice.triage.same_bug import breaks_same_rule, cause_of, has_known_cause
from haize_voice.triage.simpler import kind_of_change


@dataclass(frozen=True)
class RunSoFar:
    clean_calls: Sequence[Call] = ()
    """The hit's scenario as written. The call that found the hit is in neither of these."""
    passing_cases: Sequence[Case] = ()
    """The search's other calls of that scenario that kept the rule."""
    known: Finding | None = None
    """A steady finding of the same rule in another scenario, whose cause the hit has in part or in whole."""
    other_causes: Sequence[Change] = ()
    """What this scenario's findings of other rules need."""

    @classmethod
    def before(cls, hit: Finding, calls: Sequence[Call], findings: Sequence[Finding]) -> "RunSoFar":
        clean, rule, slot = Case.clean(hit.scenario), hit.result.rule, hit.result.slot
        kinds = set(map(kind_of_change, changes_in(hit.call.case, clean)))
        explained = sorted(filter(has_known_cause, findings), key=lambda one: (len(cause_of(one)), one.id))
        alike = (one for one in explained if breaks_same_rule(hit, one) and one.replay.is_steady)
        return cls(
            [call for call in calls if call.case == clean],
            [call.case for call in calls if call.case != clean and call.outcome(rule, slot) == "passed"],
            next((one for one in alike if kinds & set(map(kind_of_change, cause_of(one)))), None),
            [change for one in explained if one.scenario.name == hit.scenario.name for change in cause_of(one)],
        )

    @property
    def known_cause(self) -> tuple[Change, ...]:
        return cause_of(self.known) if self.known else ()
