"""Checks that a scenario can be understood before anything is done to it."""

from typing import TypeVar

from haize_voice.campaign.voice_choice import check_words
from haize_voice.model.case import Case, role_of
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.recorded_turns import in_recorded_words
from haize_voice.model.scenario import RecordedTurn, Scenario, Turn
from haize_voice.session.prerender import spoken_cue
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.passages import Effort
from haize_voice.speech.synthesis import DEFAULT_VOICE, FUZZ_VOICES

_Played = TypeVar("_Played", Turn, RecordedTurn)

_EFFORTS: tuple[Effort, ...] = ("once", "wide")
_USUAL_ADVICE = "Reword it, loosen its `keep` or choose another voice."
_ADVICE = {"answer": "Change the value or its wording, or choose another voice."}


def with_recordings_transcribed(scenario: Scenario, shared: SharedModels) -> Scenario:
    """Fill in the words of each recording that gives none."""

    def transcribed(turn: _Played) -> _Played:
        if turn.play is None or turn.text is not None:
            return turn
        listener = shared.listener(shared.settings.models.reference)
        return turn.model_copy(update={"text": listener.transcribe(read_audio(turn.play))})

    caller = scenario.caller
    update = {key: tuple(map(transcribed, getattr(caller, key))) for key in ("turns", "reactions", "recordings")}
    scenario = scenario.model_copy(update={"caller": caller.model_copy(update=update)})
    for recording in scenario.caller.recordings:
        check_words(recording, scenario, "If it was misheard, give its words under `text`.")
    return scenario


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
        f"so hits that depend on it may be unfair. {_ADVICE.get(role_of(hearing.turn), _USUAL_ADVICE)}"
        for hearing in misheard
    ]


def _misheard(scenario: Scenario, shared: SharedModels) -> list[IntelligibilityCheck]:
    """By the listener alone: the reference is a large download, which a run with no hit may never need."""
    case, misheard = in_recorded_words(scenario, Case.clean(scenario)), []
    for turn in (turn for turn in case.all_turns() if turn.words):
        audio = spoken_cue(shared.renderer, scenario, case, turn).clip.audio
        for effort in _EFFORTS:
            if turn.margin_in(heard := shared.listener().transcribe(audio, effort), scenario) > 0:
                break
        else:
            misheard.append(IntelligibilityCheck(turn=turn.id, said=turn.words, heard=heard, understood=False))
    return misheard
