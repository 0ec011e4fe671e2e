"""Speech into text: Whisper behind voice detection, remembered by content."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from haize_voice.model.audio import Audio, to_int16, to_ms, to_samples
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.hub import result_cache
from haize_voice.speech.level import normalise_speech, sounding_span
from haize_voice.speech.memo import Memo, content_key, load_once
from haize_voice.speech.packing import Pack, pack_speech
from haize_voice.speech.whisper.decoding import decode_safely, first_window_samples
from haize_voice.speech.whisper.engine import Decoded, Engine
from haize_voice.speech.whisper.features import FULL_WINDOW_SAMPLES
from haize_voice.speech.whisper.files import model_source

BACKENDS = ("ctranslate2", "openai-whisper")
DEVICES = ("auto", "cpu", "cuda")
_MEMORY_BYTES = 4 * 2**20
_MOST_SCORED_TOKENS = 440
_SURELY_SPEECH = 0.9
_LEAST_JOINT_CHANCE = 0.25
_LISTENING_VERSION = "4"  # Raise it when the same audio would be heard differently, to leave cached text behind.


@dataclass(frozen=True)
class Heard:
    text: str
    confidence: float
    """The geometric mean of the tokens' probabilities; 0 when there was no speech."""

    unclear: bool = False
    """Somebody spoke and could not be made out, so `text` may lack words, hold wrong ones or be empty."""


@dataclass(frozen=True)
class Word:
    text: str
    start_ms: int
    end_ms: int


class Listener:
    """One Whisper model, for any number of threads. Silence around a clip does not change what is heard in it."""

    def __init__(self, engine: Engine, memo: Memo) -> None:
        self._engine, self._memo = engine, memo

    def private(self) -> "Listener":
        """The same model, keeping nothing on disk: for the recordings of real people."""
        return Listener(self._engine, Memo(None, _MEMORY_BYTES))

    def transcribe(self, audio: Audio) -> str:
        """The words in audio of any length; none for silence, noise or tones."""
        return self.hear(audio).text

    def hear(self, audio: Audio) -> Heard:
        return Heard(*self._remembered(audio, self._hear, "hear"))

    def words(self, audio: Audio) -> list[Word]:
        """Each word with its punctuation, timed from the start of the audio."""
        offset_ms = to_ms(sounding_span(audio)[0])
        timed = self._remembered(audio, self._words, "words")
        return [Word(text, offset_ms + start_ms, offset_ms + end_ms) for text, start_ms, end_ms in timed]

    def preference(self, audio: Audio, text: str, rivals: Sequence[str]) -> float:
        """The log-likelihood of `text` minus that of the likeliest rival; without rivals, its mean for a token.

        Only the first 30 seconds count.
        """
        texts = [text, *rivals]
        return float(self._remembered(audio, lambda clip: self._preference(clip, texts), "preference", *texts))

    def _remembered(self, audio: Audio, compute: Callable[[Audio], Any], *question: str) -> Any:
        clip = audio[slice(*sounding_span(audio))]
        key = content_key(_LISTENING_VERSION, self._engine.identity, to_int16(clip).tobytes(), *question)
        return json.loads(self._memo.get(key, lambda: json.dumps(compute(clip)).encode()))

    def _decode(self, pack: Pack) -> tuple[Any, Decoded]:
        """Silero lets some sneezes and distant chatter through. Where it and Whisper both doubt, there are no words."""
        encoded, decoded = decode_safely(self._engine, pack.audio)
        joint_chance = pack.speech_chance * math.exp(decoded.mean_log_probability)
        if pack.speech_chance < _SURELY_SPEECH and joint_chance < _LEAST_JOINT_CHANCE:
            return encoded, Decoded([], 0.0)
        return encoded, decoded

    def _hear(self, clip: Audio) -> tuple[str, float]:
        parts = [self._decode(pack)[1] for pack in pack_speech(clip)]
        text = " ".join(" ".join(self._engine.tokenizer.decode(part.tokens) for part in parts).split())
        if not any(character.isalnum() for character in text):
            return "", 0.0
        log_probability = sum(part.mean_log_probability * len(part.tokens) for part in parts)
        return text, math.exp(log_probability / sum(len(part.tokens) for part in parts))

    def _words(self, clip: Audio) -> list[tuple[str, int, int]]:
        return [word for pack in pack_speech(clip) for word in self._words_of(pack)]

    def _words_of(self, pack: Pack) -> list[tuple[str, int, int]]:
        encoded, decoded = self._decode(pack)
        tokens, tokenizer = decoded.tokens, self._engine.tokenizer
        if not tokens:
            return []
        starts_ms = self._engine.token_starts_ms(encoded, tokens, len(pack.audio))
        firsts = [index for index, token in enumerate(tokens) if not index or tokenizer.decode([token])[:1] == " "]
        words = []
        for first, after in zip(firsts, [*firsts[1:], len(tokens)], strict=True):
            start, end = pack.place(to_samples(starts_ms[first]), to_samples(starts_ms[after]))
            words.append((tokenizer.decode(tokens[first:after]).strip(), to_ms(start), to_ms(end)))
        return [word for word in words if any(character.isalnum() for character in word[0])]

    def _preference(self, clip: Audio, texts: list[str]) -> float:
        audio = normalise_speech(clip[:FULL_WINDOW_SAMPLES])
        encoded = self._engine.encode(audio, first_window_samples(self._engine, len(audio)))
        tokens = [self._engine.tokenizer.encode(f" {text.strip()}", add_special_tokens=False).ids for text in texts]
        own, *others = self._engine.log_probabilities(encoded, [each[:_MOST_SCORED_TOKENS] for each in tokens])
        return sum(own) - max(map(sum, others)) if others else sum(own) / len(own)


def load_listener(model: str, backend: str = "ctranslate2", device: str = "auto") -> Listener:
    """The process's one listener for a Whisper size, hub id or folder."""
    for what, name, known in (("back end", backend, BACKENDS), ("device", device, DEVICES)):
        if name not in known:
            raise InputError(unknown_name(what, name, known))
    return _shared_listener(model_source(model), backend, device)


def load_engine(source: str, backend: str, device: str) -> Engine:
    if backend == "openai-whisper":
        from haize_voice.speech.whisper.openai_engine import OpenAiEngine

        return OpenAiEngine(source, device)
    from haize_voice.speech.whisper.ctranslate2_engine import CTranslate2Engine

    return CTranslate2Engine(source, device)


@load_once
def _shared_listener(source: str, backend: str, device: str) -> Listener:
    return Listener(load_engine(source, backend, device), Memo(result_cache("transcripts"), _MEMORY_BYTES))
