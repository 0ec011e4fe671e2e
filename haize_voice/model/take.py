"""A take: what happened on one call."""

from dataclasses import dataclass
from typing import Literal

from haize_voice.model.audio import Audio
from haize_voice.model.base import Value
from haize_voice.model.case import Case, PlannedTurn
from haize_voice.model.cue import Anchor, LineTiming, Stall
from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.liveness import LIVENESS_RULES
from haize_voice.model.task import TASK, TaskStandard, TaskStatus
from haize_voice.model.transcript import Fault, Transcript
from haize_voice.model.verdict import Outcome, Verdict


class Delivery(Value):
    """One clip that went down the line. Replay sends the same clip at the same anchor."""

    turn: PlannedTurn | None = None
    aside: str | None = None
    """The name of a sound that did not take the floor. A delivery has this or a turn."""
    anchor: Anchor = Anchor()
    stall: Stall | None = None
    start_ms: int = 0
    speech_ms: int = 0
    lost_frames: tuple[int, ...] = ()
    """Of its clip. On a line with packets, these are not sent."""
    turn_index: int | None = None
    """Its place in the transcript."""


class Take(Value):
    transcript: Transcript
    deliveries: tuple[Delivery, ...] = ()
    line: LineTiming = LineTiming()
    diverged: str | None = None
    """On a replay, which anchor never came."""
    warnings: tuple[str, ...] = ()
    """What the run is to warn of, such as a message that the protocol skipped."""


@dataclass(frozen=True)
class Recording:
    """A take's audio. The two channels have the same length; `clips` follow the take's deliveries."""

    caller: Audio
    agent: Audio
    clips: tuple[Audio, ...] = ()
    bed: Audio | None = None
    """The line's noise between turns, as a loop."""


_TASK_OUTCOMES: dict[TaskStatus, Outcome] = {
    "succeeded": "passed",
    "wrong": "passed",
    "incomplete": "not_exercised",
    "unjudged": "unjudged",
}
"""For one way of getting a task wrong, which the call did not show."""

Purpose = Literal["search", "replay", "fresh", "control", "shrink", "sweep", "partner"]
"""A partner is placed only for the checks between calls, and says nothing of its scenario."""


class Call(Value):
    """One finished call, as a run folder stores it."""

    format: Literal[1] = 1
    number: int = 0
    purpose: Purpose = "search"
    key: str = ""
    """Names a triage or sweep call, so that a resumed run does not place it again."""
    case: Case
    take: Take
    verdict: Verdict
    seconds: float = 0
    interrupted: bool = False
    """The run stopped before it could be judged."""
    not_followed: tuple[str, ...] = ()
    """The ids of the turns that our own recogniser loses in this call's voice. Such a call is never a pass."""
    used_stand_in: bool = False
    """Its voice is a recorded speaker's, and it came to none of their recordings."""

    @property
    def judged(self) -> bool:
        return self.verdict.judged

    @property
    def derailed(self) -> bool:
        """The line worked, but the call did not come to all that its scenario set out to test."""
        return self.verdict.gap is not None and self.verdict.gap.is_derailment

    @property
    def fault(self) -> Fault | None:
        conditions = self.take.transcript.conditions
        return conditions.fault if conditions else None

    @property
    def task_standard(self) -> TaskStandard | None:
        return self.verdict.task.standard if self.verdict.task else None

    def outcome(self, rule: str, slot: str = "") -> Outcome:
        """The outcome for one way of breaking a rule."""
        if rule == TASK.id and (task := self.verdict.task):
            if any((one.rule, one.slot) == (rule, slot) for one in self.verdict.violations):
                return "violated"
            return _TASK_OUTCOMES[task.status]
        if rule in HEALTH_RULES and all(one.rule != rule for one in self.verdict.results):
            return self._health_outcome(rule, slot)
        result, is_whole = self.verdict.result(rule), self.verdict.gap is None
        if result is None:
            return "passed" if rule in LIVENESS_RULES and is_whole and self.judged else "unjudged"
        if result.outcome != "violated" or result.slot == slot:
            return result.outcome
        # One result quotes every tool that was called twice.
        if any(evidence.quote.startswith(f"{slot}(") for evidence in result.evidence):
            return "violated"
        return "passed" if is_whole else "unjudged"

    def _health_outcome(self, rule: str, slot: str) -> Outcome:
        outcomes = {result.slot: result.outcome for result in self.verdict.health if result.rule == rule}
        if "unjudged" in outcomes.values():
            return "unjudged"
        return outcomes.get(slot) or ("passed" if outcomes or rule in self.verdict.health_passed else "not_exercised")
