"""What the catalogue knows about an effect, and what an effect is given to work with."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np

from haize_voice.model.audio import Audio
from haize_voice.model.cue import Cue
from haize_voice.model.custom_effect import EffectStage
from haize_voice.model.effect import Effect
from haize_voice.perturb.options import Option

EffectScope = Literal["call", "turn", "either"]


class Speaker(Protocol):
    def __hash__(self) -> int: ...

    def speak(self, text: str, voice: str | None = None) -> Audio: ...


@dataclass(frozen=True)
class EffectContext:
    """One use of an effect on one turn."""

    value: float
    options: Mapping[str, str]
    rng: np.random.Generator
    """New for each turn and attempt."""
    call_rng: np.random.Generator
    """The same on every turn, for what does not change during a call, such as the room."""
    synthesiser: Speaker
    voice: str | None
    speech_rms: float
    """The active level of the speech before any noise; the nominal level where nobody speaks."""
    speech_peak: float
    attempt: int = 0
    """How many times the turn has been said before."""
    is_speech: bool = False
    """As against a cough, a tone or the noise between turns."""
    is_span: bool = False


@dataclass(frozen=True, kw_only=True)
class EffectSpec:
    name: str
    kind: Literal["acoustics", "timing"] = "acoustics"
    summary: str
    unit: str = ""
    phrase: str
    """A format string that describes it at a value."""
    neutral: float | None = None
    """The value that changes nothing. On/off effects and moments have none."""
    limits: tuple[float, float] | None = None
    """The lowest and highest value accepted. On/off effects have none, nor a range."""
    mild: float | None = None
    harsh: float | None = None
    ordinary: float | None = None
    """The harshest that an ordinary line or customer gives."""
    curve: float = 1.0
    """Above 1, more of the strength scale lies near `mild`."""
    decimals: int = 0
    mirror: Callable[[float], float] | None = None
    """For a two-sided effect: maps a value to its like on the other side of neutral."""
    scope: EffectScope = "either"
    """Where a search should put it. A `turn` effect written for the whole call applies to every turn."""
    random: bool = False
    opening_only: bool = False
    """It serves the health checks, so the guided search places it in its opening, and no search draws it."""
    options: Mapping[str, Option] = field(default_factory=dict)
    stage: EffectStage = "line"
    process: Callable[[Audio, EffectContext], Audio] | None = None
    mixes_at_snr: bool = False
    """It needs the level of the speech, as every effect of the background and line stages does."""
    loses_frames: bool = False
    """The frames that it silences are lost packets, on a line that has packets."""
    stretches: bool = False
    """`process` changes the length of the speech itself; otherwise any extra length is a tail."""
    direct: Callable[[Cue, EffectContext], Cue] | None = None
    """Sets a cue's anchor, asides or stall."""

    @property
    def monotonic(self) -> bool:
        """Whether a value nearer to `mild` is weaker. A moment is not a strength, and on/off effects have none."""
        return self.neutral is not None

    @property
    def two_sided(self) -> bool:
        return self.mirror is not None

    @property
    def needs_call(self) -> bool:
        """It changes when things happen, and leaves a recording as it is."""
        return self.direct is not None or self.scope == "call"

    def value_at(self, strength: float) -> float | None:
        """0 is mild and 1 is harsh. A negative strength is the other side of a two-sided effect."""
        if self.mild is None or self.harsh is None:
            return None
        size = abs(strength) if self.mirror else max(strength, 0.0)
        value: float = self.mild + (self.harsh - self.mild) * min(size, 1.0) ** self.curve
        if self.mirror and math.copysign(1, strength) < 0:
            value = self.mirror(value)
        return round(value, self.decimals)

    def strength_of(self, value: float | None) -> float:
        """The inverse of `value_at`, held within its range. An on/off effect is at full strength."""
        if value is None or self.mild is None or self.harsh is None:
            return 1.0
        if self.mirror and self.neutral is not None and value < self.neutral:
            return -self.strength_of(self.mirror(value))
        share = (value - self.mild) / (self.harsh - self.mild)
        return math.pow(min(max(0.0, share), 1.0), 1 / self.curve)

    def wanted_in_place_of(self, value: float | None) -> str:
        """Empty if the effect takes this value."""
        if self.limits is None or (value is not None and self.limits[0] <= value <= self.limits[1]):
            return ""
        return f"a value from {self.limits[0]:g} to {self.limits[1]:g} ({self.unit})"

    def options_of(self, effect: Effect) -> dict[str, str]:
        defaults = {name: option.default for name, option in self.options.items() if option.default is not None}
        return defaults | effect.options

    def describe(self, effect: Effect) -> str:
        """Such as "babble at 9 dB". The turn that it covers is left for the caller to name."""
        text = self.phrase.format(effect.value)
        if effect.span:
            text += f" from {effect.span[0]} to {effect.span[1]} ms"
        if effect.options:
            text += f" ({', '.join(f'{name}: {value}' for name, value in sorted(effect.options.items()))})"
        return text


@dataclass(frozen=True, kw_only=True)
class TimingSpec(EffectSpec):
    """With the defaults of a timing effect."""

    kind: Literal["timing"] = "timing"
    unit: str = "ms"
    scope: EffectScope = "turn"
