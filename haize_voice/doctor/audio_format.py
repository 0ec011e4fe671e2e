"""Works out what headerless audio really is, by reading it in every plausible way and listening."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16
from haize_voice.speech.g711 import alaw_decode, ulaw_decode
from haize_voice.speech.level import trim_quiet
from haize_voice.speech.recognition import Listener
from haize_voice.speech.vad import speech_spans

COMMON_RATES_HZ = (8_000, 16_000, 24_000, 48_000)
_FEWEST_BYTES = 1_000
_LISTENED_S = 8
_SAME_RATE_WITHIN = 0.15
_ROUGHER_BY = 1.5
_CLEARLY_SPEECH = 0.8
_LEAST_SPEECH = 0.35
# Whisper still understands speech at two thirds or three halves of its speed, so the pace must decide.
_USUAL_LETTERS_PER_S = 16.5
_PACE_SPREAD = 0.4


def _whole(data: bytes, kind: str) -> NDArray[Any]:
    return np.frombuffer(data, kind, len(data) // np.dtype(kind).itemsize)


def _float32(data: bytes) -> Audio:
    samples = _whole(data, "<f4")
    return samples if np.isfinite(samples).all() and (np.abs(samples) <= 2).all() else samples[:0]


_DECODERS: dict[str, Callable[[bytes], Audio]] = {
    "pcm16": lambda data: from_int16(_whole(data, "<i2")),
    "big-endian pcm16": lambda data: from_int16(_whole(data, ">i2")),
    "float32": _float32,
    "mulaw": lambda data: from_int16(ulaw_decode(data)),
    "alaw": lambda data: from_int16(alaw_decode(data)),
}


@dataclass(frozen=True)
class Decoding:
    encoding: str
    rate_hz: int
    text: str
    likeness: float
    """From 0 to 1, how much it sounds like somebody talking at a usual pace."""


@dataclass(frozen=True)
class FormatMismatch:
    configured: Decoding
    likely: Decoding

    @property
    def advantage(self) -> float:
        """How many times more like speech the other reading is."""
        return self.likely.likeness / max(self.configured.likeness, 0.01)


def find_misreading(data: bytes, encoding: str, rate_hz: int, listener: Listener) -> FormatMismatch | None:
    """None if no other format makes these bytes sound more like speech."""
    if len(data) < _FEWEST_BYTES:
        return None
    configured = _listen(data, encoding, rate_hz, listener)
    smoothest = _smoothest_encoding(data, encoding)
    if smoothest == encoding and configured.likeness >= _CLEARLY_SPEECH:
        return None
    others = [rate for rate in COMMON_RATES_HZ if abs(math.log(rate / rate_hz)) > _SAME_RATE_WITHIN]
    rates = others if smoothest == encoding else [rate_hz, *others]
    likely = max((_listen(data, smoothest, rate, listener) for rate in rates), key=lambda reading: reading.likeness)
    return FormatMismatch(configured, likely) if likely.likeness > max(configured.likeness, _LEAST_SPEECH) else None


def _smoothest_encoding(data: bytes, configured: str) -> str:
    """Speech changes little from one sample to the next, unless it is decoded wrongly."""
    roughness = {name: _roughness(decode(data)) for name, decode in _DECODERS.items()}
    smoothest = min(roughness, key=roughness.__getitem__)
    return smoothest if roughness[configured] > roughness[smoothest] * _ROUGHER_BY else configured


def _roughness(samples: Audio) -> float:
    power = float(np.var(samples)) if len(samples) > 1 else 0
    return float(np.var(np.diff(samples))) / power if power else math.inf


def _listen(data: bytes, encoding: str, rate_hz: int, listener: Listener) -> Decoding:
    samples = _DECODERS[encoding](data)
    sounding = trim_quiet(samples - np.median(samples))[: _LISTENED_S * rate_hz]
    audio = soxr.resample(sounding, rate_hz, SAMPLE_RATE_HZ)
    heard = listener.hear(audio, "once")
    speech_s = sum(end - start for start, end in speech_spans(audio, min_silence_ms=200)) / SAMPLE_RATE_HZ
    if not heard.text or not speech_s:
        return Decoding(encoding, rate_hz, "", 0)
    pace = math.log(len(to_spoken(heard.text)) / speech_s / _USUAL_LETTERS_PER_S)
    return Decoding(encoding, rate_hz, heard.text, heard.confidence * math.exp(-((pace / _PACE_SPREAD) ** 2) / 2))
