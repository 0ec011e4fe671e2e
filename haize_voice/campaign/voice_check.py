"""Checks that a scenario can be understood before anything is done to it."""

from haize_voice.model.case import Case
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.scenario import Scenario, Turn
from haize_voice.session.prerender import effects_of
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.synthesis import DEFAULT_VOICE, FUZZ_VOICES
from haize_voice.triage.reference import ReferenceListener


def with_recordings_transcribed(scenario: Scenario, shared: SharedModels) -> Scenario:
    """Fill in the words of each `play` turn that gives none."""

    def transcribed(turn: Turn) -> Turn:
        if turn.play is None or turn.text is not None:
            return turn
        listener = shared.listener(shared.settings.models.reference)
        return turn.model_copy(update={"text": listener.transcribe(read_audio(turn.play))})

    caller = scenario.caller
    update = {"turns": tuple(map(transcribed, caller.turns)), "reactions": tuple(map(transcribed, caller.reactions))}
    return scenario.model_copy(update={"caller": caller.model_copy(update=update)})


def with_intelligible_voice(scenario: Scenario, shared: SharedModels) -> tuple[Scenario, list[str]]:
    """Change the voice if that fixes a turn that is misheard when clean; return warnings for what remains."""
    misheard = _misheard(scenario, shared)
    if misheard and scenario.caller.voice is None:
        for voice in FUZZ_VOICES:
            revoiced = scenario.model_copy(update={"caller": scenario.caller.model_copy(update={"voice": voice})})
            if voice != DEFAULT_VOICE and not _misheard(revoiced, shared):
                return revoiced, []
    return scenario, [
        f"{scenario.name}: even when clean, turn {hearing.turn} ({hearing.said!r}) is heard as {hearing.heard!r}, "
        "so hits that depend on it will be unfair. Reword it, loosen its `keep` or choose another voice."
        for hearing in misheard
    ]


def _misheard(scenario: Scenario, shared: SharedModels) -> list[IntelligibilityCheck]:
    reference, case = ReferenceListener(shared), Case.clean(scenario)
    misheard = []
    for turn in case.turns:
        if turn.words and (turn.act or turn.keep):
            audio = shared.renderer.cue(turn, effects_of(scenario, case), scenario.caller.voice, case.seed).clip.audio
            # What the cheap listener understands needs no second opinion.
            if not reference.hear_turn(turn, audio, shared.settings.models.surrogate).understood:
                misheard.append(reference.hear_turn(turn, audio))
    return [hearing for hearing in misheard if not hearing.understood]
