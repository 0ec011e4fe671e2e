"""Frames stop in the middle of a word."""

from dataclasses import replace

from haize_voice.model.audio import FRAME_MS, Audio
from haize_voice.model.cue import Cue, Stall
from haize_voice.perturb.dsp import frame_energies
from haize_voice.perturb.options import Option, duration_ms
from haize_voice.perturb.spec import EffectContext, TimingSpec


def _mid_word_ms(speech: Audio) -> int:
    """The loudest frame of the last third: surely inside a word, and late enough to leave most of the meaning."""
    energies = frame_energies(speech)
    first = len(energies) * 2 // 3
    return (first + int(energies[first:].argmax())) * FRAME_MS if len(energies) else 0


def _stall(cue: Cue, context: EffectContext) -> Cue:
    speech = cue.clip.audio[: cue.clip.speech_samples]
    at_ms = duration_ms(context.options["at"]) if "at" in context.options else _mid_word_ms(speech)
    return replace(cue, stall=Stall(at_ms=at_ms, duration_ms=round(context.value)))


SPEC = TimingSpec(
    name="stall",
    summary="no frames for this long, from the middle of a word",
    phrase="frames stalled for {:g} ms",
    neutral=0,
    limits=(0, 120_000),
    mild=100,
    harsh=6000,
    ordinary=1000,
    curve=2,
    options={"at": Option(duration_ms)},
    direct=_stall,
)
