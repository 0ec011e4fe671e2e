"""Text into the caller's speech."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import Audio, from_int16, silence, to_int16, to_samples
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.scenario import RECORDED
from haize_voice.model.settings import Settings
from haize_voice.runtime.cache import result_cache
from haize_voice.runtime.memo import Memo, content_key
from haize_voice.speech.level import normalise_speech, trim_quiet
from haize_voice.speech.voices import endpoint as endpoint_voices
from haize_voice.speech.voices import kokoro, piper, system
from haize_voice.speech.voices.sentences import Sentence, speak_sentences
from haize_voice.speech.voices.voice_model import VoiceModel

DEFAULT_VOICE = "ljspeech"
FUZZ_VOICES = ("ljspeech", "john")
"""The voices that a search tries unasked. `cori` and Kokoro's cost several times as much CPU."""

LONGEST_TEXT_CHARACTERS = 5_000
_ELLIPSIS_MS = 600
_MEMORY_BYTES = 32 * 2**20
_SPEECH_VERSION = "3"  # Raise it when the same text would sound different, to leave cached speech behind.


def check_voice(name: str, also_known: Iterable[str] = ()) -> None:
    """Raise InputError unless this names a voice. Nothing is downloaded or loaded."""
    source, _, rest = name.partition(":")
    if source == "kokoro":
        kokoro.check_name(rest)
    elif not (source == "system" or (source in ("endpoint", "recorded") and rest) or piper.is_piper_voice(name)):
        others = ["system", "system:NAME", "endpoint:NAME", "a Piper name such as en_US-amy-medium", "an .onnx file"]
        others += [f"kokoro:{name}" if name in kokoro.NAMES else "kokoro:NAME", "recorded:SPEAKER", *also_known]
        raise InputError(unknown_name("voice", name, [*piper.SHORT_NAMES, *others]))


def synthetic_voice(voice: str | None) -> str:
    """The default voice says whatever a recorded speaker did not."""
    return voice if voice and not voice.startswith(RECORDED) else DEFAULT_VOICE


def _with_pauses(words: str, speak: Callable[[str], Audio]) -> Audio:
    """Voices hurry over an ellipsis. A comma in its place keeps the voice from falling, as it would at the end."""
    *phrases, last = re.split(r"(?<=\w)(?:\.{3}|…) ?(?=\w)", words)
    said = [normalise_speech(trim_quiet(speak(phrase))) for phrase in (*(f"{each}," for each in phrases), last)]
    return np.concatenate([part for audio in said for part in (silence(to_samples(_ELLIPSIS_MS)), audio)][1:])


class Synthesiser:
    """Speaks in any voice, from any thread. The same text and voice give the same samples."""

    def __init__(self, settings: Settings | None = None) -> None:
        self._endpoint = settings.speech if settings else None
        self._kokoro = kokoro.kokoro_files(settings.models.kokoro if settings else None)
        self._memo = Memo(result_cache("speech"), _MEMORY_BYTES)

    def speak(self, text: str, voice: str | None = None) -> Audio:
        """Speech at the standard level, with no silence at either end. Text with nothing to say gives no samples."""
        identity, speak = self._source(synthetic_voice(voice))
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

    def fetch(self, voices: Iterable[str]) -> None:
        """Download their files without loading them, and raise for one that could not speak."""
        for voice in map(synthetic_voice, voices):
            self._source(voice)
            if voice.startswith("kokoro:"):
                self._kokoro.fetch(voice.removeprefix("kokoro:"))
            elif piper.is_piper_voice(voice):
                piper.fetch(voice)

    def model_of(self, voice: str | None) -> VoiceModel | None:
        """Absent for a voice that runs outside this process."""
        if (voice := synthetic_voice(voice)).startswith("kokoro:"):
            return self._kokoro.model
        return piper.model_of(voice) if piper.is_piper_voice(voice) else None

    def _by_sentence(
        self, identity: str, split: Callable[[str], Iterable[Sentence]]
    ) -> tuple[str, Callable[[str], Audio]]:
        return identity, lambda words: speak_sentences(split(words), self._memo, f"{_SPEECH_VERSION} {identity}")

    def _source(self, voice: str) -> tuple[str, Callable[[str], Audio]]:
        """What identifies a voice in the cache, and how to make it speak."""
        check_voice(voice)
        source, _, name = voice.partition(":")
        if source == "system":
            return voice, partial(system.speak, name=name)
        if source == "kokoro":
            return self._by_sentence(self._kokoro.identity(name), partial(self._kokoro.sentences, name=name))
        if source != "endpoint":
            return self._by_sentence(piper.identity(voice), partial(piper.sentences, voice=voice))
        if self._endpoint is None or self._endpoint.url is None:
            raise InputError(f"the voice {voice!r} needs `speech:` with a url and a model in haize-voice.yaml")
        identity = f"{voice} {self._endpoint.url} {self._endpoint.model}"
        return identity, partial(endpoint_voices.speak, name=name, endpoint=self._endpoint)
