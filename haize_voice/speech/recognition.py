"""Speech into text: Whisper behind voice detection, remembered by content."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

from haize_voice.model.audio import Audio, to_int16, to_ms
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.runtime.cache import result_cache
from haize_voice.runtime.logs import log
from haize_voice.runtime.memo import Memo, content_key, load_once
from haize_voice.speech.coverage import Word
from haize_voice.speech.dropouts import is_choppy
from haize_voice.speech.level import normalise_speech, sounding_span
from haize_voice.speech.packing import pack_speech
from haize_voice.speech.passages import Effort, language_in, recognise, words_in_recording
from haize_voice.speech.whisper.backend import WhisperBackend
from haize_voice.speech.whisper.decoding import first_window_samples
from haize_voice.speech.whisper.files import model_source
from haize_voice.speech.whisper.lead_in import LONGEST_AUDIO_SAMPLES

BACKENDS = ("ctranslate2", "faster-whisper", "openai-whisper")
DEVICES = ("auto", "cpu", "cuda")
_MEMORY_BYTES = 4 * 2**20
_MOST_SCORED_TOKENS = 440
_LISTENING_VERSION = "10"  # Raise it when the same audio would be heard differently, to leave cached text behind.


@dataclass(frozen=True)
class Heard:
    text: str
    confidence: float
    """The geometric mean of the tokens' probabilities; 0 when there was no speech."""

    unclear: bool = False
    """Somebody spoke and could not be made out, so `text` may lack words, hold wrong ones or be empty."""

    doubtful: bool = False
    """A second listener should confirm this. All that is unclear is doubtful too."""

    language: str = ""
    """The code of another language that it is in, or "und" where no English can be found in it. Both are unclear."""


class Listener:
    """One Whisper model, for any number of threads. Silence around a clip does not change what is heard in it."""

    def __init__(self, backend: WhisperBackend, memo: Memo) -> None:
        self._backend, self._memo = backend, memo

    def private(self) -> "Listener":
        """The same model, keeping nothing on disk: for the recordings of real people."""
        return Listener(self._backend, Memo(None, _MEMORY_BYTES))

    def transcribe(self, audio: Audio, effort: Effort = "accurate") -> str:
        """The words in audio of any length; none for silence, noise or tones."""
        return self.hear(audio, effort).text

    def hear(self, audio: Audio, effort: Effort = "accurate") -> Heard:
        return Heard(*self._recognised(audio, effort)["heard"])

    def words(self, audio: Audio) -> list[Word]:
        """Each word that `hear` gives, with its punctuation, timed from the start of the audio."""
        offset_ms = to_ms(sounding_span(audio)[0])
        timed = self._recognised(audio, "accurate")["words"]
        return [Word(text, offset_ms + start_ms, offset_ms + end_ms) for text, start_ms, end_ms in timed]

    def unclear_spans_ms(self, audio: Audio) -> list[tuple[int, int]]:
        """Where the speech lies that `hear` could not make out."""
        offset_ms = to_ms(sounding_span(audio)[0])
        return [(offset_ms + start, offset_ms + end) for start, end in self._recognised(audio, "accurate")["unclear"]]

    def preference(self, audio: Audio, text: str, rivals: Sequence[str]) -> float:
        """The log-likelihood of `text` minus that of the likeliest rival; without rivals, its mean for a token.

        Only the first 20 seconds count.
        """
        texts = [text, *rivals]
        return float(self._remembered(audio, lambda clip: self._preference(clip, texts), "preference", *texts))

    def _remembered(self, audio: Audio, compute: Callable[[Audio], Any], *question: str) -> Any:
        clip = audio[slice(*sounding_span(audio))]
        key = content_key(_LISTENING_VERSION, self._backend.identity, to_int16(clip).tobytes(), *question)
        return json.loads(self._memo.get(key, lambda: json.dumps(compute(clip)).encode()))

    def _recognised(self, audio: Audio, effort: Effort) -> Any:
        return self._remembered(audio, lambda clip: self._recognise(clip, effort), "recognise", effort)

    def _recognise(self, clip: Audio, effort: Effort) -> dict[str, Any]:
        passages = [passage for pack in pack_speech(clip) for passage in recognise(self._backend, pack, effort)]
        parts = [passage.decoded for passage in passages]
        text = " ".join(" ".join(self._backend.tokenizer.decode(part.tokens) for part in parts).split())
        log_probability = sum(part.mean_log_probability * len(part.tokens) for part in parts)
        confidence = math.exp(log_probability / sum(len(part.tokens) for part in parts)) if text else 0.0
        unclear = [one.pack.spans for one in passages if one.unclear or (one.words and is_choppy(one.pack.audio))]
        doubtful = bool(unclear) or any(passage.doubtful for passage in passages)
        return {
            "heard": astuple(Heard(text, confidence, bool(unclear), doubtful, language_in(passages))),
            "words": [astuple(word) for passage in passages for word in words_in_recording(passage)],
            "unclear": [(to_ms(spans[0][0]), to_ms(spans[-1][1])) for spans in unclear],
        }

    def _preference(self, clip: Audio, texts: list[str]) -> float:
        audio = normalise_speech(clip[:LONGEST_AUDIO_SAMPLES])
        encoded = self._backend.encode(audio, first_window_samples(self._backend, len(audio)))
        tokens = [self._backend.tokenizer.encode(f" {text.strip()}", add_special_tokens=False).ids for text in texts]
        own, *others = self._backend.log_probabilities(encoded, [each[:_MOST_SCORED_TOKENS] for each in tokens])
        return sum(own) - max(map(sum, others)) if others else sum(own) / len(own)


def load_listener(model: str, backend: str = "ctranslate2", device: str = "auto") -> Listener:
    """The process's one listener for a Whisper size, hub id or folder."""
    for what, name, known in (("back end", backend, BACKENDS), ("device", device, DEVICES)):
        if name not in known:
            raise InputError(unknown_name(what, name, known))
    return _shared_listener(model_source(model), backend, device)


def load_backend(source: str, name: str, device: str) -> WhisperBackend:
    if name == "openai-whisper":
        from haize_voice.speech.whisper.openai_backend import OpenAiBackend

        return OpenAiBackend(source, device)
    if name == "faster-whisper":
        from haize_voice.speech.whisper.faster_whisper_backend import FasterWhisperBackend

        return FasterWhisperBackend(source, device)
    from haize_voice.speech.whisper.ctranslate2_backend import CTranslate2Backend

    return CTranslate2Backend(source, device)


@load_once
def _shared_listener(source: str, backend: str, device: str) -> Listener:
    log.info("loading the ASR model %s", source)
    return Listener(load_backend(source, backend, device), Memo(result_cache("transcripts"), _MEMORY_BYTES))
