"""Checks that a scenario can be understood before anything is done to it."""

from haize_voice.model.case import Case, role_of
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.scenario import Scenario, Turn
from haize_voice.session.prerender import effects_of
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.synthesis import DEFAULT_VOICE, FUZZ_VOICES
from haize_voice.triage.reference import ReferenceListener

_USUAL_ADVICE = "Reword it, loosen its `keep` or choose another voice."
_ADVICE = {"answer": "Change the value or its wording, or choose another voice."}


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
    """Change the voice if fewer turns are then misheard when clean; return warnings for what remains."""
    misheard = _misheard(scenario, shared)
    if misheard and scenario.caller.voice is None:
        for voice in FUZZ_VOICES:
            revoiced = scenario.model_copy(update={"caller": scenario.caller.model_copy(update={"voice": voice})})
            if voice != DEFAULT_VOICE and len(others := _misheard(revoiced, shared)) < len(misheard):
                scenario, misheard = revoiced, others
    return scenario, [
        f"even when clean, turn {hearing.turn} ({hearing.said!r}) is heard as {hearing.heard!r}, "
        f"so hits that depend on it will be unfair. {_ADVICE.get(role_of(hearing.turn), _USUAL_ADVICE)}"
        for hearing in misheard
    ]


def _misheard(scenario: Scenario, shared: SharedModels) -> list[IntelligibilityCheck]:
    reference, case = ReferenceListener(shared), Case.clean(scenario)
    misheard = []
    for turn in case.all_turns():
        if turn.words:
            audio = shared.renderer.cue(turn, effects_of(scenario, case), scenario.caller.voice, case.seed).clip.audio
            # What the cheap listener understands needs no second opinion.
            if not reference.hear_turn(turn, audio, scenario, shared.settings.models.surrogate).understood:
                misheard.append(reference.hear_turn(turn, audio, scenario))
    return [hearing for hearing in misheard if not hearing.understood]
