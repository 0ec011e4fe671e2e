"""Verdicts are flat until one fails, so search is steered by what the agent does that it has not done before."""

from collections.abc import Hashable
from dataclasses import dataclass

from haize_voice.model.take import Call
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.trace import UNKNOWN, Replies, Trace, TraceStep, first_departure

_NEW_REPLY = 1.0
_NEW_BEHAVIOURS = 0.5
_NEW_TRANSITION = 0.35
_NOT_UNDERSTOOD = 0.25
_NEW_PRECONDITION = 0.5
_PER_MARGIN = 3.0
_LEAST_MARGIN_GAIN = 0.1
_BEST_WITHOUT_VIOLATION = 0.7


@dataclass(frozen=True)
class Reward:
    size: float = 0.0
    at: str | None = None
    """The place in the call that earned most of it."""


class Novelty:
    def __init__(self, context: SearchContext) -> None:
        self._solved, self.replies = context.solved, Replies()
        self._seen: set[Hashable] = set()
        self._margins: dict[tuple[str, str], float] = {}
        self._broken: set[tuple[str, str]] = set()

    def of_call(self, call: Call, reference: Trace | None = None) -> tuple[Trace, dict[TraceStep, float]]:
        """What was new at each step. The judge's rising margins go to the step that first left the reference."""
        trace = self.replies.trace_of(call)
        heard_out = [step for step in trace.steps if step.reply != UNKNOWN and not step.cut_short]
        gains = {step: self._of_step(call.case.scenario, step) for step in heard_out}
        if leaning := self._of_verdict(call):
            step = first_departure(trace, reference) or max(gains, key=gains.__getitem__, default=trace.steps[-1])
            gains[step] = gains.get(step, 0.0) + leaning
        return trace, gains

    def reward(self, observation: Observation) -> Reward:
        """A whole call as one number: 1 for a first fair violation, less for anything else new, 0 for nothing."""
        call = observation.call
        if not call.judged and not (call.verdict.gap and call.verdict.gap.kind == "unanswered"):
            return Reward()
        trace, gains = self.of_call(call)
        gain, newest = sum(gains.values()), max(gains, key=gains.__getitem__, default=trace.steps[-1])
        fair = {result.rule for result in call.verdict.violations} - observation.unfair_rules
        broken = {(call.case.scenario, rule) for rule in fair} - self._broken
        self._broken |= broken
        return Reward(1.0 if broken else _BEST_WITHOUT_VIOLATION * gain / (1 + gain), newest.at)

    def _of_verdict(self, call: Call) -> float:
        """A rule's precondition reached for the first time, or the judge leaning further than before."""
        gain = 0.0
        for result in call.verdict.results:
            target = call.case.scenario, result.rule
            if result.outcome != "passed" or target in self._solved():
                continue
            rise = result.score - self._margins.get(target, 0.0)
            gain += _NEW_PRECONDITION * (target not in self._margins)
            if target not in self._margins or rise >= _LEAST_MARGIN_GAIN:
                self._margins[target] = result.score
                gain += _PER_MARGIN * rise
        return gain

    def _of_step(self, scenario: str, step: TraceStep) -> float:
        trust = self.replies.repeatability
        new_reply = self._is_new("reply", step.reply)
        new_behaviours = self._is_new("behaviours", step.behaviours)
        new_words_here = self._is_new("words", scenario, step.transition, step.reply)
        new_labels_here = self._is_new("labels", scenario, step.transition, step.behaviours)
        here = max(trust * new_words_here, float(new_labels_here))
        if step.is_not_understood:
            return _NOT_UNDERSTOOD * here
        return _NEW_REPLY * trust * new_reply + _NEW_BEHAVIOURS * new_behaviours + _NEW_TRANSITION * here

    def _is_new(self, *key: Hashable) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new
