"""Refuses before the first call any voice that was asked for and could not speak."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from haize_voice.files.problems import KeyPath
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.recorded_turns import mismatches
from haize_voice.model.scenario import RECORDED, RecordedTurn, Scenario
from haize_voice.perturb.recordings import levelled_recording
from haize_voice.speech.synthesis import check_voice
from haize_voice.speech.voices.sets import check_voice_or_set, expand_voices


def check_chosen_voices(names: Sequence[str], scenarios: Sequence[Scenario]) -> None:
    """For voices and sets that these scenarios are to range over."""
    for name in names:
        check_voice_or_set(name)
    if names and not expand_voices(names, scenarios):
        raise InputError("there is no recorded voice to try; list people's clips under `caller.recordings`")
    for name in names:
        check_recorded(name, scenarios)


def check_recorded(voice: str, scenarios: Sequence[Scenario]) -> None:
    known = {one for scenario in scenarios for one in scenario.caller.recorded_voices}
    if voice.startswith(RECORDED) and voice not in known:
        where = scenarios[0].name if len(scenarios) == 1 else "any scenario"
        raise InputError(f"not in the `caller.recordings` of {where}: {unknown_name('voice', voice, known)}")


def check_voices_of(scenario: Scenario) -> Iterator[KeyPath]:
    """Yield each key just before checking it."""
    caller, seen = scenario.caller, set()
    yield ("fuzz", "voices")
    check_chosen_voices(scenario.fuzz.voices or (), [scenario])
    if caller.voice:
        yield ("caller", "voice")
        check_voice(caller.voice)
        check_recorded(caller.voice, [scenario])
    for position, recording in enumerate(caller.recordings):
        yield ("caller", "recordings", position)
        if (recording.speaker, recording.turn) in seen:
            raise InputError(f"{recording.speaker} has two recordings of turn {recording.turn}; name another speaker")
        seen.add((recording.speaker, recording.turn))
        check_words(recording, scenario)
        yield ("caller", "recordings", position, "play")
        levelled_recording(Path(recording.play))


def check_words(recording: RecordedTurn, scenario: Scenario, advice: str = "") -> None:
    turns = {turn.id: turn for turn in Case.clean(scenario).all_turns() if turn.say or turn.play}
    if recording.turn not in turns:
        raise InputError(unknown_name("spoken turn", recording.turn, turns))
    if (text := recording.text) is None:
        return
    problems = mismatches(text, turns[recording.turn], scenario) if any(map(str.isalnum, text)) else ["has no words"]
    for problem in problems:
        what = f"{recording.speaker}'s recording of turn {recording.turn} in {scenario.name}"
        raise InputError(f"{what}, {text!r}, {problem}. {advice or 'Make the scenario and the recording agree.'}")
