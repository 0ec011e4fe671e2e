"""The calls worth building on: each scenario's clean call, and every call in which the agent did something new."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from haize_voice.model.take import Call
from haize_voice.search.changes import Change
from haize_voice.search.course import UNKNOWN, Course, Replies, Step

_NEW_REPLY = 1.0
_NEW_BEHAVIOURS = 0.5
_NEW_TRANSITION = 0.35
_NOT_UNDERSTOOD = 0.25
_NEW_PRECONDITION = 0.5
_PER_MARGIN = 3.0
_LEAST_MARGIN_GAIN = 0.1


@dataclass(eq=False)
class Lead:
    """Changes that took the agent somewhere new, at the place `at`. A scenario's root has none."""

    scenario: str
    course: Course | None = None
    """Absent until the scenario's clean call is in."""
    cause: tuple[Change, ...] = ()
    context: tuple[Change, ...] = ()
    """Earlier changes that seemed to do nothing. They are dropped, unless the cause fails without them."""
    step: Step | None = None
    seed: int = 0
    interest: float = 1.0
    needs_context: bool = False
    follow_ups: int = 0

    @property
    def changes(self) -> tuple[Change, ...]:
        return (*self.context, *self.cause) if self.needs_context else self.cause


@dataclass
class Novelty:
    """Remembers what the agent has done, and scores what it has not done before."""

    replies: Replies = field(default_factory=Replies)
    _seen: set[Hashable] = field(default_factory=set)
    _margins: dict[tuple[str, str], float] = field(default_factory=dict)

    def of_steps(self, scenario: str, course: Course) -> Iterator[tuple[Step, float]]:
        for step in course.steps:
            if step.reply != UNKNOWN and not step.cut_short:
                yield step, self._of_step(scenario, step)

    def of_verdict(self, call: Call, open_rules: set[str]) -> float:
        """A rule's precondition reached for the first time, or the judge leaning further than before."""
        gain = 0.0
        for result in call.verdict.results:
            target = call.case.scenario, result.rule
            if result.outcome != "passed" or result.rule not in open_rules:
                continue
            rise = result.score - self._margins.get(target, 0.0)
            gain += _NEW_PRECONDITION * (target not in self._margins)
            if target not in self._margins or rise >= _LEAST_MARGIN_GAIN:
                self._margins[target] = result.score
                gain += _PER_MARGIN * rise
        return gain

    def _of_step(self, scenario: str, step: Step) -> float:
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
