"""Decides which hits deserve triage, given the findings so far."""

from collections import Counter

from haize_voice.campaign.finding_store import FindingStore
from haize_voice.campaign.start import Campaign
from haize_voice.model.bug_id import why_accepted, words_hash
from haize_voice.model.finding import Finding, is_sure
from haize_voice.model.library import entailed_names
from haize_voice.triage.answered import as_answered
from haize_voice.triage.between_calls import leaks_only_constants
from haize_voice.triage.same_bug import is_accepted_elsewhere, may_repeat
from haize_voice.triage.second_bug import without_known_causes

_MOST_ATTEMPTS = 3


class HitFilter:
    def __init__(self, campaign: Campaign, findings: FindingStore) -> None:
        self._plan, self._lines, self._answers = campaign.plan, campaign.dialler.lines, campaign.shared.answers
        self._findings = findings
        self.attempts: Counter[str] = Counter()
        """For each target, how many of its hits have had triage."""
        self._second_attempts: Counter[str] = Counter()

    def wants(self, hit: Finding) -> bool:
        known, is_accepted = self._findings.on_target(hit), self._findings.is_accepted
        if self._hiding(hit) or leaks_only_constants(hit, self._lines.constants):
            return False
        if is_accepted_elsewhere(hit, self._plan):
            return False
        if known and as_answered(hit, self._answers).answer == "false_alarm":
            return False
        awaited = (one for one in known if one.is_open and (one.finished or one.is_reproduced))
        if hit.result.unproven and not all(map(is_accepted, awaited)):
            return False  # If that one is answered as a false alarm, this takes its place.
        tried_enough = self.attempts[hit.target] >= _MOST_ATTEMPTS
        if any(finding.is_reproduced and is_accepted(finding) for finding in known):
            # It is accepted, and must not hide another bug of the same rule.
            return why_accepted(hit.bug_id(words_hash(hit.result)), self._plan.accepted, not tried_enough) is None
        return not tried_enough or hit.is_exact or is_sure(hit.rule, hit.result)

    def _hiding(self, hit: Finding) -> list[Finding]:
        """The findings that stand for the hit. One that was accepted, or answered as a false alarm, hides nothing."""
        standing = (one for one in self._findings if one.is_reproduced and not self._findings.is_accepted(one))
        return [
            one
            for one in standing
            if (one.status == "confirmed" and one.target == hit.target)
            or (one.answer != "false_alarm" and may_repeat(hit, one))
        ]

    def claim_as_second_bug(self, hit: Finding) -> list[Finding]:
        """If the hit may have a cause of its own, count the attempt and return the findings to differ from."""
        hiding = self._hiding(hit)
        if not hiding or any(self._second_attempts[one.target] >= _MOST_ATTEMPTS for one in hiding):
            return []
        known = hiding + [one for one in self._findings.on_target(hit) if one.is_reproduced and one not in hiding]
        if as_answered(hit, self._answers).answer == "false_alarm" or not without_known_causes(hit, known):
            return []
        self._second_attempts.update({one.target for one in hiding})
        return known

    def is_settled(self, finding: Finding) -> bool:
        """After its triage, whether more hits on its target would be of no use, though it does not fail the run."""
        tried_enough = finding.status != "confirmed" and self.attempts[finding.target] >= _MOST_ATTEMPTS
        return tried_enough or (finding.status == "review" and _is_never_proven(finding))

    def is_on_record(self, hit: Finding) -> bool:
        return any(
            (one.is_open and (hit.result.unproven or not one.result.unproven))
            or (one.id, one.status) == (hit.id, "confirmed")
            for one in self._findings.on_target(hit)
        )

    def has_one_awaiting_redial(self, hit: Finding) -> bool:
        known = self._findings.on_target(hit)
        return any(one.is_open and not one.replay.trials and not self._findings.is_accepted(one) for one in known)


def _is_never_proven(finding: Finding) -> bool:
    """Then more searching could only find more for a person to look at."""
    named = {name for part in finding.rule.parts for name in (*part.never, *part.must, *part.tools)}
    return bool(named) and named <= entailed_names(finding.policy)
