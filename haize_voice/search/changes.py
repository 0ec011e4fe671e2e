"""A case as a list of changes to its scenario's clean call, and back."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from haize_voice.model.case import Case, PlannedTurn, is_added
from haize_voice.model.effect import Effect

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

    def effect(self) -> Effect:
        return Effect(name=self.name, value=self.value, options=dict(self.options), turn=self.at)


@dataclass(frozen=True)
class Insert:
    """Turns that carry no act, before the turn `at`. The first may interrupt the agent."""

    at: str
    lines: tuple[str, ...]
    tactic: str
    barge_in_ms: float | None = None


@dataclass(frozen=True)
class Swap:
    """The turn `at` and the one after it change places."""

    at: str


@dataclass(frozen=True)
class ChangeVoice:
    voice: str
    at: None = None


Change = Reword | Perturb | Insert | Swap | ChangeVoice


def merged(*groups: Iterable[Change]) -> tuple[Change, ...]:
    """All of them, the later winning where two set the same thing."""
    return tuple({_slot(change): change for group in groups for change in group}.values())


def _slot(change: Change) -> Hashable:
    match change:
        case Perturb():
            return Perturb, change.at, change.name
        case Insert():
            return Insert, change.at, change.lines
        case Swap():
            return Swap  # Only one, since two could carry a turn further than either was checked for.
        case _:
            return type(change).__name__, change.at


def interrupts(change: Change) -> bool:
    if isinstance(change, Insert):
        return change.barge_in_ms is not None
    return isinstance(change, Perturb) and change.name == "barge_in"


def reworded(turn: PlannedTurn, change: Reword) -> PlannedTurn:
    return turn.model_copy(update={"say": change.text, "tactics": change.tactics, "keep": change.keep})


def with_changes(clean: Case, changes: Sequence[Change]) -> Case:
    case, plain = clean, {turn.id: turn for turn in clean.all_turns()}
    for change in changes:
        match change:
            case Reword():
                case = case.with_turn(reworded(plain[change.at], change))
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
                added = [PlannedTurn(id=f"a{next(numbers)}", say=say, tactics=(insert.tactic,)) for say in insert.lines]
                turns += added
                if insert.barge_in_ms is not None:
                    effects.append(Effect(name="barge_in", value=insert.barge_in_ms, turn=added[0].id))
        turns += [written] if written else []
    return case.changed(turns=tuple(turns), effects=tuple(effects))


def places_of(case: Case) -> dict[str, str]:
    """Where each turn's changes are filed: under its own id or, for an added turn, under that of the next."""
    places, following = {turn.id: turn.id for turn in case.all_turns()}, END
    for turn in reversed(case.turns):
        following = places[turn.id] = following if is_added(turn.id) else turn.id
    return places


def changes_in(case: Case, clean: Case) -> tuple[Change, ...]:
    """The inverse of `with_changes`. What no change can express is left out."""
    plain, places = {turn.id: turn for turn in clean.all_turns()}, places_of(case)
    barge_ins = {effect.turn: effect.value for effect in case.effects if effect.name == "barge_in"}
    changes: list[Change] = [ChangeVoice(case.voice)] if case.voice else []
    for turn in case.all_turns():
        if turn.say and is_added(turn.id):
            changes.append(Insert(places[turn.id], (turn.say,), (*turn.tactics, "added")[0], barge_ins.get(turn.id)))
        elif turn.say and turn.id in plain and turn.say != plain[turn.id].say:
            changes.append(Reword(turn.id, turn.say, turn.tactics, turn.keep))
    changes += [
        Perturb(effect.turn, effect.name, effect.value, tuple(effect.options.items()))
        for effect in case.effects
        if effect.turn is None or effect.turn in plain
    ]
    order = [turn.id for turn in case.turns if turn.id in plain]
    written = [turn.id for turn in clean.turns if turn.id in order]
    moved = next((meant for meant, found in zip(written, order, strict=True) if meant != found), None)
    return (*changes, Swap(moved)) if moved else tuple(changes)
