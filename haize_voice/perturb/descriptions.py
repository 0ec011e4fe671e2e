"""Puts a case's changes in plain words, for a finding's cause and for reports."""

from collections.abc import Collection
from typing import get_args

from haize_voice.model.case import Case
from haize_voice.model.finding import Need
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import (
    Change,
    ChangeMind,
    ChangeVoice,
    Decline,
    Insert,
    Move,
    Perturb,
    Pick,
    Prefer,
    Reword,
    Swap,
    Volunteer,
    changes_in,
    need_of,
)

_PICKS_IN_WORDS = {
    "by_place": "an option picked by its place in the list",
    "with_a_slip": "an option picked after a slip of the tongue",
    "ruling_out": "an option picked after ruling another out",
    "switching": "an option picked by saying what to change from",
    "after_others": "an opening picked by its place, after asking for others",
}


def describe_changes(case: Case, clean: Case, weakened: Collection[str] = ()) -> list[tuple[Need, str]]:
    """Each change's kind, and its plain words. `weakened` names the effects that are at their breaking point."""

    def describe(change: Change) -> str:
        match change:
            case Perturb():
                spec, where = spec_of(change.effect()), f" on turn {change.at}" if change.at else ""
                return spec.describe(change.effect()) + " or worse" * (change.name in weakened) + where
            case Reword():
                return f'the wording "{change.text}" on turn {change.at}'
            case Insert():
                return f'the added turn "{change.texts[0]}"'
            case Swap():
                return f"the turns in the order {', '.join(turn.id for turn in case.turns)}"
            case ChangeVoice():
                return f"the voice {change.voice}"
            case Move():
                return f"turn {change.at} said at the point `{change.point}`"
            case Volunteer():
                return f"{' and '.join(change.facts)} given unasked on turn {change.at}"
            case ChangeMind():
                return f'the change of mind "{change.wording.format(change.value)}" at the read-back'
            case Decline():
                return "a no at the final confirmation"
            case Prefer():
                return f'the value "{change.value}" for {change.fact}'
            case Pick():
                return _PICKS_IN_WORDS[change.manner]

    changes = changes_in(case, clean)
    return [(need_of(one), describe(one)) for kind in get_args(Change) for one in changes if isinstance(one, kind)]
