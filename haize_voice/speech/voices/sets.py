"""Named sets of voices, for a search or a sweep to range over."""

from collections.abc import Iterable, Sequence

from haize_voice.model.scenario import RECORDED, Scenario
from haize_voice.speech.synthesis import DEFAULT_VOICE, FUZZ_VOICES, check_voice
from haize_voice.speech.voices import kokoro, piper

RECORDED_SET = "recorded"


def _kokoro(languages: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"kokoro:{name}" for name in kokoro.NAMES if name[0] in set(languages))


_LANGUAGES = {name[0] for name in kokoro.NAMES}
_ENGLISH = {kokoro.AMERICAN, kokoro.BRITISH}

VOICE_SETS: dict[str, tuple[str, ...]] = {
    "default": FUZZ_VOICES,
    "piper": tuple(piper.SHORT_NAMES),
    "kokoro": _kokoro(_LANGUAGES),
    "kokoro-english": _kokoro(_ENGLISH),
    "kokoro-american": _kokoro({kokoro.AMERICAN}),
    "kokoro-british": _kokoro({kokoro.BRITISH}),
    # They read English phonemes. Their makers claim no accent for that, so we name none.
    "kokoro-other-languages": _kokoro(_LANGUAGES - _ENGLISH),
}
SET_NAMES = (*VOICE_SETS, RECORDED_SET)


def check_voice_or_set(name: str) -> None:
    if name not in SET_NAMES:
        check_voice(name, SET_NAMES)


def expand_voices(names: Iterable[str], scenarios: Sequence[Scenario]) -> tuple[str, ...]:
    """Each set gives way to its voices. `recorded` is every speaker whom these scenarios have recordings of."""
    sets = VOICE_SETS | {RECORDED_SET: tuple(voice for one in scenarios for voice in one.caller.recorded_voices)}
    return tuple(dict.fromkeys(voice for name in names for voice in sets.get(name, (name,))))


def own_voice(scenario: Scenario) -> str:
    return scenario.caller.voice or DEFAULT_VOICE


def named_voices(scenarios: Sequence[Scenario], for_the_project: Sequence[str] | None) -> tuple[str, ...]:
    """Those that the user asked for, as against the defaults."""
    own = (voice for one in scenarios for voice in expand_voices(one.fuzz.voices or (), [one]))
    return tuple(dict.fromkeys([*expand_voices(for_the_project or (), scenarios), *own]))


def other_voices(scenario: Scenario, for_the_project: Sequence[str] | None) -> list[str]:
    """Those that a search may put in place of the scenario's own. Its `fuzz.voices` outranks the project's."""
    caller = scenario.caller
    names = next(one for one in (scenario.fuzz.voices, for_the_project, ("default", RECORDED_SET)) if one is not None)
    is_synthesised = caller.goal or any(turn.wordings and not turn.voice for turn in (*caller.turns, *caller.reactions))
    return [
        voice
        for voice in expand_voices(names, [scenario])
        if voice != own_voice(scenario)
        and (voice in caller.recorded_voices if voice.startswith(RECORDED) else is_synthesised)
    ]
