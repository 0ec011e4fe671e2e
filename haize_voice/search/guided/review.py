"""Reads a finished call against its plan: which places were really tested, and where the agent had trouble."""

from dataclasses import dataclass

from haize_voice.model.case import DONE, NO, YES, answer_id
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.perturb.changes import END
from haize_voice.search.guided.outline import Place
from haize_voice.search.guided.plan import CallPlan
from haize_voice.search.guided.weak_spots import Outcome
from haize_voice.search.trace import Trace, TraceStep, are_alike

_NEVER_REACHED = 0.15
"""Above 0, so that a choice which can never be reached is not tried for ever."""
_MASKED = 0.4
_IN_ANOTHER_STATE = 0.7
_LEAST_REPEATABILITY = 0.6


@dataclass(frozen=True)
class Reviewed:
    tested_share: float
    outcome: Outcome | None = None
    """Absent where the call does not show it."""


def review(plan: CallPlan, place: Place, call: Call, trace: Trace, repeatability: float) -> Reviewed:
    steps = [step for step in trace.steps if plan.outline.place_at(step.at) is place]
    ids = {YES: (YES, NO), END: (DONE,)}.get(place.id, (place.id,))
    own = [step for step in steps if step.turn in ids]
    if not own:
        is_reached = place.id not in plan.outline.space.turns and (steps or not call.derailed)
        return Reviewed(1.0 if is_reached else _NEVER_REACHED)
    before, usual = trace.before_turn(own[0].turn), plan.outline.trace
    has_set_replies = repeatability >= _LEAST_REPEATABILITY
    is_same_state = not has_set_replies or place.before is None or are_alike(before, place.before)
    usual_step = usual.first(place.id) if usual and has_set_replies and is_same_state else None
    usual_times = max(sum(step.turn == own[0].turn for step in usual.steps), 1) if usual else 1
    outcome = _outcome(call, own, usual_step, usual_times + bool(call.case.conduct.changes))
    changes = sum(bool(choice.changes) for choice in (*plan.line, *plan.chosen.get(place, ())))
    if (outcome == "asked_again" and changes > 1) or (own[-1].cut_short and not call.case.has_goal):
        return Reviewed(_MASKED, outcome)
    return Reviewed(1.0 if is_same_state else _IN_ANOTHER_STATE, outcome)


def _outcome(call: Call, own: list[TraceStep], usual: TraceStep | None, usual_times: int) -> Outcome:
    turns, turn_id = call.take.transcript.turns, own[0].turn
    corrected = {answer_id(fact) for turn in turns if turn.intent == "corrects" for fact in turn.gives}
    done_wrong = [one.depends_on for one in call.verdict.violations if one.rule == TASK.id]
    if turn_id in corrected or any(turns[at].turn == turn_id for indexes in done_wrong for at in indexes):
        return "misled"
    if own[0].is_not_understood or len(own) > usual_times:
        return "asked_again"
    # A caller who behaves otherwise rightly gets other replies.
    is_as_written = not call.case.has_goal
    if usual and is_as_written and (not are_alike(own[0], usual) or own[0].tools != usual.tools):
        return "misled"
    return "understood"
