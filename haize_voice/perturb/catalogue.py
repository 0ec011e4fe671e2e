"""The registry of effects, the bundled ones and a project's own, in the order in which they apply."""

from collections.abc import Collection

from haize_voice.model.custom_effect import EffectDefinitions
from haize_voice.model.effect import EFFECT_UNITS, Effect
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.perturb import acoustics, timing
from haize_voice.perturb.custom.spec import custom_spec
from haize_voice.perturb.spec import EffectSpec
from haize_voice.runtime.discovery import defined_in

_DEFINED = {spec.name: spec for package in (acoustics, timing) for spec in defined_in(package, EffectSpec)}
EFFECTS = {name: _DEFINED[name] for name in EFFECT_UNITS}
"""The bundled ones."""
_POSITIONS = {name: position for position, name in enumerate(EFFECTS)}
_STAGE_STARTS = {spec.stage: _POSITIONS[name] for name, spec in reversed(EFFECTS.items()) if spec.process}


def position_of(spec: EffectSpec) -> tuple[float, str]:
    """A project's effects open their stage, so that the telephone network still comes last."""
    return _POSITIONS.get(spec.name, _STAGE_STARTS[spec.stage] - 0.5), spec.name


def all_effects(custom: EffectDefinitions) -> dict[str, EffectSpec]:
    specs = [*EFFECTS.values(), *(custom_spec(name, definition) for name, definition in custom.items())]
    return {spec.name: spec for spec in sorted(specs, key=position_of)}


def spec_of(effect: Effect) -> EffectSpec:
    return custom_spec(effect.name, effect.definition) if effect.definition else EFFECTS[effect.name]


def is_known(effect: Effect) -> bool:
    """A later release may have stored an effect that this one lacks."""
    return effect.definition is not None or effect.name in EFFECTS


def check_name(name: str, custom: Collection[str]) -> None:
    if name not in EFFECTS and name not in custom:
        raise InputError(unknown_name("effect", name, [*EFFECTS, *custom]))


def check_effect(effect: Effect, custom: Collection[str] = ()) -> None:
    """Raise InputError, naming the cause, unless it can be applied as written. A slip may be for one of `custom`."""
    if not is_known(effect):
        raise InputError(unknown_name("effect", effect.name, [*EFFECTS, *custom]))
    spec = spec_of(effect)
    _check_value(spec, effect.value)
    _check_cover(spec, effect)
    _check_options(spec, effect.options)


def _check_value(spec: EffectSpec, value: float | None) -> None:
    if spec.limits is None:
        if value is not None:
            raise InputError(f"{spec.name} is on or off, and takes no value")
        return
    if wanted := spec.wanted_in_place_of(value):
        found = "" if value is None else f", not {value:g}"
        raise InputError(f"{spec.name} needs {wanted}{found}")


def _check_cover(spec: EffectSpec, effect: Effect) -> None:
    if spec.scope == "call" and effect.turn is not None:
        raise InputError(f"{spec.name} lasts the whole call, and cannot cover one turn")
    if effect.span and spec.kind == "timing":
        raise InputError(f"{spec.name} is a timing effect, and takes no span")
    if effect.span and effect.span[0] >= effect.span[1]:
        raise InputError(f"the span of {spec.name} must end after it starts")


def _check_options(spec: EffectSpec, options: dict[str, str]) -> None:
    for name, written in options.items():
        if name not in spec.options:
            raise InputError(unknown_name(f"{spec.name} option", name, spec.options))
        option = spec.options[name]
        if option.choices and written not in option.choices:
            raise InputError(f"{spec.name}: {unknown_name(f'`{name}` choice', written, option.choices)}")
        try:
            option.parse(written)
        except ValueError as error:
            raise InputError(f"{spec.name} option `{name}`: {error}") from None
    for name, option in spec.options.items():
        if option.required and name not in options:
            raise InputError(f"{spec.name} needs the option `{name}`")
