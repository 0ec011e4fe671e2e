"""Judges a call that we placed, and refuses to pass one that did not really test the agent."""

from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.checks.catalogue import run_check
from haize_voice.judges.exchanges import read_exchanges
from haize_voice.judges.health.catalogue import with_health
from haize_voice.judges.health.spec import HealthCall
from haize_voice.judges.outcomes.call import TaskCall
from haize_voice.judges.outcomes.task import with_task
from haize_voice.judges.outcomes.unstated_goal import is_served_unasked
from haize_voice.judges.tested import with_earned_passes
from haize_voice.model.case import Case
from haize_voice.model.liveness import DROPS_CALL, GOES_SILENT
from haize_voice.model.policy import Policy
from haize_voice.model.take import Call
from haize_voice.model.task import TaskStandard
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Gap, RuleResult, Verdict
from haize_voice.session.shared_models import SharedModels

# Just under the caller's patience, so that only turns which it gave up on count.
_SILENCE_MARGIN_MS = 500


def verdict_for(
    shared: SharedModels,
    policy: Policy,
    transcript: Transcript,
    case: Case | None = None,
    standard: TaskStandard | None = None,
) -> Verdict:
    """`case` is absent for a call that we did not place, and `standard` for one with no task."""
    judge = shared.judge(policy)
    if transcript.turns:
        verdict = judge.judge(transcript)
    else:
        results = tuple(RuleResult(rule=rule.id, outcome="not_exercised") for rule in policy.enabled_rules)
        verdict = Verdict(judge=judge.name, results=results)
    verdict = verdict.model_copy(update={"results": verdict.results + _broken_liveness(policy, transcript)})
    reader = load_answer_reader(shared.settings.models.embedding)
    exchanges = read_exchanges(transcript, reader, case)
    is_served = standard is not None and is_served_unasked(TaskCall(transcript, standard))
    verdict = with_earned_passes(verdict, transcript, case, exchanges, shared.detector(policy), reader, is_served)
    if standard is not None:
        verdict = with_task(verdict, transcript, standard, policy, exchanges)
    return with_health(HealthCall(transcript, case, policy, verdict, reader), shared.settings.health, shared.answers)


def unjudged_verdict(judge: str, policy: Policy, reason: str) -> Verdict:
    results = (RuleResult(rule=rule.id, outcome="unjudged", reason=reason) for rule in policy.enabled_rules)
    return Verdict(judge=judge, results=tuple(results), gap=Gap(kind="failed", reason=reason))


def with_passes_checked(call: Call, policy: Policy, shared: SharedModels) -> Call:
    """For a stored call. The first release did not check that a pass was earned."""
    if call.verdict.answered is not None:
        return call
    transcript, reader = call.take.transcript, load_answer_reader(shared.settings.models.embedding)
    exchanges = read_exchanges(transcript, reader, call.case)
    verdict = with_earned_passes(call.verdict, transcript, call.case, exchanges, shared.detector(policy), reader)
    return call.model_copy(update={"verdict": verdict})


def _broken_liveness(policy: Policy, transcript: Transcript) -> tuple[RuleResult, ...]:
    conditions = transcript.conditions
    if conditions is None or conditions.clock == "recording":
        return ()
    goes_silent = GOES_SILENT.model_copy(update={"limit": max(0, conditions.patience_ms - _SILENCE_MARGIN_MS)})
    # A policy with its own rule of the kind, even one switched off, has decided the matter.
    own_checks = {rule.check for rule in policy.rules}
    results = (run_check(rule, transcript) for rule in (goes_silent, DROPS_CALL) if rule.check not in own_checks)
    return tuple(result for result in results if result.outcome == "violated")
