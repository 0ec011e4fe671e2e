"""Renders one sentence at a time, and keeps it on disk."""

import numpy as np

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16, to_int16, to_samples
from haize_voice.runtime.cache import result_cache
from haize_voice.runtime.memo import Memo, content_key
from haize_voice.speech.audio_files import resample
from haize_voice.speech.level import normalise_speech, trim_quiet
from haize_voice.speech.voices import piper

BEEP, HOLD_TONE = "<beep>", "<hold tone>"
_NOTES = {BEEP: ((1000,), 250), HOLD_TONE: ((392, 494, 587, 494), 400)}
"""Their pitches in Hz, and the ms for each."""

_memo = Memo(result_cache("health-benchmark"), 64 * 2**20)


def speak(sentence: str, voice: str) -> Audio:
    """What follows `raw::` goes to the synthesiser as it stands."""
    if sentence in _NOTES:
        return _tune(*_NOTES[sentence])
    words = sentence.removeprefix("raw::") if sentence.startswith("raw::") else to_spoken(sentence)
    samples = _memo.get(content_key(voice, words), lambda: _synthesise(words, voice))
    return from_int16(np.frombuffer(samples, "<i2"))


def _synthesise(words: str, voice: str) -> bytes:
    from piper import SynthesisConfig

    model = piper._piper(piper.SHORT_NAMES[voice])
    chunks = model.synthesize(words, SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0))
    audio = resample(np.concatenate([chunk.audio_float_array for chunk in chunks]), model.config.sample_rate)
    return to_int16(normalise_speech(trim_quiet(audio, below_speech_db=45))).tobytes()


def _tune(pitches_hz: tuple[int, ...], note_ms: int) -> Audio:
    time_s = np.arange(to_samples(note_ms)) / SAMPLE_RATE_HZ
    fade = np.minimum(1, np.minimum(time_s, time_s[::-1]) / 0.02)
    return np.concatenate([0.06 * fade * np.sin(2 * np.pi * hz * time_s) for hz in pitches_hz]).astype(np.float32)
