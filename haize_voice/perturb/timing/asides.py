"""Sounds that the caller makes without taking a turn: "mm-hm", a cough, or a few words that say nothing."""

from collections.abc import Callable
from dataclasses import replace

from haize_voice.language.waiting import INTERJECTIONS
from haize_voice.model.audio import Clip
from haize_voice.model.cue import Anchor, AnchorEvent, Aside, Cue
from haize_voice.model.scenario import SoundName
from haize_voice.perturb.options import one_of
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


def _interject(cue: Cue, context: EffectContext) -> Cue:
    if context.attempt or cue.turn.hang_up:  # A turn that had to be said again gets its reply in peace.
        return cue
    kind = context.options["with"]
    if words := INTERJECTIONS.get(kind):
        sound = context.synthesiser.speak(words, context.voice)
    else:
        sound = make_sound(
            "cough" if kind == "cough" else "backchannel", context.synthesiser, context.voice, context.rng
        )
    anchor = Anchor.model_validate({"event": context.options["after"], "offset_ms": round(context.value)})
    return replace(cue, interjections=(*cue.interjections, Aside(words or kind, anchor, Clip(sound, len(sound)))))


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

INTERJECTION = TimingSpec(
    name="interjection",
    summary="the caller breaks in with nothing to say, this far into the reply to the turn",
    phrase="an interjection {:g} ms into the reply",
    limits=(0, 60_000),
    mild=0,
    harsh=4000,
    ordinary=4000,
    curve=2,
    options={
        "with": one_of(*INTERJECTIONS, "backchannel", "cough"),
        "after": one_of("agent_speaks", "agent_sent", "tool_call", "caller_done"),
    },
    opening_only=True,
    direct=_interject,
)
