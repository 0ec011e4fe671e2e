"""A slow answer, up to a long silence."""

from dataclasses import replace

from haize_voice.model.cue import Anchor, Cue
from haize_voice.perturb.spec import EffectContext, TimingSpec


def _delay(cue: Cue, context: EffectContext) -> Cue:
    return replace(cue, anchor=Anchor(event=cue.anchor.event, offset_ms=cue.anchor.offset_ms + round(context.value)))


SPEC = TimingSpec(
    name="delay",
    summary="the turn starts this much later",
    phrase="an answer {:g} ms late",
    neutral=0,
    limits=(0, 120_000),
    mild=500,
    harsh=12_000,
    ordinary=6000,
    curve=2,
    scope="either",
    direct=_delay,
)
