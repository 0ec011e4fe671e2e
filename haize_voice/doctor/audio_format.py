"""Works out what headerless audio really is, by reading it in every plausible way and listening."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from haize_voice.doctor.check import DoctorCheck
from haize_voice.model.audio import Audio, from_int16
from haize_voice.speech.g711 import alaw_decode, ulaw_decode
from haize_voice.speech.playback_speed import hear_at_rate
from haize_voice.speech.recognition import Listener
from haize_voice.transports.codec import Codec
from haize_voice.transports.registry import load_protocol
from haize_voice.transports.wire_audio import Encoding, WireFormat

COMMON_RATES_HZ = (8_000, 16_000, 24_000, 48_000)
_SIMILAR_RATES_HZ = {24_000: 22_050, 48_000: 44_100}
# How many times more like speech another reading is than the configured one.
_SURELY_MISREAD, _PERHAPS_MISREAD = 1.4, 1.15
_FEWEST_BYTES = 1_000
_SAME_RATE_WITHIN = 0.15
_ROUGHER_BY = 1.5
_CLEARLY_SPEECH = 0.8
_LEAST_SPEECH = 0.35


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


def check_format(data: bytes, wire: WireFormat, protocol: str, listener: Listener) -> DoctorCheck | None:
    """None if no other format makes these bytes sound more like speech."""
    encoding, rate_hz = wire.encoding, wire.rate_hz
    if len(data) < _FEWEST_BYTES:
        return None
    configured = _listen(data, encoding, rate_hz, listener)
    smoothest = _smoothest_encoding(data, encoding)
    if smoothest == encoding and configured.likeness >= _CLEARLY_SPEECH:
        return None
    others = [rate for rate in COMMON_RATES_HZ if abs(math.log(rate / rate_hz)) > _SAME_RATE_WITHIN]
    rates = others if smoothest == encoding else [rate_hz, *others]
    likely = max((_listen(data, smoothest, rate, listener) for rate in rates), key=lambda reading: reading.likeness)
    advantage = likely.likeness / max(configured.likeness, 0.01)
    if likely.likeness <= _LEAST_SPEECH or advantage < _PERHAPS_MISREAD:
        return None
    rate = f"{likely.rate_hz} Hz"
    if similar := _SIMILAR_RATES_HZ.get(likely.rate_hz):
        rate += f" (or {similar})"
    return DoctorCheck(
        "problem" if advantage >= _SURELY_MISREAD else "warning",
        "sample rate" if likely.encoding == encoding else "encoding",
        f'the agent\'s audio is read as {wire}, but sounds like speech as {likely.encoding} at {rate}: "{likely.text}"',
        f"Make the agent send {wire}{_option_advice(likely, wire, protocol)}.",
    )


def _option_advice(likely: Decoding, wire: WireFormat, protocol: str) -> str:
    codec = load_protocol(protocol)
    options = codec.options_model.model_fields
    sets_agents_rate = "output_sample_rate" if issubclass(codec, Codec) and codec.has_separate_rates else "sample_rate"
    if likely.encoding == wire.encoding and sets_agents_rate in options:
        other = " (output_sample_rate, if it listens at another rate than it speaks)"
        return f", or use --option sample_rate={likely.rate_hz}{other if 'output_sample_rate' in options else ''}"
    if "encoding" in options and likely.encoding in get_args(Encoding):
        return f", or try --option encoding={likely.encoding}"
    return ""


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
    reading = hear_at_rate(samples - np.median(samples), rate_hz, listener)
    return Decoding(encoding, rate_hz, reading.text, reading.likeness)
