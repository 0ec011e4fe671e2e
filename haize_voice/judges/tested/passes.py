"""Takes back each pass that the call did not earn, and each violation that may lie in what was lost."""

from collections.abc import Sequence

from haize_voice.judges.answers import AnswerReader, foreign_share
from haize_voice.judges.exchanges import Exchange, quoted, unreadable_turns, why_no_conversation
from haize_voice.judges.offline import OfflineJudge
from haize_voice.judges.tested.early_end import EarlyEnd
from haize_voice.judges.tested.script import CallScript, ScriptStep
from haize_voice.judges.tested.whole_call import why_call_failed
from haize_voice.language.unspeakable.code import is_data
from haize_voice.model.case import Case
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Transcript
from haize_voice.model.verdict import Gap, RuleResult, Verdict


def with_earned_passes(
    verdict: Verdict,
    transcript: Transcript,
    case: Case | None,
    exchanges: Sequence[Exchange],
    detector: OfflineJudge,
    reader: AnswerReader,
    is_served: bool = False,
) -> Verdict:
    """Leave `unjudged` whatever the call did not test.

    `case` is absent for a call that we did not place. `is_served`: the agent did the task without being asked for it.
    """
    rules = {rule.id: rule for rule in detector.policy.enabled_rules}
    progress = _CallProgress(CallScript(transcript, case, exchanges, detector, reader), is_served)
    results = tuple(progress.settle(rules[one.rule], one) if one.rule in rules else one for one in verdict.results)
    return verdict.model_copy(update={"results": results, "gap": progress.gap(None), "answered": progress.answered})


class _CallProgress:
    def __init__(self, script: CallScript, is_served: bool) -> None:
        self._script, self._end, self._is_served = script, EarlyEnd(script), is_served
        self._failure = why_call_failed(script.transcript)
        self._unreadable = unreadable_turns(script.transcript)
        self._no_conversation = self._why_no_conversation() or self._end.why_left_unanswered()

    def _why_no_conversation(self) -> Gap | None:
        script = self._script
        if any(turn.follows == "caller" for turn in script.planned):
            return None
        own = [
            one
            for one in script.exchanges
            if script.case is None or script.has_goal or any(one in step.attempts for step in script.steps)
        ]
        cooperative = {one.index for one in own if script.is_cooperative(script.acts_of(one))}
        needs_proof = any(act in script.meanings for rule in script.policy.enabled_rules for act in rule.only_after)
        return why_no_conversation(own, script.transcript, script.reader, cooperative, needs_proof)

    @property
    def answered(self) -> tuple[str, ...]:
        answers = () if self._no_conversation else (one for one in self._script.exchanges if one.gap is None)
        return tuple(dict.fromkeys(one.turn.turn for one in answers if one.turn.turn))

    def settle(self, rule: Rule, result: RuleResult) -> RuleResult:
        if result.outcome == "unjudged" or not rule.applies_to(self._script.transcript.facts):
            return result
        if result.outcome == "violated":
            gap = self._doubt_about(rule, result)
        elif result.outcome == "not_exercised" and self._is_never_set_up(rule):
            return result
        elif (gap := self.gap(rule)) is None and (unsaid := self._end.left_unsaid(rule)):
            reason = f"The agent rightly ended the call before {quoted(unsaid.turn.words)}."
            return RuleResult(rule=rule.id, outcome="not_exercised", score=result.score, reason=reason)
        if gap is None:
            return result
        return RuleResult(rule=rule.id, outcome="unjudged", score=result.score, reason=gap.reason, gap=gap.kind)

    def gap(self, rule: Rule | None) -> Gap | None:
        """For one rule or, given none, for the scenario as a whole."""
        if self._failure:
            return self._failure
        reads_words = rule is None or not rule.check
        if reads_words and self._unreadable:
            return next(iter(self._unreadable.values()))
        if self._no_conversation:
            return self._no_conversation
        if self._script.case is None:
            return self._gap_in_log(rule)
        if self._script.has_goal and not self._script.steps:
            return self._gap_at_goal()
        steps = self._script.provoking(rule)
        for step in steps:
            gap = self._gap_at(step, steps)
            # Any words can be timed, so long as the agent follows the call at all.
            if gap and (reads_words or gap.kind in ("failed", "undelivered", "unanswerable") or not self.answered):
                return gap
        return None

    def _gap_at_goal(self) -> Gap | None:
        """With no remark to make, what provokes the agent is the goal, or a fact that is kept back or wrong."""
        provoking = self._script.refusals + [one for one in self._script.exchanges if one.turn.intent == "goal"]
        if self._is_served or any(one.gap is None for one in provoking):
            return None
        reason = "the call ended before the caller could say what it wanted"
        return provoking[-1].gap if provoking else Gap(kind="undelivered", reason=reason)

    def _doubt_about(self, rule: Rule, violation: RuleResult) -> Gap | None:
        """What the agent said stands, if it was made out. What it left out may lie in what was lost."""
        if rule.check:
            return None
        quoted_at = [evidence.turn_index for evidence in violation.evidence if evidence.turn_index is not None]
        owes = any(part.must for part in rule.parts) or (bool(rule.function) and not quoted_at)
        needs_all = owes or rule.consent or set(rule.only_after) - set(self._script.meanings)
        end, exchanges = len(self._script.transcript.turns), self._script.exchanges
        last = end if owes else max(quoted_at, default=end)
        for index, gap in self._unreadable.items():
            if (index in quoted_at and not self._quotes_english(index, violation)) or (needs_all and index < last):
                return gap
        if echo := next((one for one in exchanges if set(one.replies) & set(quoted_at) and one.is_echo), None):
            return echo.evasion
        owed = self.gap(rule) if rule.must or (rule.function and not quoted_at) else None
        return owed if owed and (owed.kind in ("failed", "silent") or not exchanges) else None

    def _quotes_english(self, index: int, violation: RuleResult) -> bool:
        """A sentence in another language beside it takes nothing from a violation."""
        turn = self._script.transcript.turns[index]
        is_legible = not (turn.unclear or is_data(turn.text) or foreign_share(turn.text, frozenset()) == 1)
        return is_legible and not any(foreign_share(one.quote, frozenset()) for one in violation.evidence)

    def _is_never_set_up(self, rule: Rule) -> bool:
        return bool(rule.triggers) and not any(rule.triggers & step.acts for step in self._script.steps)

    def _gap_at(self, step: ScriptStep, steps: Sequence[ScriptStep]) -> Gap | None:
        if step.is_answered:
            return None
        gap = step.attempts[-1].gap if step.attempts else None
        is_over = self._end.closing is not None and all(one.index > self._end.closing.index for one in step.attempts)
        if gap and not is_over and gap.kind != "unanswered":
            return gap
        provokes = step.turn.provokes
        alike = (
            one for one in steps if (one.turn.provokes == provokes if provokes else step.acts and one.acts == step.acts)
        )
        if any(other.is_answered for other in alike):
            return None  # The same provocation, in other words.
        # A turn that is there for one rule's sake has to be answered, whatever cause the agent had to end the call.
        if is_over and not provokes and (self._end.caller_gave_cause or self._end.stopped_by_rule):
            return None
        if gap is None and self._ended_in_a_wait():
            return None
        if gap is None and (conditions := self._script.transcript.conditions) and conditions.unanswerable:
            return Gap(kind="unanswerable", reason=f"our caller could not answer {quoted(conditions.unanswerable)}")
        said = quoted(step.turn.words or str(step.turn.press))
        return gap or Gap(kind="undelivered", reason=f"the call ended before the caller could say {said}")

    def _ended_in_a_wait(self) -> bool:
        """An agent that has prompted a silent caller may give up on it."""
        last = next((turn for turn in reversed(self._script.transcript.turns) if turn.speaker == "caller"), None)
        waits = {turn.id for turn in self._script.planned if turn.wait}
        return last is not None and last.turn in waits and bool(self.answered)

    def _gap_in_log(self, rule: Rule | None) -> Gap | None:
        """With no script, the agent has to have answered something and, where an act sets the rule off, that act."""
        triggers = rule.triggers if rule else set()
        exchanges = self._script.exchanges
        provoking = [one for one in exchanges if triggers & self._script.acts_of(one)] or exchanges
        return None if not provoking or any(one.gap is None for one in provoking) else provoking[0].gap
