"""The simpler cases that a shrinker tries, as pure functions of the current one."""

from collections.abc import Iterator

from haize_voice.model.case import Case, role_of
from haize_voice.model.effect import Effect
from haize_voice.model.scenario import TASK_POINTS
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import changes_in, without_changes


def frozen(call: Call) -> Case:
    """Turn an improvised call into a script, so that it can be repeated."""
    if call.case.improviser is None:
        return call.case
    spoken = [sent.turn for sent in call.take.deliveries if sent.turn]
    if call.case.has_goal:
        added = (turn for turn in spoken if role_of(turn.id) == "improvised" and turn.intent is None)
        remarks = (turn.model_copy(update={"at": "end"}) for turn in added)
        return call.case.changed(turns=(*call.case.turns, *remarks), improviser=None)
    once_each = {turn.id: turn for turn in spoken}
    return call.case.changed(turns=tuple(once_each.values()), reactions=(), improviser=None)


def cut_after_failure(call: Call, result: RuleResult) -> Case:
    if result.rule == TASK.id:
        return call.case  # A later turn may mend a task, or be needed to finish it.
    at_ms = max((evidence.at_ms for evidence in result.evidence if evidence.at_ms is not None), default=None)
    index = max((one.latest_turn for one in result.evidence if one.latest_turn is not None), default=None)
    needed = {
        sent.turn.id
        for sent in call.take.deliveries
        if sent.turn
        and (
            sent.turn_index in result.depends_on
            or (sent.start_ms <= at_ms if at_ms is not None else index is None or (sent.turn_index or 0) <= index)
        )
    }
    case = call.case
    if not needed and not case.has_goal:  # A script needs one turn, even when the greeting is what broke the rule.
        needed = {case.turns[0].id}
    return case.without_turns({turn.id for turn in case.turns} - needed)


def without_unheard_changes(call: Call, clean: Case) -> Case:
    """Undo whatever was done to turns that were never spoken. It cannot have mattered, so it needs no call."""
    spoken = [sent.turn for sent in call.take.deliveries if sent.turn]
    places = {None, *TASK_POINTS, *(turn.id for turn in (*spoken, *call.case.turns))}
    return without_changes(call.case, clean, [each for each in changes_in(call.case, clean) if each.at not in places])


def with_effect_changed(case: Case, effect: Effect, **fields: object) -> Case:
    changed = effect.model_copy(update=fields)
    return case.changed(effects=tuple(changed if other == effect else other for other in case.effects))


def narrowed(call: Call, result: RuleResult, effect: Effect) -> Iterator[Case]:
    """A whole-call effect on one turn alone: first those that the rule depends on, then the latest."""
    if effect.turn is not None or spec_of(effect).scope != "either":
        return
    spoken = [sent for sent in reversed(call.take.deliveries) if sent.turn and sent.speech_ms]
    likeliest_first = sorted(spoken, key=lambda sent: sent.turn_index not in result.depends_on)
    for turn_id in list(dict.fromkeys(sent.turn.id for sent in likeliest_first if sent.turn))[:3]:
        yield with_effect_changed(call.case, effect, turn=turn_id)
