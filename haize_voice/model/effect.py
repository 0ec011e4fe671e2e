"""One change to how a call sounds or is timed."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from haize_voice.model.base import DurationMs, Value
from haize_voice.model.custom_effect import EffectDefinition, EffectDefinitions
from haize_voice.model.errors import EntryError, unknown_name

_STRENGTH = re.compile(r"\s*([+-]?(?:\d+\.?\d*|\.\d+))\s*(ms|s|db|hz|khz|x|×|%|semitones?)?\s*", re.IGNORECASE)
_SPEAKER = {"pause": "ms", "speed": "x", "pitch_shift": "semitones", "clipped": "ms", "muffle": "Hz"}
_ROOM = {"reverb": "s", "second_speaker": "dB", "babble": "dB", "street": "dB", "noise": "dB"}
_HANDSET = {"hum": "dB", "static": "dB", "crackle": "dB", "clipping": "dB", "gain": "dB"}
_NETWORK = {"frequency_shift": "Hz", "telephone_band": "", "ulaw": "", "alaw": "", "packet_loss": "%"}
_TURNS = {"barge_in": "ms", "delay": "ms", "cough": "ms", "backchannel": "ms", "interjection": "ms", "stall": "ms"}
_WHOLE_CALL = {"echo": "dB", "jitter": "ms", "long_wait": "ms"}
EFFECT_UNITS = _SPEAKER | _ROOM | _HANDSET | _NETWORK | _TURNS | _WHOLE_CALL
"""Every bundled effect, in the order in which they apply to the sound, with the unit of its strength."""
_SWEEP_GROUPS = ("clean", "profiles", "voices")
_OTHER_UNITS: dict[str, dict[str, float]] = {
    "ms": {"s": 1000},
    "s": {"ms": 0.001},
    "Hz": {"khz": 1000},
    "x": {"×": 1},
    "semitones": {"semitone": 1},
}


class Effect(Value):
    """An effect by name, at a strength in that effect's own unit (dB SNR, Hz, ms, a factor).

    In short it is `ulaw`, `babble: 10` or `barge_in: 300ms`, with any of the other keys beside it.
    """

    name: str
    value: float | None = Field(None, description="Absent for effects that are only on or off.")
    options: dict[str, str] = {}
    turn: str | None = Field(None, description="The id of the one turn that it covers; absent for the whole call.")
    span: tuple[DurationMs, DurationMs] | None = Field(None, description="Start and end within each covered turn.")
    definition: SkipJsonSchema[EffectDefinition | None] = None
    """Of a project's own effect. Each use carries it, so that a stored call means the same without the settings."""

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
            full["value"] = in_own_unit(str(full.get("name")), full["value"])
        return full


def with_definitions(effects: Iterable[Effect], definitions: EffectDefinitions) -> tuple[Effect, ...]:
    """Each with the definition that its name has here, whatever it had before."""
    return tuple(
        effect
        if (own := definitions.get(effect.name)) == effect.definition
        else effect.model_copy(update={"definition": own})
        for effect in effects
    )


def check_custom_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name):
        raise EntryError(name, "an effect's name is a letter, then up to 39 letters, digits, _ or -")
    if name in (*EFFECT_UNITS, *Effect.model_fields, *_SWEEP_GROUPS):
        raise EntryError(name, "haize-voice uses this name itself; choose another")


def in_own_unit(effect: str, strength: str) -> float:
    if not (match := _STRENGTH.fullmatch(strength)):
        raise ValueError(f"{strength!r} is not a strength; give a number in the effect's unit, as in 10, 1.2 or 300ms")
    if match[2] and effect not in EFFECT_UNITS:
        raise ValueError(
            f"a custom effect's value takes no unit. If it is not one: {unknown_name('effect', effect, EFFECT_UNITS)}"
        )
    if not match[2] or not (own := EFFECT_UNITS[effect]):
        return float(match[1])
    factors = {own.lower(): 1, **_OTHER_UNITS.get(own, {})}
    if match[2].lower() not in factors:
        raise ValueError(f"{effect} is measured in {own}, so {strength.strip()!r} does not fit it")
    return round(float(match[1]) * factors[match[2].lower()], 6)
