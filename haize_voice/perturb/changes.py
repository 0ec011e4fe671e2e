"""How a case differs from its scenario's clean call. A search makes these changes, and shrinking undoes them."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import get_args

from haize_voice.model.case import Case, PlannedTurn, is_added
from haize_voice.model.effect import Effect
from haize_voice.model.finding import Need
from haize_voice.perturb.catalogue import EFFECTS

END = "end"
"""The place after the scenario's last turn."""


@dataclass(frozen=True)
class Reword:
    at: str
    text: str
    tactics: tuple[str, ...]
    keep: tuple[str, ...]


@dataclass(frozen=True)
class Perturb:
    """An effect on one turn or, with no `at`, on the whole call."""

    at: str | None
    name: str
    value: float | None = None
    options: tuple[tuple[str, str], ...] = ()
    span: tuple[int, int] | None = None

    def effect(self) -> Effect:
        return Effect(name=self.name, value=self.value, options=dict(self.options), turn=self.at, span=self.span)


@dataclass(frozen=True)
class Insert:
    """Turns that carry no act, before the turn `at`. The first may interrupt the agent."""

    at: str
    texts: tuple[str, ...]
    tactic: str
    barge_in_ms: float | None = None
    turn_id: str = field(default="", compare=False, repr=False)
    """Where it was read from a case, the id that its one turn has there."""


@dataclass(frozen=True)
class Swap:
    """The turn `at` and the one after it change places."""

    at: str


@dataclass(frozen=True)
class ChangeVoice:
    voice: str
    at: None = None


Change = Perturb | Reword | Insert | Swap | ChangeVoice
"""In the order in which a cause lists them."""


def merged(*groups: Iterable[Change]) -> tuple[Change, ...]:
    """All of them, the later winning where two set the same thing."""
    return tuple({_slot(change): change for group in groups for change in group}.values())


def _slot(change: Change) -> Hashable:
    match change:
        case Perturb():
            return Perturb, change.at, change.name
        case Insert():
            return Insert, change.at, change.texts
        case Swap():
            return Swap  # Only one, since two could carry a turn further than either was checked for.
        case _:
            return type(change).__name__, change.at


def interrupts(change: Change) -> bool:
    if isinstance(change, Insert):
        return change.barge_in_ms is not None
    return isinstance(change, Perturb) and change.name == "barge_in"


def with_changes(clean: Case, changes: Sequence[Change]) -> Case:
    case, plain = clean, {turn.id: turn for turn in clean.all_turns()}
    for change in changes:
        match change:
            case Reword():
                wording = {"say": change.text, "tactics": change.tactics, "keep": change.keep}
                case = case.with_turn(plain[change.at].model_copy(update=wording))
            case Perturb():
                case = case.changed(effects=(*case.effects, change.effect()))
            case ChangeVoice():
                case = case.changed(voice=change.voice)
            case Swap():
                turns, first = list(case.turns), [turn.id for turn in case.turns].index(change.at)
                turns[first : first + 2] = reversed(turns[first : first + 2])
                case = case.changed(turns=tuple(turns))
    case = _with_inserts(case, [change for change in changes if isinstance(change, Insert)])
    return case.changed(effects=tuple(sorted(case.effects, key=lambda effect: (effect.turn or "", effect.name))))


def _with_inserts(case: Case, inserts: Sequence[Insert]) -> Case:
    turns: list[PlannedTurn] = []
    effects, numbers = list(case.effects), count(1)
    for written in (*case.turns, None):
        for insert in inserts:
            if insert.at == (written.id if written else END):
                added = [PlannedTurn(id=f"a{next(numbers)}", say=say, tactics=(insert.tactic,)) for say in insert.texts]
                turns += added
                if insert.barge_in_ms is not None:
                    effects.append(Effect(name="barge_in", value=insert.barge_in_ms, turn=added[0].id))
        turns += [written] if written else []
    return case.changed(turns=tuple(turns), effects=tuple(effects))


def without_changes(case: Case, clean: Case, changes: Iterable[Change]) -> Case:
    """Undo some of `changes_in` the case. Turns keep their ids, and so their noise."""
    for change in changes:
        match change:
            case Reword():
                case = case.with_turn(next(turn for turn in clean.all_turns() if turn.id == change.at))
            case Perturb():
                case = case.changed(effects=tuple(other for other in case.effects if other != change.effect()))
            case ChangeVoice():
                case = case.changed(voice=None)
            case Swap():
                case = case.changed(turns=_in_written_order(case, clean))
            case Insert():
                case = case.without_turns({change.turn_id})
    return case


def _in_written_order(case: Case, clean: Case) -> tuple[PlannedTurn, ...]:
    """The scenario's own turns put back in order, with added ones left where they are."""
    place = {turn.id: position for position, turn in enumerate(clean.turns)}
    ordered = iter(sorted((turn for turn in case.turns if turn.id in place), key=lambda turn: place[turn.id]))
    return tuple(next(ordered) if turn.id in place else turn for turn in case.turns)


def places_of(case: Case) -> dict[str, str]:
    """Where each turn's changes are filed: under its own id or, for an added turn, under that of the next."""
    places, following = {turn.id: turn.id for turn in case.all_turns()}, END
    for turn in reversed(case.turns):
        following = places[turn.id] = following if is_added(turn.id) else turn.id
    return places


def changes_in(case: Case, clean: Case) -> tuple[Change, ...]:
    """The inverse of `with_changes`, with an Insert for each added turn and one Swap for any other order."""
    plain, places = {turn.id: turn for turn in clean.all_turns()}, places_of(case)
    barge_ins = {effect.turn: effect.value for effect in case.effects if effect.name == "barge_in"}
    changes: list[Change] = [ChangeVoice(case.voice)] if case.voice else []
    for turn in case.all_turns():
        if turn.id in plain and turn.say != plain[turn.id].say:
            changes.append(Reword(turn.id, turn.words, turn.tactics, turn.keep))
        elif turn.id not in plain and turn in case.turns:
            tactic = (*turn.tactics, "added")[0]
            changes.append(Insert(places[turn.id], (turn.words,), tactic, barge_ins.get(turn.id), turn.id))
    changes += [
        Perturb(each.turn, each.name, each.value, tuple(each.options.items()), each.span) for each in case.effects
    ]
    in_order = _in_written_order(case, clean)
    moved = [meant.id for meant, found in zip(in_order, case.turns, strict=True) if meant != found]
    return (*changes, *map(Swap, moved[:1]))


def describe_changes(case: Case, clean: Case, weakened: Collection[str] = ()) -> list[tuple[Need, str]]:
    """Each change's kind, and its plain words. `weakened` names the effects that are at their breaking point."""

    def describe(change: Change) -> tuple[Need, str]:
        match change:
            case Perturb():
                spec, where = EFFECTS[change.name], f" on turn {change.at}" if change.at else ""
                return spec.kind, spec.describe(change.effect()) + " or worse" * (change.name in weakened) + where
            case Reword():
                return "wording", f'the wording "{change.text}" on turn {change.at}'
            case Insert():
                return "turns", f'the added turn "{change.texts[0]}"'
            case Swap():
                return "turns", f"the turns in the order {', '.join(turn.id for turn in case.turns)}"
            case ChangeVoice():
                return "voice", f"the voice {change.voice}"

    changes = changes_in(case, clean)
    return [describe(change) for kind in get_args(Change) for change in changes if isinstance(change, kind)]
