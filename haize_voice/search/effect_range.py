"""The effects that a search may put on one scenario, and how strongly."""

import math
from dataclasses import replace
from random import Random

from haize_voice.model.case import GOAL, NO, YES, PlannedTurn, role_of
from haize_voice.model.run import Regime
from haize_voice.model.scenario import Scenario
from haize_voice.perturb.catalogue import all_effects
from haize_voice.perturb.changes import Perturb
from haize_voice.perturb.spec import EffectSpec

WHILE_WAITING = ("barge_in", "backchannel", "cough", "delay")
"""These act on the reply before their turn."""

_OWN_FAVOUR = 6.0
_LOWEST_CEILING = 1e-6


class EffectRange:
    """Levels run from 0, mild, to 1, the regime's harshest. Below 0 is a two-sided effect's other side."""

    def __init__(self, scenario: Scenario, regime: Regime, spoken: bool) -> None:
        fuzz, self._specs = scenario.fuzz, all_effects(scenario.custom_effects)
        allowed = self._specs if fuzz.effects is None else fuzz.effects
        self.allowed = [name for name in self._specs if spoken and name in allowed and (name != "noise" or fuzz.noise)]
        self.names = [name for name in self.allowed if not self._specs[name].opening_only]
        self._scenario, self._regime = scenario, regime

    def spec(self, name: str) -> EffectSpec:
        return self._specs[name]

    def has_reply_before(self, at: str) -> bool:
        return at not in ("1", GOAL, "start") or self._scenario.opens == "agent"

    def on_call(self) -> list[str]:
        return [name for name in self.names if self._specs[name].scope != "turn"]

    def on_turn(self, turn: PlannedTurn) -> list[str]:
        if turn.hang_up or turn.wait:
            return []
        waits = (
            turn.follows == "agent" and role_of(turn.id) in ("scripted", "answer") and self.has_reply_before(turn.id)
        )
        written = {effect.name for effect in turn.effects}
        if turn.id in (YES, NO):  # Nobody means a yes or a no to a question that they have not heard.
            written.add("barge_in")
        return [
            name
            for name in self.names
            if self._specs[name].scope != "call"
            and name not in written
            and (waits if name in WHILE_WAITING else bool(turn.say or turn.play))
            and (name != "pause" or len(turn.words.split()) != 1)
        ]

    def at_level(self, name: str, at: str | None, level: float, **options: str) -> Perturb:
        if name == "noise":
            options["path"] = self._scenario.fuzz.noise or ""
        held = math.copysign(min(abs(level), 1.0), level)
        return Perturb(
            at,
            name,
            self._specs[name].value_at(held * self._ceiling(name)),
            tuple(options.items()),
            definition=self._scenario.custom_effects.get(name),
        )

    def level_of(self, change: Perturb) -> float:
        return self._specs[change.name].strength_of(change.value) / self._ceiling(change.name)

    def moved(self, change: Perturb, step: float) -> Perturb:
        """The same effect, harsher by `step` (milder, when negative)."""
        level = self.level_of(change)
        moved = math.copysign(max(abs(level) + step, 0.0), level)
        return replace(change, value=self.at_level(change.name, change.at, moved).value)

    def favour(self, name: str) -> float:
        """The user's own noise and effects are what their agent will really meet."""
        return _OWN_FAVOUR if name == "noise" or name in self._scenario.custom_effects else 1.0

    def draw(self, names: list[str], at: str | None, rng: Random, least_level: float = 0.0) -> Perturb:
        name = rng.choices(names, [self.favour(each) for each in names])[0]
        spec = self._specs[name]
        level = rng.uniform(least_level, 1) * (rng.choice((-1, 1)) if spec.two_sided else 1)
        # Each option keeps its default at least half of the time.
        options = {key: rng.choice(each.choices) for key, each in spec.options.items() if each.choices}
        unusual = {key: value for key, value in options.items() if value != spec.options[key].default}
        return self.at_level(name, at, level, **(unusual if rng.random() < 0.5 else {}))

    def _ceiling(self, name: str) -> float:
        spec = self._specs[name]
        return max(abs(spec.strength_of(spec.ordinary)), _LOWEST_CEILING) if self._regime == "fuzz" else 1.0
