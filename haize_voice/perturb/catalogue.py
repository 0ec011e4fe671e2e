"""Every effect, in the order in which they apply."""

from haize_voice.model.effect import EFFECT_UNITS, Effect
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.perturb import acoustics, timing
from haize_voice.perturb.spec import EffectSpec
from haize_voice.runtime.discovery import defined_in

_DEFINED = {spec.name: spec for package in (acoustics, timing) for spec in defined_in(package, EffectSpec)}
EFFECTS = {name: _DEFINED[name] for name in EFFECT_UNITS}


def spec_of(effect: Effect) -> EffectSpec:
    return EFFECTS[effect.name]


def check_effect(effect: Effect) -> None:
    """Raise InputError, naming the cause, unless the effect can be applied as written."""
    if effect.name not in EFFECTS:
        raise InputError(unknown_name("effect", effect.name, EFFECTS))
    spec = EFFECTS[effect.name]
    _check_value(spec, effect.value)
    _check_cover(spec, effect)
    _check_options(spec, effect.options)


def _check_value(spec: EffectSpec, value: float | None) -> None:
    if spec.limits is None:
        if value is not None:
            raise InputError(f"{spec.name} is on or off, and takes no value")
        return
    lowest, highest = spec.limits
    if value is None or not lowest <= value <= highest:
        found = "" if value is None else f", not {value:g}"
        raise InputError(f"{spec.name} needs a value from {lowest:g} to {highest:g} ({spec.unit}){found}")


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
