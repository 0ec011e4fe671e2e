"""Chooses how the caller sounds: the voice, the noise, the line, and habits that last the whole call."""

from dataclasses import replace
from random import Random

from haize_voice.perturb.changes import Perturb, merged
from haize_voice.search.guided.mishearing import acoustic_effects
from haize_voice.search.guided.shares import Shares
from haize_voice.search.guided.traits import POOR, Choice, choice_of
from haize_voice.search.guided.weak_spots import WeakSpots
from haize_voice.search.space import Space

_LINES = {(0, 0): 0.5, (1, 0): 0.7, (1, 1): 0.4, (0, 3): 0.4}
"""Shares, by how many noises and how many other effects the line has."""
_LINES_WITH_OWN_EFFECTS = _LINES | {(0, 1): 0.6}
_HABITS = {("", 0): 0.6, ("delay", 1): 0.3, ("gain", -1): 0.25, ("speed", 1): 0.08}
"""A caller who is slow to answer, or quiet, or quick, is so at every turn. Each is an effect with its level."""
_OWN_VOICE_SHARE = 3.0
_LEVEL_SPREAD = 0.15
_EFFECTS_FOR_POOR_SOUND = 3
_QUIET_LINE = Choice((), "line", "", ("quiet line",))


class Lines:
    def __init__(self, weak_spots: WeakSpots, rng: Random) -> None:
        self._weak_spots, self._rng, self._shares = weak_spots, rng, Shares(rng)

    def next(self, space: Space) -> list[Choice]:
        names, shares = space.effects.on_call(), self._shares
        noises = [name for name in names if space.effects.spec(name).stage == "background"]
        others = [name for name in names if name not in noises]
        has_own = any(space.effects.favour(name) > 1 for name in others)
        counts = shares.next(("line", space.name), _LINES_WITH_OWN_EFFECTS if has_own else _LINES)
        groups = [among for among, count in zip((noises, others), counts, strict=True) for _ in range(count) if among]
        effects = [self._effect(space, among) for among in groups]
        habits = {habit: share for habit, share in _HABITS.items() if habit[0] in ("", *names)}
        name, level = shares.next(("habit", space.name), habits)
        effects += [space.effects.at_level(name, None, level)] if name else []
        voice = shares.next("voice", {None: _OWN_VOICE_SHARE, **dict.fromkeys(space.voices, 1.0)})
        line = [choice_of(space, change) for change in merged(effects)] or [_QUIET_LINE] * bool(names)
        return line + ([choice_of(space, voice)] if voice else [])

    def _effect(self, space: Space, names: list[str]) -> Perturb:
        name = self._shares.next("effect", {name: space.effects.favour(name) for name in names})
        drawn = space.effects.draw([name], None, self._rng)
        level = self._weak_spots.level(name) + self._rng.uniform(-1, 2) * _LEVEL_SPREAD
        side = -1 if space.effects.level_of(drawn) < 0 else 1
        return replace(drawn, value=space.effects.at_level(name, None, side * level).value)


def poor_sound(space: Space, turn_id: str, rng: Random) -> Choice | None:
    """Several effects on one turn, since most recognisers stay sure of themselves under any one."""
    if not (names := [name for name in acoustic_effects(space, turn_id) if space.effects.spec(name).monotonic]):
        return None
    effects = merged(space.effects.draw(names, turn_id, rng, 0.85) for _ in range(_EFFECTS_FOR_POOR_SOUND))
    return Choice(effects, "delivery", POOR, (POOR,))
