"""One change to how a call sounds or is timed."""

import re
from typing import Any

from pydantic import Field, model_validator

from haize_voice.model.base import DurationMs, Value

_STRENGTH = re.compile(r"\s*([+-]?(?:\d+\.?\d*|\.\d+))\s*(ms|s|db|hz|khz|x|×|%|semitones?)?\s*", re.IGNORECASE)
_EFFECTS_BY_UNITS: tuple[tuple[dict[str, float], str], ...] = (
    ({"ms": 1, "s": 1000}, "backchannel barge_in clipped cough delay jitter pause stall"),
    ({"s": 1, "ms": 0.001}, "reverb"),
    ({"dB": 1}, "babble clipping crackle echo gain hum noise second_speaker static street"),
    ({"Hz": 1, "kHz": 1000}, "frequency_shift muffle"),
    ({"x": 1, "×": 1}, "speed"),
    ({"%": 1}, "packet_loss"),
    ({"semitones": 1, "semitone": 1}, "pitch_shift"),
)
UNITS = {name: units for units, names in _EFFECTS_BY_UNITS for name in names.split()}
"""For each effect, the units that its strength may be written in, as multiples of the first, which is its own."""


class Effect(Value):
    """An effect by name, at a strength in that effect's own unit (dB SNR, Hz, ms, a factor).

    In short it is `ulaw`, `babble: 10` or `barge_in: 300ms`, with any of the other keys beside it.
    """

    name: str
    value: float | None = Field(None, description="Absent for effects that are only on or off.")
    options: dict[str, str] = {}
    turn: str | None = Field(None, description="The id of the one turn that it covers; absent for the whole call.")
    span: tuple[DurationMs, DurationMs] | None = Field(None, description="Start and end within each covered turn.")

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, written: Any) -> Any:
        if isinstance(written, str):
            return {"name": written}
        if not isinstance(written, dict):
            return written
        full = dict(written)
        names = [key for key in written if key not in cls.model_fields]
        if names and "name" not in written and "value" not in written:
            if len(names) > 1:
                raise ValueError(f"give each effect its own list item; this one has {' and '.join(map(str, names))}")
            strength = full.pop(names[0])
            full |= {"name": names[0], "value": None if str(strength).lower() in ("true", "on", "yes") else strength}
        if isinstance(full.get("value"), str):
            full["value"] = _in_own_unit(str(full.get("name")), full["value"])
        return full


def _in_own_unit(effect: str, strength: str) -> float:
    if not (match := _STRENGTH.fullmatch(strength)):
        raise ValueError(f"{strength!r} is not a strength; give a number in the effect's unit, as in 10, 1.2 or 300ms")
    if not match[2] or effect not in UNITS:  # The catalogue refuses an unknown effect, with the nearest name.
        return float(match[1])
    factors = {unit.lower(): factor for unit, factor in UNITS[effect].items()}
    if match[2].lower() not in factors:
        own = next(iter(UNITS[effect]))
        raise ValueError(f"{effect} is measured in {own}, so {strength.strip()!r} does not fit it")
    return round(float(match[1]) * factors[match[2].lower()], 6)
