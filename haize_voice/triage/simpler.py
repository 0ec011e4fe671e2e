"""Which of two cases is simpler, and the steps towards a simpler one that need no search."""

from functools import lru_cache

from haize_voice.model.case import Case, role_of
from haize_voice.model.effect import Effect
from haize_voice.model.scenario import TASK_POINTS
from haize_voice.model.take import Call
from haize_voice.model.task import TASK
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import Change, Insert, Perturb, Swap, changes_in, without_changes

_SAME_STRENGTH = 0.02
"""Values are rounded, so one strength may come out as two."""


def complexity(case: Case, clean: Case) -> tuple[int, int, int, float]:
    """The one ordering of cases: by their changes, then effects on the whole call, then turns, then strength."""
    on_whole_call = sum(effect.turn is None for effect in case.effects)
    strength = sum(abs(strength_of(effect) or 0) for effect in case.effects)
    return len(changes_in(case, clean)), on_whole_call, len(case.turns), strength


def strength_of(effect: Effect) -> float | None:
    """Absent where a smaller value is not a weaker one. Its sign gives the side of a two-sided effect."""
    spec = spec_of(effect)
    return spec.strength_of(effect.value) if effect.value is not None and spec.monotonic else None


@lru_cache(maxsize=4096)
def _strength_of_change(change: Perturb) -> float | None:
    return strength_of(change.effect())


def covers(change: Change, other: Change, at_any_strength: bool = False) -> bool:
    """Whether the one does all that the other does."""
    if isinstance(change, Insert) and isinstance(other, Insert):
        return (change.texts, change.turn_id) == (other.texts, other.turn_id)
    if not (isinstance(change, Perturb) and isinstance(other, Perturb)):
        return change == other or (isinstance(change, Swap) and isinstance(other, Swap))
    if (change.name, change.options, change.span) != (other.name, other.options, other.span):
        return False
    own, theirs = _strength_of_change(change), _strength_of_change(other)
    if own is None or theirs is None:
        is_as_strong = change.value == other.value
    else:
        is_as_strong = own * theirs >= 0 and (at_any_strength or abs(own) >= abs(theirs) - _SAME_STRENGTH)
    return is_as_strong and change.at in (None, other.at)


def includes(case: Case, other: Case, clean: Case) -> bool:
    """Whether the case has all of the other's turns and changes."""
    changes, turns = changes_in(case, clean), {turn.id for turn in case.turns}
    has_changes = all(any(covers(own, theirs) for own in changes) for theirs in changes_in(other, clean))
    return has_changes and all(turn.id in turns for turn in other.turns)


def kind_of_change(change: Change) -> str:
    """Finer than a need: an effect's name, or what was done to the turns."""
    return change.name if isinstance(change, Perturb) else type(change).__name__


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


def turns_before_failure(call: Call, result: RuleResult) -> list[str]:
    """The ids of the turns that can have led to it, in the order in which each was last said."""
    at_ms = max((evidence.at_ms for evidence in result.evidence if evidence.at_ms is not None), default=None)
    index = max((one.latest_turn for one in result.evidence if one.latest_turn is not None), default=None)
    latest_first = dict.fromkeys(
        sent.turn.id
        for sent in reversed(call.take.deliveries)
        if sent.turn
        and (
            result.rule == TASK.id
            or sent.turn_index in result.depends_on
            or (sent.start_ms <= at_ms if at_ms is not None else index is None or (sent.turn_index or 0) <= index)
        )
    )
    return list(reversed(latest_first))


def cut_after_failure(call: Call, result: RuleResult) -> Case:
    if result.rule == TASK.id:
        return call.case  # A later turn may mend a task, or be needed to finish it.
    needed = set(turns_before_failure(call, result))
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
