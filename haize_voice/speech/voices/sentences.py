"""Offline voices speak a sentence at a time, so a sentence that was said in another turn costs nothing."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from haize_voice.model.audio import Audio, silence, to_samples
from haize_voice.runtime.memo import Memo, content_key
from haize_voice.speech.audio_files import resample
from haize_voice.speech.level import normalise_speech, trim_quiet

_PAUSE_MS = 200


class Sentence(NamedTuple):
    phonemes: str
    sample_rate: int
    speak: Callable[[], Audio]


def speak_sentences(sentences: Iterable[Sentence], memo: Memo | None = None, voice_key: str = "") -> Audio:
    def spoken(sentence: Sentence) -> bytes:
        def compute() -> bytes:
            audio = trim_quiet(resample(sentence.speak(), sentence.sample_rate))
            return normalise_speech(audio).astype("<f4").tobytes()

        return memo.get(content_key("sentence", voice_key, sentence.phonemes), compute) if memo else compute()

    pause = silence(to_samples(_PAUSE_MS))
    return np.concatenate(
        [silence(0), *(part for one in sentences for part in (np.frombuffer(spoken(one), "<f4"), pause))]
    )
