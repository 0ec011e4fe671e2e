"""Reads a finished call against its plan: which changes were really tested, and which of them moved the agent."""

from haize_voice.model.case import is_added
from haize_voice.model.scenario import TASK_POINTS
from haize_voice.perturb.changes import Change, Insert, Perturb, interrupts
from haize_voice.search.effect_range import WHILE_WAITING
from haize_voice.search.trace import Trace, TraceStep, are_alike

_NEVER_REACHED = 0.2
"""Above 0, so that a choice which can never be reached is not tried for ever."""
_MASKED = 0.4


def tested_share(change: Change, trace: Trace, reference: Trace | None) -> float:
    """1 where the change met the agent in the state that it was meant for, and the answer was heard out."""
    if change.at is None:
        return 1.0
    steps = [step for step in trace.steps if step.at == change.at]
    if not steps:
        return _NEVER_REACHED
    if interrupts(change) and (interrupted := trace.before(change.at)) and is_added(interrupted.turn):
        return _MASKED
    is_at_point = change.at in TASK_POINTS[:-1]  # The clean call has no step there to compare with.
    is_same_state = reference is None or is_at_point or are_alike(trace.before(change.at), reference.before(change.at))
    return 1.0 if is_same_state and not steps[-1].cut_short else _MASKED


def split_at(
    changes: tuple[Change, ...], trace: Trace, since: TraceStep, step: TraceStep
) -> tuple[tuple[Change, ...], tuple[Change, ...]]:
    """The changes that came before `since`, and those that could have caused the steps from there to `step`."""
    places = [each.at for each in trace.steps]
    first, last = trace.steps.index(since), trace.steps.index(step)
    following = places[last + 1 : last + 2]
    context: list[Change] = []
    cause: list[Change] = []
    for change in changes:
        acts_on_reply = isinstance(change, Perturb) and change.name in WHILE_WAITING and not interrupts(change)
        if change.at is None or change.at in places[first : last + 1] or (acts_on_reply and change.at in following):
            cause.append(change)
        elif change.at in places[:first]:
            context.append(change)
    if step.turn != step.at and any(isinstance(change, Insert) and change.at == step.at for change in cause):
        # The reply was to an added turn, so the scenario's own turn had not been said yet.
        cause = [change for change in cause if change.at != step.at or isinstance(change, Insert)]
    return tuple(context), tuple(cause)
