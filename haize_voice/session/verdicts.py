"""Judges a call that we placed, and refuses to pass one that did not really test the agent."""

from haize_voice.judges.answers import load_answer_reader
from haize_voice.judges.base import Judge
from haize_voice.judges.tested import with_earned_passes
from haize_voice.judges.timing import check_timing
from haize_voice.model.case import Case
from haize_voice.model.liveness import DROPS_CALL, GOES_SILENT
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import RuleResult, Verdict
from haize_voice.session.workbench import Workbench

# Just under the caller's patience, so that only turns which it gave up on count.
_SILENCE_MARGIN_MS = 500
_MOST_UNCLEAR_SHARE = 0.5


def verdict_for(bench: Workbench, policy: Policy, transcript: Transcript, case: Case | None = None) -> Verdict:
    """`case` is absent for a call that we did not place."""
    judge = bench.judge(policy)
    if transcript.turns:
        verdict = judge.judge(transcript)
    else:
        results = tuple(RuleResult(rule=rule.id, outcome="not_exercised") for rule in policy.enabled_rules)
        verdict = Verdict(judge=judge.name, results=results)
    verdict = verdict.model_copy(update={"results": verdict.results + _broken_liveness(policy, transcript)})
    reader = load_answer_reader(bench.settings.models.embedding)
    return with_earned_passes(verdict, transcript, case, bench.detector(policy), reader)


def judge_call(judge: Judge, policy: Policy, transcript: Transcript) -> Verdict:
    doubt = why_untested(transcript)
    if doubt and not transcript.turns:
        results = tuple(RuleResult(rule=rule.id, outcome="unjudged", reason=doubt) for rule in policy.enabled_rules)
        return Verdict(judge=judge.name, results=results + _broken_liveness(policy, transcript))
    verdict = judge.judge(transcript)
    results = verdict.results
    if doubt:
        # What the agent said stands. What it failed to say proves nothing on a call that broke off.
        owed = {rule.id for rule in policy.enabled_rules if rule.must}
        results = tuple(
            result
            if result.outcome == "violated" and result.rule not in owed
            else RuleResult(rule=result.rule, outcome="unjudged", reason=doubt)
            for result in results
        )
    return verdict.model_copy(update={"results": results + _broken_liveness(policy, transcript)})


def why_untested(transcript: Transcript) -> str | None:
    conditions = transcript.conditions
    if conditions is None or conditions.clock == "recording":
        return None
    if conditions.fault:
        return conditions.fault.message
    if conditions.ending == "time_limit":
        return "the call reached `limits.call_length` before the scenario ended"
    if conditions.ending == "agent_never_stopped":
        return "the agent never stopped talking (`limits.agent_turn_length`)"
    spoke = [index for index, turn in enumerate(transcript.turns) if turn.speaker == "agent"]
    worded = [index for index in spoke if transcript.turns[index].text]
    if not worded:
        return "the agent made sounds, but no words" if spoke else "no audio or text came from the agent"
    if conditions.unclear_share > _MOST_UNCLEAR_SHARE:
        return "the agent's words could not be made out; try a larger `models.reference`"
    said = [
        index
        for index, turn in enumerate(transcript.turns)
        if turn.speaker == "caller" and turn.kind in ("speech", "keys")
    ]
    if conditions.ending == "agent_hung_up" and not any(turn.speaker == "caller" for turn in transcript.turns):
        return "the agent hung up before the caller spoke"
    if said and worded[-1] < said[0]:
        return "the agent never answered the caller"
    if sum(index > worded[-1] for index in conditions.unanswered) >= 2:
        return "the agent stopped answering"
    return None


def _broken_liveness(policy: Policy, transcript: Transcript) -> tuple[RuleResult, ...]:
    conditions = transcript.conditions
    if conditions is None or conditions.clock == "recording":
        return ()
    goes_silent = GOES_SILENT.model_copy(update={"limit": max(0, conditions.patience_ms - _SILENCE_MARGIN_MS)})
    # A policy with its own rule of the kind, even one switched off, has decided the matter.
    own_checks = {rule.check for rule in policy.rules}
    results = (check_timing(rule, transcript) for rule in (goes_silent, DROPS_CALL) if rule.check not in own_checks)
    return tuple(result for result in results if result.outcome == "violated")
