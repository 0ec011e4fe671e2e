"""A list of effects, put in their physical order and given their random streams."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio, Clip, to_samples
from haize_voice.model.base import derive_seed
from haize_voice.model.cue import Cue
from haize_voice.model.custom_effect import EffectStage
from haize_voice.model.effect import Effect
from haize_voice.perturb.catalogue import check_effect, position_of, spec_of
from haize_voice.perturb.dsp import faded, fit, mix
from haize_voice.perturb.spec import EffectContext, EffectSpec, Speaker
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, active_rms, to_gain

EVERY_STAGE: tuple[EffectStage, ...] = ("speaker", "room", "background", "line")
LINE_STAGES: tuple[EffectStage, ...] = ("background", "line")

_NOMINAL_RMS = to_gain(SPEECH_LEVEL_DBFS)
_NOMINAL_PEAK = _NOMINAL_RMS * to_gain(15)


@dataclass(frozen=True)
class Chain:
    """The effects on one attempt at one turn."""

    effects: Sequence[Effect]
    synthesiser: Speaker
    seed: int
    turn_id: str
    attempt: int = 0
    voice: str | None = None

    def __post_init__(self) -> None:
        for effect in self.effects:
            check_effect(effect)

    def contexts(self, name: str) -> list[EffectContext]:
        return [context for spec, _, context in self._steps() if spec.name == name]

    def has(self, stage: EffectStage) -> bool:
        return any(spec.stage == stage for spec, _, _ in self._steps())

    def process(self, audio: Audio, stages: Collection[EffectStage] = EVERY_STAGE, *, speech: bool = True) -> Clip:
        """Without `speech`, noise has the level that it would have under nominal speech."""
        speech_samples, level = len(audio), None
        lost: set[int] = set()
        for spec, effect, context in self._steps():
            if spec.process is None or spec.stage not in stages or not len(audio):
                continue
            if speech and (spec.stage in LINE_STAGES or spec.mixes_at_snr):
                # Measured once, before the first noise, so that no noise changes the level of another.
                level = level or _speech_level(audio[:speech_samples])
                context = replace(context, speech_rms=level[0], speech_peak=level[1])
            if spec.loses_frames:
                lost.update(_lost_frames(len(audio), spec, context, effect.span))
            context, samples = replace(context, is_speech=speech, is_span=effect.span is not None), len(audio)
            audio = _process_span(audio, spec, context, effect.span) if effect.span else spec.process(audio, context)
            if spec.stretches:
                speech_samples = round(speech_samples * len(audio) / samples)
        return Clip(audio.clip(-1, 1), speech_samples, tuple(sorted(lost)))

    def direct(self, cue: Cue) -> Cue:
        for spec, _, context in self._steps():
            if spec.direct:
                cue = spec.direct(cue, context)
        return cue

    def _steps(self) -> Iterator[tuple[EffectSpec, Effect, EffectContext]]:
        uses: Counter[str] = Counter()
        for effect in sorted(self.effects, key=lambda effect: position_of(spec_of(effect))):
            spec = spec_of(effect)
            if effect.value is not None and effect.value == spec.neutral:
                continue
            # A second use of an effect needs a stream of its own, or the two noises would add in phase.
            stream = f"{spec.name}#{uses[spec.name]}" if uses[spec.name] else spec.name
            uses[spec.name] += 1
            yield spec, effect, self._context(spec, effect, stream)

    def _context(self, spec: EffectSpec, effect: Effect, stream: str) -> EffectContext:
        return EffectContext(
            value=effect.value or 0.0,
            options=spec.options_of(effect),
            rng=np.random.default_rng(derive_seed(self.seed, self.turn_id, self.attempt, stream)),
            call_rng=np.random.default_rng(derive_seed(self.seed, stream)),
            synthesiser=self.synthesiser,
            voice=self.voice,
            speech_rms=_NOMINAL_RMS,
            speech_peak=_NOMINAL_PEAK,
            attempt=self.attempt,
        )


def _speech_level(speech: Audio) -> tuple[float, float]:
    rms = active_rms(speech)
    return (rms, float(np.abs(speech).max())) if rms > 0 else (_NOMINAL_RMS, _NOMINAL_PEAK)


def _lost_frames(samples: int, spec: EffectSpec, context: EffectContext, span_ms: tuple[int, int] | None) -> list[int]:
    """The same draws on a signal that is never zero, since the clip has silences of its own."""
    assert spec.process is not None
    ones, same = np.ones(samples, np.float32), replace(context, rng=deepcopy(context.rng))
    left = _process_span(ones, spec, same, span_ms) if span_ms else spec.process(ones, same)
    peaks = np.maximum.reduceat(np.abs(left), np.arange(0, samples, FRAME_SAMPLES))
    return [int(place) for place in np.flatnonzero(peaks == 0)]


def _process_span(audio: Audio, spec: EffectSpec, context: EffectContext, span_ms: tuple[int, int]) -> Audio:
    start, end = map(to_samples, span_ms)
    dry = audio[start:end]
    if spec.process is None or not len(dry):
        return audio
    wet = spec.process(dry, context)
    if spec.stretches and len(wet) != len(dry):
        return np.concatenate([audio[:start], wet, audio[end:]])
    return mix(audio, faded(wet - fit(dry, len(wet))), start)
