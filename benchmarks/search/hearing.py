"""How a benchmark agent hears the caller: through a real recogniser, or through a quick imitation of one."""

import json
import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple, Protocol

import numpy as np

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import Audio, to_int16, to_ms, to_samples
from haize_voice.model.effect import Effect
from haize_voice.model.settings import Settings
from haize_voice.perturb.catalogue import EFFECTS
from haize_voice.perturb.render import Renderer
from haize_voice.runtime.cache import result_cache
from haize_voice.runtime.memo import Memo, content_key
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, active_rms, to_db, to_gain
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.speech.vad import speech_spans

_WAV2VEC2 = "facebook/wav2vec2-base-960h"
_MARGIN_SAMPLES = to_samples(100)
WORD_MS = 330
SILENT_DBFS = -90.0


class Stretch(NamedTuple):
    start_ms: int
    end_ms: int
    text: str
    confidence: float
    level_dbfs: float


class Hearing(Protocol):
    renderer: Renderer | None

    def stretches(self, audio: Audio, words: str, effects: Sequence[Effect], end_of_turn_ms: int) -> list[Stretch]: ...

    def noise_dbfs(self, bed: Audio | None, effects: Sequence[Effect]) -> float: ...


def level_dbfs(audio: Audio) -> float:
    return max(to_db(active_rms(audio) or to_gain(SILENT_DBFS)), SILENT_DBFS)


class RealHearing:
    """Piper's speech under the real effects, cut by Silero and transcribed. It is told nothing but the audio."""

    def __init__(self, recogniser: str) -> None:
        self.renderer, self._recogniser = Renderer(Synthesiser(Settings())), recogniser
        self._memo = Memo(result_cache("search-benchmark"), 2**24)

    def noise_dbfs(self, bed: Audio | None, effects: Sequence[Effect]) -> float:
        return SILENT_DBFS if bed is None else level_dbfs(bed)

    def stretches(self, audio: Audio, words: str, effects: Sequence[Effect], end_of_turn_ms: int) -> list[Stretch]:
        key = content_key(self._recogniser, str(end_of_turn_ms), to_int16(audio).tobytes())
        heard = self._memo.get(key, lambda: json.dumps(self._listen(audio, end_of_turn_ms)).encode())
        return [Stretch(*one) for one in json.loads(heard)]

    def _listen(self, audio: Audio, end_of_turn_ms: int) -> list[Stretch]:
        padded, found = np.pad(audio, _MARGIN_SAMPLES), []
        for start, end in speech_spans(audio, end_of_turn_ms):
            clip = padded[start : end + 2 * _MARGIN_SAMPLES]
            found.append(Stretch(to_ms(start), to_ms(end), *self._transcribe(clip), level_dbfs(clip)))
        return found

    def _transcribe(self, clip: Audio) -> tuple[str, float]:
        if self._recogniser == "wav2vec2":
            return _wav2vec2_words(clip)
        heard = _whisper(self._recogniser).hear(clip, "once")
        return heard.text, heard.confidence


@cache
def _whisper(size: str):
    return load_listener(size).private()


@cache
def _wav2vec2():
    import torch
    from transformers import AutoTokenizer, Wav2Vec2ForCTC

    torch.set_num_threads(1)
    model = Wav2Vec2ForCTC.from_pretrained(_WAV2VEC2).eval()
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, torch.qint8, inplace=True)
    return torch, model, AutoTokenizer.from_pretrained(_WAV2VEC2)


def _wav2vec2_words(clip: Audio) -> tuple[str, float]:
    """Its confidence is the geometric mean over the frames that hold a letter."""
    torch, model, tokenizer = _wav2vec2()
    with torch.inference_mode():
        logits = model(torch.from_numpy((clip - clip.mean()) / (clip.std() + 1e-7))[None]).logits[0]
    best, letters = logits.log_softmax(-1).max(-1)
    spoken = best[letters != tokenizer.pad_token_id]
    return tokenizer.decode(letters).lower(), math.exp(spoken.mean()) if len(spoken) else 0.0


class _Hum:
    """Stands in for a voice: a steady level for as long as the words would take."""

    def speak(self, text: str, voice: str | None = None) -> Audio:
        return np.full(to_samples(WORD_MS * len(to_spoken(text).split())), to_gain(SPEECH_LEVEL_DBFS), np.float32)


NO_VOICE = Renderer(_Hum())


def timing_effects(effects: Sequence[Effect]) -> tuple[Effect, ...]:
    return tuple(one for one in effects if one.name == "pause" or EFFECTS[one.name].direct)


class ImitatedHearing:
    """No models. Harsh sound lowers its confidence and loses words at random, but it never hears a wrong word."""

    def __init__(self, recogniser: str) -> None:
        self.renderer, self._spells_out = None, recogniser == "wav2vec2"

    def noise_dbfs(self, bed: Audio | None, effects: Sequence[Effect]) -> float:
        noises = [one for one in effects if one.turn is None and EFFECTS[one.name].stage == "background"]
        return max((SPEECH_LEVEL_DBFS - (one.value or 0) for one in noises), default=SILENT_DBFS)

    def stretches(self, audio: Audio, words: str, effects: Sequence[Effect], end_of_turn_ms: int) -> list[Stretch]:
        strengths = [EFFECTS[one.name].strength_of(one.value) for one in effects if EFFECTS[one.name].process]
        harm = math.hypot(*(min(abs(strength), 0.7) for strength in strengths))
        gain_db = sum(one.value or 0 for one in effects if one.name == "gain")
        rng, sounding = Random(f"{words} {effects}"), np.flatnonzero(audio)
        parts = np.split(sounding, np.flatnonzero(np.diff(sounding) > to_samples(end_of_turn_ms)) + 1)
        said = (to_spoken(words) if self._spells_out or parts[1:] else words).split()
        found, samples_before = [], 0
        for part in parts if said and len(sounding) else ():
            first, last = (round(len(said) * at / len(sounding)) for at in (samples_before, samples_before + len(part)))
            samples_before += len(part)
            text = " ".join(word for word in said[first:last] if rng.random() > 0.12 * harm**2)
            if self._spells_out:
                text = "".join(one for one in text.lower().replace("-", " ") if one.isalpha() or one in " '")
            confidence = min(max(0.92 - 0.22 * harm + rng.gauss(0, 0.04), 0.1), 0.99)
            found.append(Stretch(to_ms(part[0]), to_ms(part[-1]), text, confidence, SPEECH_LEVEL_DBFS + gain_db))
        return found
