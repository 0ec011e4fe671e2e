"""What the catalogue knows about a project's effect, all of it from the stored definition."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

from haize_voice.model.custom_effect import EffectDefinition
from haize_voice.perturb.custom.running import process
from haize_voice.perturb.spec import EffectSpec


@dataclass(frozen=True, kw_only=True)
class CustomSpec(EffectSpec):
    definition: EffectDefinition

    @property
    def monotonic(self) -> bool:
        return self.limits is not None

    def value_at(self, strength: float) -> float | None:
        if levels := self.definition.levels:
            return levels[round(min(max(strength, 0.0), 1.0) * (len(levels) - 1))]
        value = super().value_at(strength)
        return None if value is None or self.limits is None else min(max(value, self.limits[0]), self.limits[1])

    def strength_of(self, value: float | None) -> float:
        levels = self.definition.levels
        return levels.index(value) / (len(levels) - 1) if value in levels else super().strength_of(value)

    def wanted_in_place_of(self, value: float | None) -> str:
        if (levels := self.definition.levels) and value not in levels:
            return f"one of the values {', '.join(f'{level:g}' for level in levels)}"
        is_fraction = self.definition.whole_numbers and not float(value or 0).is_integer()
        return super().wanted_in_place_of(value) or "a whole number" * is_fraction


@lru_cache(maxsize=256)
def custom_spec(name: str, definition: EffectDefinition) -> CustomSpec:
    values = definition.written_values
    mild, harsh = (values[0], values[-1]) if values else (None, None)
    amount = f"{{:g}} {_literal(definition.unit)}" if definition.unit else f"{_literal(definition.parameter)} {{:g}}"
    # A hundred steps or more from mild to harsh.
    decimals = max(0, 2 - math.floor(math.log10(abs(values[-1] - values[0])))) if values else 0
    return CustomSpec(
        name=name,
        definition=definition,
        summary=definition.source,
        unit=definition.unit or definition.parameter or "",
        phrase=_literal(name) + f" at {amount}" * bool(values),
        limits=(min(values), max(values)) if values else None,
        mild=mild,
        harsh=harsh,
        ordinary=definition.ordinary,
        decimals=0 if definition.whole_numbers else decimals,
        random=definition.random,
        stage=definition.stage,
        process=partial(process, name, definition),
        stretches=definition.stage in ("speaker", "line"),
    )


def _literal(text: str | None) -> str:
    return (text or "").replace("{", "{{").replace("}", "}}")
