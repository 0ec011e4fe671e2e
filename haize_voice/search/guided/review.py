"""Reads a finished call against its plan: which places were really tested, and where the agent had trouble."""

from dataclasses import dataclass, replace

from haize_voice.model.case import DONE, NO, YES, answer_id, is_added
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.perturb.changes import END
from haize_voice.search.guided.outline import Place
from haize_voice.search.guided.plan import CallPlan
from haize_voice.search.guided.weak_spots import Outcome
from haize_voice.search.trace import Trace, TraceStep, are_alike

_NEVER_REACHED = 0.1
"""Above 0, so that a choice which can never be reached is not tried for ever."""
_OUT_OF_STEP = 0.25
_MASKED = 0.4
_LEAST_REPEATABILITY = 0.6


@dataclass(frozen=True)
class Reviewed:
    tested_share: float
    outcome: Outcome | None = None
    """Absent where the call does not show it."""
    addition_outcome: Outcome | None = None
    cost_later_turns: bool | None = None
    """After trouble, whether the turns that follow went untested. Absent where none follow."""


def review(plan: CallPlan, call: Call, trace: Trace, repeatability: float) -> dict[Place, Reviewed]:
    reviews: dict[Place, Reviewed] = {}
    is_in_step = True
    for place in plan.outline.places.values():
        reviews[place] = _review(plan, place, call, trace, repeatability >= _LEAST_REPEATABILITY, is_in_step)
        # A script goes on whatever the agent has made of it, where a caller with a goal puts things right.
        is_in_step &= call.case.has_goal or reviews[place].outcome != "misled"
    places, turns = list(reviews), plan.outline.space.turns
    for at, place in enumerate(places):
        later = [reviews[one].tested_share for one in places[at + 1 :] if one.id in turns]
        own = reviews[place]
        later += [own.tested_share] * (own.addition_outcome == "asked_again" and place.id in turns)
        if later and not call.verdict.violations and {own.outcome, own.addition_outcome} - {None, "understood"}:
            reviews[place] = replace(own, cost_later_turns=call.derailed or min(later) <= _OUT_OF_STEP)
    return reviews


def _review(
    plan: CallPlan, place: Place, call: Call, trace: Trace, has_set_replies: bool, is_in_step: bool
) -> Reviewed:
    steps = [step for step in trace.steps if plan.outline.place_at(step.at) is place]
    added = [step for step in steps if is_added(step.turn)]
    of_addition: Outcome | None = None
    if added and is_in_step:
        of_addition = "asked_again" if any(step.is_not_understood for step in added) else "understood"
    own = [step for step in steps if step.turn in {YES: (YES, NO), END: (DONE,)}.get(place.id, (place.id,))]
    if not own:
        is_turn = place.id in plan.outline.space.turns
        if call.derailed or (is_turn and not call.case.has_goal):
            return Reviewed(_NEVER_REACHED, None, of_addition)
        # A caller with a goal may have given this answer early, which keeps only the form of its value.
        return Reviewed(_MASKED if is_turn else 1.0 if is_in_step else _OUT_OF_STEP, None, of_addition)
    if not is_in_step:
        return Reviewed(_OUT_OF_STEP)
    usual = plan.outline.trace
    usual_step = usual.first(place.id) if usual and has_set_replies and not call.case.has_goal else None
    usual_times = max(sum(step.turn == own[0].turn for step in usual.steps), 1) if usual else 1
    outcome = _outcome(call, own, usual_step, usual_times + bool(call.case.conduct.changes))
    changes = sum(bool(choice.changes) for choice in (*plan.line, *plan.chosen.get(place, ())))
    is_masked = (outcome == "asked_again" and changes > 1) or (own[-1].cut_short and not call.case.has_goal)
    return Reviewed(_MASKED if is_masked else 1.0, outcome, of_addition)


def _outcome(call: Call, own: list[TraceStep], usual: TraceStep | None, usual_times: int) -> Outcome:
    turns, turn_id = call.take.transcript.turns, own[0].turn
    corrected = {answer_id(fact) for turn in turns if turn.intent == "corrects" for fact in turn.gives}
    done_wrong = [one.depends_on for one in call.verdict.violations if one.rule == TASK.id]
    if turn_id in corrected or any(turns[at].turn == turn_id for indexes in done_wrong for at in indexes):
        return "misled"
    if usual and not own[-1].is_not_understood and not (are_alike(own[-1], usual) and own[-1].tools == usual.tools):
        return "misled"
    return "asked_again" if own[0].is_not_understood or len(own) > usual_times else "understood"
