"""The simpler cases that a shrinker tries, as pure functions of the current one."""

from collections.abc import Iterator

from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult
from haize_voice.perturb.catalogue import EFFECTS


def frozen(call: Call) -> Case:
    """Turn an improvised call into a script, so that it can be repeated."""
    if call.case.improviser is None:
        return call.case
    spoken = [sent.turn for sent in call.take.deliveries if sent.turn]
    once_each = {turn.id: turn for turn in spoken}
    return call.case.changed(turns=tuple(once_each.values()), reactions=(), improviser=None)


def cut_after_failure(call: Call, result: RuleResult) -> Case:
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
    # A case needs one turn, even when the greeting is what broke the rule.
    return case.without_turns({turn.id for turn in case.turns} - (needed or {case.turns[0].id}))


def without_unheard_changes(call: Call, clean: Case) -> Case:
    """Undo whatever was done to turns that were never spoken. It cannot have mattered, so it needs no call."""
    spoken = {sent.turn.id for sent in call.take.deliveries if sent.turn}
    case = call.case
    for reaction in clean.reactions:
        if reaction.turn and reaction.turn.id not in spoken:
            case = case.with_turn(reaction.turn)
    planned = spoken | {turn.id for turn in case.turns}
    return case.changed(effects=tuple(effect for effect in case.effects if effect.turn in (None, *planned)))


def without_effect(case: Case, effect: Effect) -> Case:
    return case.changed(effects=tuple(other for other in case.effects if other != effect))


def with_effect_changed(case: Case, effect: Effect, **fields: object) -> Case:
    changed = effect.model_copy(update=fields)
    return case.changed(effects=tuple(changed if other == effect else other for other in case.effects))


def narrowed(call: Call, result: RuleResult, effect: Effect) -> Iterator[Case]:
    """A whole-call effect on one turn alone: first those that the rule depends on, then the latest."""
    if effect.turn is not None or EFFECTS[effect.name].scope != "either":
        return
    spoken = [sent for sent in reversed(call.take.deliveries) if sent.turn and sent.speech_ms]
    likeliest_first = sorted(spoken, key=lambda sent: sent.turn_index not in result.depends_on)
    for turn_id in list(dict.fromkeys(sent.turn.id for sent in likeliest_first if sent.turn))[:3]:
        yield with_effect_changed(call.case, effect, turn=turn_id)


def reworded_turn_ids(case: Case, clean: Case) -> list[str]:
    plain = {turn.id: turn for turn in clean.all_turns()}
    return [turn.id for turn in case.all_turns() if turn.id in plain and turn.say != plain[turn.id].say]


def with_plain_wording(case: Case, clean: Case, turn_ids: list[str]) -> Case:
    for turn in clean.all_turns():
        if turn.id in turn_ids:
            case = case.with_turn(turn)
    return case


def added_turn_ids(case: Case, clean: Case) -> list[str]:
    written = {turn.id for turn in clean.all_turns()}
    return [turn.id for turn in case.turns if turn.id not in written]


def in_written_order(case: Case, clean: Case) -> Case:
    """Put the scenario's own turns back in order, leaving added ones where they are."""
    place = {turn.id: position for position, turn in enumerate(clean.turns)}
    ordered = iter(sorted((turn for turn in case.turns if turn.id in place), key=lambda turn: place[turn.id]))
    return case.changed(turns=tuple(next(ordered) if turn.id in place else turn for turn in case.turns))
