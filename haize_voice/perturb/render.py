"""Turns a planned turn into the audio and timing that go down the line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from haize_voice.model.audio import Audio, Clip, silence, to_samples
from haize_voice.model.base import derive_seed
from haize_voice.model.case import PlannedTurn
from haize_voice.model.cue import Anchor, Aside, Cue, LineTiming
from haize_voice.model.effect import Effect
from haize_voice.perturb.catalogue import check_effect, spec_of
from haize_voice.perturb.chain import EVERY_STAGE, LINE_STAGES, Chain
from haize_voice.perturb.dsp import as_audio, close_loop
from haize_voice.perturb.recordings import levelled_recording
from haize_voice.perturb.sounds import TONES, keypad_tones, make_sound
from haize_voice.perturb.spec import Speaker
from haize_voice.perturb.timing.line import line_timing
from haize_voice.perturb.timing.pause import is_made, pause_recording, speak_with_pauses

_BED_SAMPLES = to_samples(8000)
_BED_SEAM_SAMPLES = to_samples(100)
_BED_SETTLING_SAMPLES = to_samples(100)


class Renderer:
    """It keeps no state of its own, so threads may share it. The same arguments give the same audio."""

    def __init__(self, synthesiser: Speaker) -> None:
        self._synthesiser = synthesiser

    def cue(self, turn: PlannedTurn, effects: Sequence[Effect], voice: str | None, seed: int, attempt: int = 0) -> Cue:
        """Render a turn under its own effects and those of the call's that cover it. Each attempt has new noise."""
        covering = [effect for effect in effects if effect.turn in (None, turn.id)]
        covering += [effect.model_copy(update={"turn": turn.id}) for effect in turn.effects]
        chain = Chain(covering, self._synthesiser, seed, turn.id, attempt, turn.voice or voice)
        anchor = Anchor(event="caller_done" if turn.follows == "caller" else "agent_done")
        cue = chain.direct(Cue(turn, self._clip(turn, chain), anchor))
        return replace(
            cue,
            asides=tuple(_down_the_line(aside, chain) for aside in cue.asides),
            interjections=tuple(_down_the_line(aside, chain) for aside in cue.interjections),
        )

    def bed(self, effects: Sequence[Effect], seed: int) -> Audio | None:
        """The loop heard between turns; None where the line is silent."""
        chain = Chain(_lasting(effects), self._synthesiser, seed, "bed")
        if not chain.has("background"):
            return None
        quiet = silence(_BED_SAMPLES + _BED_SEAM_SAMPLES + 2 * _BED_SETTLING_SAMPLES)
        noise = chain.process(quiet, LINE_STAGES, speech=False).audio
        return close_loop(noise[_BED_SETTLING_SAMPLES:-_BED_SETTLING_SAMPLES], _BED_SEAM_SAMPLES).clip(-1, 1)

    def line_timing(self, effects: Sequence[Effect]) -> LineTiming:
        for effect in effects:
            check_effect(effect)
        return line_timing(effects)

    def apply(self, audio: Audio, effects: Sequence[Effect], seed: int) -> Audio:
        """Treat a whole file as one turn, at its own level. Effects that need a live call do nothing."""
        chain = Chain([effect for effect in effects if effect.turn is None], self._synthesiser, seed, "file")
        finite = np.nan_to_num(as_audio(audio), posinf=1.0, neginf=-1.0)
        return chain.process(pause_recording(finite, "", chain.contexts("pause"))).audio

    def _clip(self, turn: PlannedTurn, chain: Chain) -> Clip:
        pauses = [pause for pause in chain.contexts("pause") if is_made(pause)]
        if turn.say:
            speech = speak_with_pauses(turn.say, pauses, lambda text: self._synthesiser.speak(text, chain.voice))
            return chain.process(speech)
        if turn.play:
            recording = levelled_recording(Path(turn.play))
            return chain.process(pause_recording(recording, turn.words, pauses))
        if turn.sound:
            rng = np.random.default_rng(derive_seed(chain.seed, turn.id, chain.attempt, "sound"))
            sound = make_sound(turn.sound, self._synthesiser, chain.voice, rng)
            return chain.process(sound, LINE_STAGES if turn.sound in TONES else EVERY_STAGE, speech=False)
        if turn.press and turn.tones:
            return chain.process(keypad_tones(turn.press), LINE_STAGES, speech=False)
        if turn.wait and _differs_from_bed(chain.effects):
            noise = chain.process(silence(to_samples(turn.wait)), ("room", *LINE_STAGES), speech=False)
            return Clip(noise.audio[: to_samples(turn.wait)], 0)
        return Clip(silence(0), 0)


def _lasting(effects: Sequence[Effect]) -> list[Effect]:
    return [effect for effect in effects if effect.turn is None and effect.span is None]


def _differs_from_bed(effects: Sequence[Effect]) -> bool:
    return any(spec_of(effect).process and (effect.turn or effect.span) for effect in effects)


def _down_the_line(aside: Aside, turn_chain: Chain) -> Aside:
    """An aside is apart from its turn, so it has only the acoustics of the whole call."""
    acoustics = [effect for effect in _lasting(turn_chain.effects) if spec_of(effect).kind == "acoustics"]
    chain = replace(turn_chain, effects=acoustics, turn_id=f"{turn_chain.turn_id}/{aside.name}")
    return replace(aside, clip=chain.process(aside.clip.audio, speech=False))
