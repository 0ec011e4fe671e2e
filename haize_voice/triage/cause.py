"""Says in plain words how a failing case differs from the clean call."""

from collections.abc import Collection

from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.finding import Need
from haize_voice.model.rate import Rate
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.triage.simpler import added_turn_ids, in_written_order, reworded_turn_ids


def describe_cause(
    case: Case, clean: Case, control: Rate, weakened: Collection[str] = ()
) -> tuple[str, tuple[Need, ...]]:
    changes = _changes(case, clean, weakened)
    if not control.trials:
        baseline = "no clean call tested the rule"
    elif control.violations:
        baseline = f"the clean call fails too ({control.violations} of {control.trials})"
    else:
        baseline = "the clean call passes"
    if not changes:
        return f"nothing: the scenario as written breaks the rule; {baseline}", ()
    needs = tuple(dict.fromkeys(need for need, _ in changes))
    return f"{' and '.join(words for _, words in changes)}; {baseline}", needs


def _changes(case: Case, clean: Case, weakened: Collection[str]) -> list[tuple[Need, str]]:
    said = {turn.id: turn.words for turn in case.all_turns()}
    changes: list[tuple[Need, str]] = [
        (EFFECTS[effect.name].kind, _describe_effect(effect, effect.name in weakened)) for effect in case.effects
    ]
    changes += [
        ("wording", f'the wording "{said[turn_id]}" on turn {turn_id}') for turn_id in reworded_turn_ids(case, clean)
    ]
    changes += [("turns", f'the added turn "{said[turn_id]}"') for turn_id in added_turn_ids(case, clean)]
    if in_written_order(case, clean) != case:
        changes.append(("turns", f"the turns in the order {', '.join(turn.id for turn in case.turns)}"))
    if case.voice:
        changes.append(("voice", f"the voice {case.voice}"))
    return changes


def _describe_effect(effect: Effect, at_breaking_point: bool) -> str:
    words = EFFECTS[effect.name].describe(effect.model_copy(update={"turn": None}))
    return words + (" or worse" if at_breaking_point else "") + (f" on turn {effect.turn}" if effect.turn else "")
