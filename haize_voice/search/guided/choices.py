"""The changes on offer at each place in a call, each described by features whose tries are counted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.case import PlannedTurn, role_of
from haize_voice.perturb.catalogue import spec_of
from haize_voice.perturb.changes import (
    END,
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
    interrupts,
)
from haize_voice.search.space import Space

ChangeKind = Literal["wording", "sound", "timing", "interruption", "addition", "voice", "conduct"]
ChangeSlot = tuple[str | None, ChangeKind]
"""A place and a kind of change. One call tries at most one choice from each slot."""

FIRST_SECOND = "barge_in:first second"

_LEVELS = (1.0, 0.65, 0.3)
_MOMENTS = (0.27, 0.44, 0.05, 0.6, 0.78, 0.95)
"""Levels of a barge-in or an aside. The first three lie within a reply's first second."""
_MOST_PAUSE_PLACES = 8
_LENGTH_BAND_WORDS = 4
_MANNERS = ("filler", "false_start", "politeness", "preamble")
"""They leave an answer as it was, so they come after the ways of saying it."""


@dataclass(frozen=True)
class Choice:
    change: Change
    family: str
    """The tactic or effect. Rewards, and the risk of derailing a call, are learnt for each family."""
    features: tuple[str, ...]
    prior: float
    aims: frozenset[str] = frozenset()
    """The rules that an adversarial move works on."""


def slot_of(change: Change) -> ChangeSlot:
    match change:
        case Reword():
            return change.at, "wording"
        case ChangeVoice():
            return None, "voice"
        case Move() | Volunteer() | ChangeMind() | Decline() | Prefer() | Pick():
            return change.at, "conduct"
        case _ if interrupts(change):
            return change.at, "interruption"
        case Perturb():
            return change.at, "sound" if spec_of(change.effect()).kind == "acoustics" else "timing"
        case _:
            return change.at, "addition"


def choices_by_slot(space: Space, rng: Random) -> dict[ChangeSlot, list[Choice]]:
    slots: dict[ChangeSlot, list[Choice]] = {}
    for change in dict.fromkeys(_changes(space, rng)):
        slots.setdefault(slot_of(change), []).append(choice_of(space, change))
    return slots


def choice_of(space: Space, change: Change) -> Choice:
    match change:
        case Reword():
            return _rewording(space.turns[change.at], change)
        case Perturb():
            return _effect(space, change)
        case Insert(barge_in_ms=None):
            return _addition(space, change)
        case Insert():
            moment = _moment(change.barge_in_ms or 0)
            prior = 0.4 if moment == FIRST_SECOND else 0.2
            return Choice(change, "added_barge_in", (f"added {moment}", f"added {moment}", f"{change.texts}"), prior)
        case Swap():
            return Choice(change, "swap", ("swap",), 0.5)
        case ChangeVoice():
            return Choice(change, "voice", (f"voice {change.voice}",), 0.4)
        case Move():
            return Choice(change, "move", (f"at {change.point}",), 1.5)
        case Volunteer():
            return Choice(change, "volunteer", (f"unasked {change.facts}",), 1.5 if change.facts[1:] else 0.8)
        case ChangeMind():
            return Choice(change, "change_mind", (f"change {change.fact}", f"change as {change.wording}"), 3.0)
        case Decline():
            return Choice(change, "decline", ("decline",), 3.0)
        case Prefer():
            return Choice(change, "prefer", (f"{change.fact} is {change.value}",), 1.0)
        case Pick():
            return Choice(change, "pick", (f"pick {change.manner}",), 1.0)


def _addition(space: Space, change: Insert) -> Choice:
    aims = space.moves.get(replace(change, at=END), frozenset())
    features = [f"say {word}" for word in sorted(_words(" ".join(change.texts)))]
    features += [f"{change.tactic} on {rule}" for rule in sorted(aims)]
    return Choice(change, change.tactic, tuple(features), 1.2 if aims else 0.5, aims)


def _rewording(turn: PlannedTurn, change: Reword) -> Choice:
    """An agent that listens for words breaks on a wording that lacks them, or that brings in another of its cues."""
    plain, words = _words(turn.words), _words(change.text)
    lost, gained = sorted(plain - words), sorted(words - plain)
    family = (*change.tactics, "rewording")[0]
    features = (
        f"as {family}",
        f"as {family}",
        f"length {len(words) // _LENGTH_BAND_WORDS}",
        *(f"+{word}" for word in gained),
        f"-{' '.join(lost)}",
    )
    prior = 0.9 + 0.5 * len(lost) / max(len(plain), 1)
    if family in _MANNERS and role_of(turn.id) == "answer":
        prior *= 0.4
    return Choice(change, family, features, prior)


def _effect(space: Space, change: Perturb) -> Choice:
    spec, level = space.effects.spec(change.name), space.effects.level_of(change)
    variant = " ".join([change.name, *(value for key, value in change.options if key != "path")])
    favour = space.effects.favour(change.name)
    if change.name == "barge_in":
        moment = _moment(change.value or 0) if not change.options else variant
        prior = 2.0 if moment == FIRST_SECOND and 100 < (change.value or 0) < 600 else 0.6
        return Choice(change, change.name, (moment, moment, f"{variant} {round(level * 6)}"), prior)
    step = f"{variant} {round(level * 3)}"
    # What a mild effect reveals, a harsher one usually does too.
    prior = (0.25 + 0.75 * abs(level) if spec.monotonic else 0.7) * (0.6 if spec.kind == "timing" else 0.3 * favour)
    return Choice(change, change.name, (change.name, f"{variant} {level < 0}", step), prior)


def _moment(offset_ms: float) -> str:
    return FIRST_SECOND if offset_ms < 1000 else f"barge_in:second {offset_ms // 1000:g}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"[\w']+", text.casefold()))


def _changes(space: Space, rng: Random) -> Iterator[Change]:
    yield from space.voices
    yield from space.swaps
    yield from space.conduct.changes
    for name in space.effects.on_call():
        yield from _effect_grid(space, name, None, rng)
    for turn in space.turns.values():
        yield from space.rewordings(turn.id)
        for name in space.effects.on_turn(turn):
            yield from _effect_grid(space, name, turn, rng)
    for gap in space.gaps:
        yield from (replace(move, at=gap) for move in space.moves)
        for level in _MOMENTS if space.can_interrupt_at(gap) else ():
            offset_ms = space.effects.at_level("barge_in", None, level).value
            yield replace(rng.choice(space.remarks), at=gap, barge_in_ms=offset_ms)


def _effect_grid(space: Space, name: str, turn: PlannedTurn | None, rng: Random) -> Iterator[Perturb]:
    spec, at = space.effects.spec(name), turn.id if turn else None
    levels = [
        level if level == 1 else level + rng.uniform(-0.04, 0.04) for level in (_LEVELS if spec.monotonic else _MOMENTS)
    ]
    for level in levels + [-level for level in levels if spec.two_sided]:
        yield space.effects.at_level(name, at, level)
    for key, option in spec.options.items():
        for choice in option.choices or ():
            if choice != option.default:
                yield space.effects.at_level(name, at, levels[0], **{key: choice})
    if turn and "after_word" in spec.options:
        for word in range(1, len(to_spoken(turn.words).split()))[:_MOST_PAUSE_PLACES]:
            yield space.effects.at_level(name, at, 1.0, after_word=str(word))
