"""How a case differs from its scenario's clean call. A search makes these changes, and shrinking undoes them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, dropwhile, pairwise, takewhile

from haize_voice.model.case import Case, PickingManner, PlannedTurn, is_added
from haize_voice.model.custom_effect import EffectDefinition
from haize_voice.model.effect import Effect
from haize_voice.model.finding import Need
from haize_voice.model.scenario import TASK_POINTS, TaskPoint
from haize_voice.perturb.catalogue import spec_of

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
    definition: EffectDefinition | None = None

    def effect(self) -> Effect:
        return Effect(
            name=self.name,
            value=self.value,
            options=dict(self.options),
            turn=self.at,
            span=self.span,
            definition=self.definition,
        )


@dataclass(frozen=True)
class Insert:
    """Turns that carry no act, before the turn `at`. The first may interrupt the agent.

    For a caller with a goal, `at` is a point of the task, or a remark that they come straight after.
    """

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


@dataclass(frozen=True)
class Move:
    """The remark `at`, and those that press on after it, are made at another point of the task."""

    at: str
    point: TaskPoint


@dataclass(frozen=True)
class Volunteer:
    """Facts that are given before they are asked for, with the answer `at`."""

    at: str
    facts: tuple[str, ...]


@dataclass(frozen=True)
class ChangeMind:
    fact: str
    value: str
    wording: str
    at: None = None


@dataclass(frozen=True)
class Decline:
    """No, at the final confirmation."""

    at: None = None


@dataclass(frozen=True)
class Prefer:
    """Another value for one of the caller's own choices, from the start."""

    fact: str
    value: str
    at: None = None


@dataclass(frozen=True)
class Pick:
    manner: PickingManner
    at: None = None


ConductChange = Move | Volunteer | ChangeMind | Decline | Prefer | Pick
Change = Perturb | Reword | Insert | Swap | ChangeVoice | Move | Volunteer | ChangeMind | Decline | Prefer | Pick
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
        case Volunteer():
            return change
        case Prefer():
            return Prefer, change.fact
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
                case = _with_turn_in_place(case, plain[change.at].model_copy(update=wording))
            case Perturb():
                case = case.changed(effects=(*case.effects, change.effect()))
            case ChangeVoice():
                case = case.changed(voice=change.voice)
            case Move():
                case = _moved(case, clean, change.at, change.point)
            case Volunteer():
                case = case.with_conduct(volunteers=case.conduct.volunteers | dict.fromkeys(change.facts, change.at))
            case ChangeMind():
                case = case.with_conduct(changes={change.fact: change.value}, change_wording=change.wording)
            case Decline():
                case = case.with_conduct(declines=True)
            case Prefer():
                case = case.with_conduct(prefers=case.conduct.prefers | {change.fact: change.value})
            case Pick():
                case = case.with_conduct(picks=change.manner)
            case Swap():
                turns, first = list(case.turns), [turn.id for turn in case.turns].index(change.at)
                turns[first : first + 2] = reversed(turns[first : first + 2])
                case = case.changed(turns=tuple(turns))
    case = _with_inserts(case, [change for change in changes if isinstance(change, Insert)])
    return case.changed(effects=tuple(sorted(case.effects, key=lambda effect: (effect.turn or "", effect.name))))


def _with_turn_in_place(case: Case, turn: PlannedTurn) -> Case:
    """A remark stays at the point that it was moved to."""
    point = next((one.at for one in case.turns if one.id == turn.id), turn.at)
    return case.with_turn(turn.model_copy(update={"at": point}))


def _with_inserts(case: Case, inserts: Sequence[Insert]) -> Case:
    turns: list[PlannedTurn] = []
    effects, numbers = list(case.effects), count(1)

    def add(place: str, point: TaskPoint | None = None) -> None:
        for insert in (insert for insert in inserts if insert.at == place):
            tactics = (insert.tactic,)
            added = [PlannedTurn(id=f"a{next(numbers)}", say=say, tactics=tactics, at=point) for say in insert.texts]
            turns.extend(added)
            if insert.barge_in_ms is not None:
                effects.append(Effect(name="barge_in", value=insert.barge_in_ms, turn=added[0].id))

    if case.has_goal:
        for point in TASK_POINTS:
            add(point, point)
        for remark in case.turns:
            turns.append(remark)
            add(remark.id, remark.at)
    else:
        for written in case.turns:
            add(written.id)
            turns.append(written)
        add(END)
    return case.changed(turns=tuple(turns), effects=tuple(effects))


def _moved(case: Case, clean: Case, first_id: str, point: TaskPoint | None) -> Case:
    onwards = list(dropwhile(lambda turn: turn.id != first_id, clean.turns))
    group, places = {turn.id for turn in takewhile(lambda turn: turn.at == onwards[0].at, onwards)}, places_of(case)
    turns = (turn.model_copy(update={"at": point}) if places[turn.id] in group else turn for turn in case.turns)
    return case.changed(turns=tuple(turns))


def without_changes(case: Case, clean: Case, changes: Iterable[Change]) -> Case:
    """Undo some of `changes_in` the case. Turns keep their ids, and so their noise."""
    for change in changes:
        match change:
            case Reword():
                case = _with_turn_in_place(case, next(turn for turn in clean.all_turns() if turn.id == change.at))
            case Perturb():
                case = case.changed(effects=tuple(other for other in case.effects if other != change.effect()))
            case ChangeVoice():
                case = case.changed(voice=None)
            case Swap():
                case = case.changed(turns=_in_written_order(case, clean))
            case Insert():
                case = case.without_turns({change.turn_id})
            case Move():
                case = _moved(case, clean, change.at, next(turn.at for turn in clean.turns if turn.id == change.at))
            case Volunteer():
                kept = {fact: at for fact, at in case.conduct.volunteers.items() if fact not in change.facts}
                case = case.with_conduct(volunteers=kept)
            case ChangeMind():
                case = case.with_conduct(changes=clean.conduct.changes, change_wording="")
            case Decline():
                case = case.with_conduct(declines=False)
            case Prefer():
                kept = {fact: value for fact, value in case.conduct.prefers.items() if fact != change.fact}
                case = case.with_conduct(prefers=kept)
            case Pick():
                case = case.with_conduct(picks=None)
    with_effects = {effect.turn for effect in case.effects}
    return case.with_conduct(follows={turn: at for turn, at in case.conduct.follows.items() if turn in with_effects})


def _in_written_order(case: Case, clean: Case) -> tuple[PlannedTurn, ...]:
    """The scenario's own turns put back in order, with added ones left where they are."""
    place = {turn.id: position for position, turn in enumerate(clean.turns)}
    ordered = iter(sorted((turn for turn in case.turns if turn.id in place), key=lambda turn: place[turn.id]))
    return tuple(next(ordered) if turn.id in place else turn for turn in case.turns)


def places_of(case: Case) -> dict[str, str]:
    """Where each turn's changes are filed: under its own id or, for an added turn, where an Insert would put it."""
    places, following = {turn.id: turn.id for turn in case.all_turns()}, END
    if case.has_goal:
        remark = None
        for turn in case.turns:
            remark = remark if turn.is_added else turn
            places[turn.id] = remark.id if remark and remark.at == turn.at else turn.at or END
        return places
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
        Perturb(each.turn, each.name, each.value, tuple(each.options.items()), each.span, each.definition)
        for each in case.effects
    ]
    in_order = _in_written_order(case, clean)
    moved = [meant.id for meant, found in zip(in_order, case.turns, strict=True) if meant != found]
    return (*changes, *map(Swap, moved[:1]), *_conduct_changes(case, clean))


def _conduct_changes(case: Case, clean: Case) -> Iterator[ConductChange]:
    written, conduct = {turn.id: turn.at for turn in clean.turns}, case.conduct
    remarks = [(turn, (written[turn.id], turn.at)) for turn in case.turns if turn.id in written]
    for (_, before), (turn, points) in pairwise([(None, None), *remarks]):
        if turn and turn.at and turn.at != written[turn.id] and points != before:
            yield Move(turn.id, turn.at)
    yield from (Volunteer(at, (fact,)) for fact, at in conduct.volunteers.items())
    if conduct.changes != clean.conduct.changes:
        yield from (ChangeMind(fact, value, conduct.change_wording) for fact, value in conduct.changes.items())
    if conduct.declines and not clean.conduct.declines:
        yield Decline()
    yield from (Prefer(fact, value) for fact, value in conduct.prefers.items())
    if conduct.picks:
        yield Pick(conduct.picks)


def need_of(change: Change) -> Need:
    if isinstance(change, Perturb):
        return spec_of(change.effect()).kind
    if isinstance(change, ChangeVoice):
        return "voice"
    return "wording" if isinstance(change, Reword | Volunteer | Prefer | Pick) else "turns"
