"""The conditions that a sweep tries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from haize_voice.campaign.voice_choice import check_recorded
from haize_voice.files.shown_paths import portable_effects, portable_path
from haize_voice.model.base import derive_seed
from haize_voice.model.case import Case
from haize_voice.model.custom_effect import NO_CUSTOM_EFFECTS, EffectDefinitions
from haize_voice.model.effect import Effect, with_definitions
from haize_voice.model.errors import InputError
from haize_voice.model.run_defaults import SWEEP_LEVELS
from haize_voice.model.scenario import Scenario
from haize_voice.model.sweep import Sweep, SweepCondition
from haize_voice.perturb.catalogue import all_effects, check_effect, check_name
from haize_voice.perturb.profiles import load_profile
from haize_voice.perturb.spec import EffectSpec
from haize_voice.speech.synthesis import check_voice

CLEAN = SweepCondition(kind="clean", name="clean", label="clean")

_STANDARD_EFFECTS = ("babble", "packet_loss", "muffle", "speed")
_STANDARD_PROFILES = ("landline", "bad-mobile", "call-centre")
_STANDARD_VOICES = ("john",)
_RECORDED_NOISE = "noise"


@dataclass(frozen=True)
class SweepOptions:
    """What is left unset comes from the sweep being resumed, else from the baseline, else from the standard grid."""

    effects: Sequence[str] = ()
    profiles: Sequence[str] = ()
    voices: Sequence[str] = ()
    levels: int | None = None
    trials: int | None = None
    baseline: Path | None = None

    def __post_init__(self) -> None:
        for name in ("levels", "trials"):
            if (value := getattr(self, name)) is not None and value <= 0:
                raise InputError(f"{name} must be above 0, not {value}")


def choose_conditions(
    options: SweepOptions,
    earlier: Sweep | None,
    standard_voices: Sequence[str] | None = None,
    custom: EffectDefinitions = NO_CUSTOM_EFFECTS,
) -> list[SweepCondition]:
    """Naming any effect, profile or voice narrows the grid to those named."""
    inherited = [_as_defined(point.condition, custom) for point in earlier.points] if earlier else []
    if options.effects or options.profiles or options.voices:
        chosen = [*(_profile(name, custom) for name in options.profiles), *map(_voice, options.voices)]
        effects = list(options.effects)
    elif inherited:
        chosen = [condition for condition in inherited if condition.kind in ("profile", "voice")]
        effects = list(dict.fromkeys(condition.name for condition in inherited if condition.kind == "effect"))
    else:
        voices = _STANDARD_VOICES if standard_voices is None else standard_voices
        chosen = [*map(_profile, _STANDARD_PROFILES), *map(_voice, voices)]
        effects = list(_STANDARD_EFFECTS)
    for name in effects:
        own = [condition for condition in inherited if condition.kind == "effect" and condition.name == name]
        chosen += own if own and options.levels is None else _strengths(name, options.levels or SWEEP_LEVELS, custom)
    return list({condition.label: condition for condition in (CLEAN, *chosen)}.values())


def _as_defined(condition: SweepCondition, custom: EffectDefinitions) -> SweepCondition:
    return condition.model_copy(update={"effects": with_definitions(condition.effects, custom)})


def check_same_effects(conditions: Sequence[SweepCondition], baseline: Sweep, path: Path | None) -> None:
    """Points are compared by their labels, which do not show that a custom effect was edited."""
    now = {
        one.name: one.definition.fingerprint for condition in conditions for one in condition.effects if one.definition
    }
    for old in (effect for point in baseline.points for effect in point.condition.effects):
        if old.definition and now.get(old.name) not in (None, old.definition.fingerprint):
            raise InputError(
                f"custom_effects.{old.name} has changed since the baseline was taken; take a new one", path
            )


def _profile(name_or_path: str, custom: EffectDefinitions = NO_CUSTOM_EFFECTS) -> SweepCondition:
    name = portable_path(name_or_path)
    return SweepCondition(
        kind="profile", name=name, label=f"profile {name}", effects=load_profile(name_or_path, custom)
    )


def _voice(voice: str) -> SweepCondition:
    name = portable_path(voice)
    return SweepCondition(kind="voice", name=name, label=f"voice {name}", voice=voice)


def _strengths(name: str, levels: int, custom: EffectDefinitions) -> Iterator[SweepCondition]:
    check_name(name, custom)
    spec = all_effects(custom)[name]
    for side in (1, -1) if spec.two_sided else (1,):
        for level in range(1, levels + 1):
            yield _at_strength(spec, side * level / levels, custom)


def _at_strength(spec: EffectSpec, strength: float, custom: EffectDefinitions) -> SweepCondition:
    effect = Effect(name=spec.name, value=spec.value_at(strength), definition=custom.get(spec.name))
    return SweepCondition(
        kind="effect",
        name=spec.name,
        label=spec.describe(effect),
        value=effect.value,
        strength=round(strength, 3),
        effects=(effect,),
    )


def check_conditions(conditions: Sequence[SweepCondition], scenarios: Sequence[Scenario]) -> None:
    """Refuse before the first call whatever could not be rendered."""
    for condition in conditions:
        if condition.voice:
            check_voice(condition.voice)
        for scenario in scenarios:
            check_recorded(condition.voice or "", [scenario])
            for effect in _effects_for(scenario, condition):
                check_effect(effect)


def case_for(scenario: Scenario, condition: SweepCondition, seed: int, repeat: int) -> Case:
    """Every call draws its own noise, because the intervals and the baseline test take calls to be independent."""
    return Case.clean(scenario).changed(
        effects=_effects_for(scenario, condition),
        voice=condition.voice,
        seed=derive_seed(seed, scenario.name, condition.label, repeat),
    )


def _effects_for(scenario: Scenario, condition: SweepCondition) -> tuple[Effect, ...]:
    if (condition.kind, condition.name) != ("effect", _RECORDED_NOISE):
        return condition.effects
    if scenario.fuzz.noise is None:
        raise InputError(f"sweeping `noise` needs a recording, and {scenario.name} has none under `fuzz: noise:`")
    return tuple(effect.model_copy(update={"options": {"path": scenario.fuzz.noise}}) for effect in condition.effects)


def portable(condition: SweepCondition) -> SweepCondition:
    """The condition as it is stored, without this machine's folders."""
    effects = portable_effects(condition.effects)
    return condition.model_copy(update={"effects": effects, "voice": condition.voice and condition.name})
