"""G.711 mu-law and A-law by table look-up, bit-exact with the ITU-T G.191 reference."""

import numpy as np
from numpy.typing import NDArray

_Integers = NDArray[np.int32]

_ULAW_BIAS = 33
_ALAW_INVERTED_BITS = 0x55
_POSITIVE = 0x80


def _bit_length(values: _Integers) -> _Integers:
    return np.frexp(values)[1].astype(np.int32)


def _ulaw_code(magnitude: _Integers) -> _Integers:
    biased = np.minimum((magnitude >> 2) + _ULAW_BIAS, 0x1FFF)
    segment = _bit_length(biased >> 6)
    return np.asarray(0x7F ^ (segment << 4 | (biased >> (segment + 1)) & 0xF), dtype=np.int32)


def _alaw_code(magnitude: _Integers) -> _Integers:
    segment = _bit_length(magnitude >> 8)
    step = (magnitude >> (np.maximum(segment, 1) + 3)) & 0xF
    return np.asarray(_ALAW_INVERTED_BITS ^ (segment << 4 | step), dtype=np.int32)


def _ulaw_magnitude(code: _Integers) -> _Integers:
    segment, step = (~code >> 4) & 7, ~code & 0xF
    return np.asarray(((2 * step + _ULAW_BIAS) << (segment + 2)) - 4 * _ULAW_BIAS, dtype=np.int32)


def _alaw_magnitude(code: _Integers) -> _Integers:
    plain = code ^ _ALAW_INVERTED_BITS
    segment, step = (plain >> 4) & 7, plain & 0xF
    return np.asarray((2 * step + np.where(segment > 0, 33, 1)) << (np.maximum(segment, 1) + 2), dtype=np.int32)


def _encoding_table(codes: _Integers) -> NDArray[np.uint8]:
    # A negative sample is coded by its one's complement, so the upper half mirrors the lower.
    return np.concatenate([codes | _POSITIVE, codes[::-1]]).astype(np.uint8)


def _decoding_table(magnitudes: _Integers) -> NDArray[np.int16]:
    return np.concatenate([-magnitudes, magnitudes]).astype("<i2")


_MAGNITUDES = np.arange(0x8000, dtype=np.int32)
_CODES = np.arange(0x80, dtype=np.int32)
_ULAW_CODES, _ULAW_SAMPLES = _encoding_table(_ulaw_code(_MAGNITUDES)), _decoding_table(_ulaw_magnitude(_CODES))
_ALAW_CODES, _ALAW_SAMPLES = _encoding_table(_alaw_code(_MAGNITUDES)), _decoding_table(_alaw_magnitude(_CODES))


def ulaw_encode(samples: NDArray[np.int16]) -> bytes:
    return _ULAW_CODES.take(samples, mode="wrap").tobytes()


def ulaw_decode(codes: bytes) -> NDArray[np.int16]:
    return _ULAW_SAMPLES.take(np.frombuffer(codes, np.uint8))


def alaw_encode(samples: NDArray[np.int16]) -> bytes:
    return _ALAW_CODES.take(samples, mode="wrap").tobytes()


def alaw_decode(codes: bytes) -> NDArray[np.int16]:
    return _ALAW_SAMPLES.take(np.frombuffer(codes, np.uint8))
