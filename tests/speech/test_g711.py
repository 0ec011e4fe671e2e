import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.speech.g711 import alaw_decode, alaw_encode, ulaw_decode, ulaw_encode

EVERY_SAMPLE = np.arange(-32768, 32768).astype(np.int16)
LAWS = pytest.mark.parametrize(("encode", "decode"), [(ulaw_encode, ulaw_decode), (alaw_encode, alaw_decode)])


def checksum(words):
    return f"{zlib.crc32(words.astype('<i2').tobytes()):08x}"


@pytest.mark.parametrize(
    ("encode", "decode", "coded", "decoded"),
    [(ulaw_encode, ulaw_decode, "cd170e15", "63641c01"), (alaw_encode, alaw_decode, "74719fe4", "abceaa69")],
)
def test_matches_the_itu_reference(encode, decode, coded, decoded):
    codes = encode(EVERY_SAMPLE)
    assert checksum(np.frombuffer(codes, dtype=np.uint8)) == coded
    assert checksum(decode(codes)) == decoded


@LAWS
@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(values=st.lists(st.integers(-32768, 32767), max_size=40))
def test_a_round_trip_is_close_ordered_and_settled(encode, decode, values):
    samples = np.array(sorted(values), dtype=np.int16)
    once = decode(encode(samples))
    assert (np.abs(once.astype(int) - samples) <= np.abs(samples.astype(int)) / 30 + 8).all()
    assert (np.diff(once.astype(int)) >= 0).all()
    assert np.array_equal(decode(encode(once)), once)
