"""Sounds that the caller makes while waiting to take a turn: "mm-hm" and a cough."""

from collections.abc import Callable
from dataclasses import replace

from haize_voice.model.audio import Clip
from haize_voice.model.cue import Anchor, AnchorEvent, Aside, Cue
from haize_voice.model.scenario import SoundName
from haize_voice.perturb.sounds import make_sound
from haize_voice.perturb.spec import EffectContext, TimingSpec


def _aside(name: SoundName, event: AnchorEvent) -> Callable[[Cue, EffectContext], Cue]:
    def add(cue: Cue, context: EffectContext) -> Cue:
        if cue.turn.follows == "caller":  # there is no wait before such a turn
            return cue
        sound = make_sound(name, context.synthesiser, context.voice, context.rng)
        aside = Aside(name, Anchor(event=event, offset_ms=round(context.value)), Clip(sound, len(sound)))
        return replace(cue, asides=(*cue.asides, aside))

    return add


BACKCHANNEL = TimingSpec(
    name="backchannel",
    summary='"mm-hm" this far into the reply before the turn',
    phrase='"mm-hm" {:g} ms into the reply',
    limits=(0, 60_000),
    mild=200,
    harsh=4000,
    ordinary=4000,
    curve=1.5,
    direct=_aside("backchannel", "agent_speaks"),
)

COUGH = TimingSpec(
    name="cough",
    summary="a cough this long after the caller's previous turn",
    phrase="a cough {:g} ms after the previous turn",
    limits=(0, 60_000),
    mild=100,
    harsh=1500,
    ordinary=1500,
    random=True,
    direct=_aside("cough", "caller_done"),
)
