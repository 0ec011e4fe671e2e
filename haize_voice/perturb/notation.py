"""Effects as they are typed and listed on the command line."""

import re

from haize_voice.model.custom_effect import NO_CUSTOM_EFFECTS, EffectDefinitions
from haize_voice.model.effect import Effect, in_own_unit
from haize_voice.model.errors import InputError
from haize_voice.perturb.catalogue import all_effects, check_effect
from haize_voice.perturb.profiles import profile_names, read_profile

_NEXT_OPTION = re.compile(r",(?=\w+=)")  # any other comma belongs to a path or a sentence


def parse_effect(written: str, custom: EffectDefinitions = NO_CUSTOM_EFFECTS) -> Effect:
    """Read `ulaw`, `babble=10` or `noise=5,path=cafe.wav`."""
    head, *options = _NEXT_OPTION.split(written)
    name, has_value, value = head.partition("=")
    pairs = (option.split("=", 1) for option in options)
    try:
        strength = in_own_unit(name.strip(), value) if has_value else None
    except ValueError as error:
        raise InputError(f"{written}: {error}") from None
    effect = Effect(name=name.strip(), value=strength, options=dict(pairs), definition=custom.get(name.strip()))
    check_effect(effect, custom)
    return effect


def listing(custom: EffectDefinitions) -> str:
    lines = ["Profiles:", *(f"  {name:<17}{read_profile(name).description}" for name in profile_names())]
    lines += ["", "Effects (* needs a live call):"]
    for spec in all_effects(custom).values():
        values = f"{spec.limits[0]:g} to {spec.limits[1]:g} {spec.unit}" if spec.limits else "on or off"
        options = f"; options: {', '.join(spec.options)}" if spec.options else ""
        lines.append(f"  {spec.name + '*' * spec.needs_call:<16} {values:<19} {spec.summary}{options}")
    return "\n".join(lines)
