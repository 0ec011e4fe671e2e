"""Text into the caller's speech."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import Audio, from_int16, silence, to_int16, to_samples
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.settings import Endpoint
from haize_voice.runtime.cache import result_cache
from haize_voice.runtime.memo import Memo, content_key
from haize_voice.speech.level import normalise_speech, trim_quiet
from haize_voice.speech.voices import endpoint as endpoint_voices
from haize_voice.speech.voices import piper, system

DEFAULT_VOICE = "ljspeech"
FUZZ_VOICES = ("ljspeech", "john")
"""The voices that a search tries unasked. `cori` costs several times as much CPU."""

LONGEST_TEXT_CHARACTERS = 5_000
_ELLIPSIS_MS = 600
_MEMORY_BYTES = 32 * 2**20
_SPEECH_VERSION = "3"  # Raise it when the same text would sound different, to leave cached speech behind.


def check_voice(name: str) -> None:
    """Raise InputError unless this names a voice. Nothing is downloaded or loaded."""
    source, _, rest = name.partition(":")
    if source == "system" or (source == "endpoint" and rest) or piper.is_piper_voice(name):
        return
    others = ["system", "system:NAME", "endpoint:NAME", "a Piper name such as en_US-amy-medium", "an .onnx file"]
    raise InputError(unknown_name("voice", name, [*piper.SHORT_NAMES, *others]))


def load_voice(name: str) -> None:
    """Do now what would otherwise happen on the voice's first uncached words."""
    if piper.is_piper_voice(name):
        piper.load(name)


def _with_pauses(words: str, speak: Callable[[str], Audio]) -> Audio:
    """Voices hurry over an ellipsis. A comma in its place keeps the voice from falling, as it would at the end."""
    *phrases, last = re.split(r"(?<=\w)(?:\.{3}|…) ?(?=\w)", words)
    said = [normalise_speech(trim_quiet(speak(phrase))) for phrase in (*(f"{each}," for each in phrases), last)]
    return np.concatenate([part for audio in said for part in (silence(to_samples(_ELLIPSIS_MS)), audio)][1:])


class Synthesiser:
    """Speaks in any voice, from any thread. The same text and voice give the same samples."""

    def __init__(self, endpoint: Endpoint | None = None) -> None:
        self._endpoint = endpoint
        self._memo = Memo(result_cache("speech"), _MEMORY_BYTES)

    def speak(self, text: str, voice: str | None = None) -> Audio:
        """Speech at the standard level, with no silence at either end. Text with nothing to say gives no samples."""
        identity, speak = self._source(voice or DEFAULT_VOICE)
        if len(text) > LONGEST_TEXT_CHARACTERS:
            raise InputError(f"cannot speak {len(text):,} characters at once; the limit is {LONGEST_TEXT_CHARACTERS:,}")
        words = " ".join("".join(each if each.isprintable() else " " for each in to_spoken(text)).split())
        if not any(character.isalnum() for character in words):
            return silence(0)
        samples = self._memo.get(
            content_key(_SPEECH_VERSION, identity, words),
            lambda: to_int16(_with_pauses(words, speak)).tobytes(),
        )
        return from_int16(np.frombuffer(samples, "<i2"))

    def _source(self, voice: str) -> tuple[str, Callable[[str], Audio]]:
        """What identifies a voice in the cache, and how to make it speak."""
        check_voice(voice)
        source, _, name = voice.partition(":")
        if source == "system":
            return voice, partial(system.speak, name=name)
        if source != "endpoint":
            return piper.identity(voice), partial(piper.speak, voice=voice)
        if self._endpoint is None or self._endpoint.url is None:
            raise InputError(f"the voice {voice!r} needs `speech:` with a url and a model in haize-voice.yaml")
        identity = f"{voice} {self._endpoint.url} {self._endpoint.model}"
        return identity, partial(endpoint_voices.speak, name=name, endpoint=self._endpoint)
