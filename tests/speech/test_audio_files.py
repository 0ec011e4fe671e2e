import io
import struct

import numpy as np
import pytest
import scipy.io.wavfile
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.model.audio import to_int16
from haize_voice.model.errors import InputError
from haize_voice.speech import audio_files
from haize_voice.speech.audio_files import decode_audio, encode_audio, read_audio, read_channels, write_audio
from tests.speech.sounds import tone

FORMATS = ["wav", "flac", "aiff", "ogg", "opus", "mp3", "m4a"]


def pitch_hz(audio):
    return np.abs(np.fft.rfft(audio)).argmax() * 16_000 / len(audio)


def wav_bytes(samples, rate=16_000, subtype="PCM_16"):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, format="wav")
    return file.getvalue()


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_format_keeps_its_channels_apart(tmp_path, suffix):
    path = tmp_path / f"call.{suffix}"
    write_audio(path, tone(440), tone(1000) / 10)
    left, right = read_channels(path)
    assert (pitch_hz(left), pitch_hz(right)) == pytest.approx((440, 1000), abs=2)
    assert len(left) == pytest.approx(32_000, abs=1_100)
    assert right.std() == pytest.approx(tone(1000).std() / 10, rel=0.15)
    assert left.std() == pytest.approx(tone(440).std(), rel=0.1)


@pytest.mark.parametrize("suffix", ["wav", "flac"])
def test_lossless_formats_round_trip_exactly(tmp_path, suffix):
    audio = np.random.default_rng(0).uniform(-1.2, 1.2, 5000).astype(np.float32)
    write_audio(tmp_path / f"a.{suffix}", audio, audio[:100])
    left, right = read_channels(tmp_path / f"a.{suffix}")
    assert np.array_equal(to_int16(left), to_int16(audio))
    assert not right[100:].any()


@pytest.mark.parametrize(
    ("subtype", "rate"),
    [
        ("PCM_U8", 11_025), ("PCM_24", 44_100), ("PCM_32", 96_000), ("DOUBLE", 48_000), ("ULAW", 8000),
        ("ALAW", 8000), ("GSM610", 8000), ("IMA_ADPCM", 8000), ("MS_ADPCM", 22_050), ("G721_32", 8000),
    ],
)  # fmt: skip
def test_wav_codecs_and_rates(subtype, rate):
    audio = decode_audio(wav_bytes(tone(440, rate=rate), rate, subtype))
    assert pitch_hz(audio) == pytest.approx(440, abs=2)
    assert len(audio) == pytest.approx(32_000, rel=0.02)


@pytest.mark.filterwarnings("ignore::scipy.io.wavfile.WavFileWarning")
def test_real_wav_files_match_an_independent_reader_or_are_refused(shared_data):
    refused = []
    for path in sorted((shared_data / "wav-formats").glob("*/*.wav")):
        try:
            found = np.stack(read_channels(path), axis=1)
        except InputError as error:
            assert path.name in str(error)
            refused.append(path.name)
            continue
        if "ulaw" not in path.name:  # SciPy has no codecs; test_wav_codecs_and_rates covers them.
            rate, samples = scipy.io.wavfile.read(path)
            full_scale = 1 if samples.dtype.kind == "f" else 2 ** (8 * samples.itemsize - 1)
            expected = samples.reshape(len(samples), -1) / full_scale - (samples.dtype.kind == "u")
            np.testing.assert_allclose(found, soxr.resample(expected, rate, 16_000), atol=1e-4, err_msg=path.name)
    assert all(
        any(odd in name for odd in ("4byte-", "36bit", "45bit", "53bit", "5S-64bit", "192k", "ieeefloat"))
        for name in refused
    )


def test_a_streamed_wav_without_its_length_is_read_whole():
    for unknown in (0, 0xFFFFFFFF):
        data = bytearray(wav_bytes(tone(440)))
        data[4:8] = data[40:44] = struct.pack("<I", unknown)
        assert len(decode_audio(bytes(data))) == 32_000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"name: not audio\n" * 50, "is not WAV"),
        (b"ffconcat version 1.0\nfile other.wav\n", "is not WAV"),
        (wav_bytes(tone(440))[:30], "cut short"),
        (wav_bytes(tone(440)[:0]), "no audio"),
        (wav_bytes(np.array([0.0, np.nan] * 50), subtype="FLOAT"), "NaN"),
        (wav_bytes(tone(440) * 32768, subtype="FLOAT"), "full scale"),
        (wav_bytes(tone(440)[:100], rate=10), "10 Hz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_with_the_cause(tmp_path, data, cause):
    write_audio(tmp_path / "other.wav", tone(440))
    (tmp_path / "bad.wav").write_bytes(data)
    with pytest.raises(InputError, match=rf"bad\.wav: .*{cause}"):
        read_audio(tmp_path / "bad.wav")


@pytest.mark.parametrize("suffix", FORMATS)
def test_half_a_file_is_refused(suffix):
    data = encode_audio([np.random.default_rng(0).normal(0, 0.1, 96_000).astype(np.float32)], suffix)
    with pytest.raises(InputError, match=r"cut short|damaged"):
        decode_audio(data[: len(data) // 2])


@pytest.mark.parametrize("suffix", ["wav", "m4a"])
def test_overlong_audio_is_refused(monkeypatch, suffix):
    monkeypatch.setattr(audio_files, "LONGEST_AUDIO_S", 1)
    with pytest.raises(InputError, match="longer than the limit"):
        decode_audio(encode_audio([tone(440)], suffix))


def test_bad_paths_are_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav: .*no such file"):
        read_audio(tmp_path / "gone.wav")
    with pytest.raises(InputError, match="directory"):
        read_audio(tmp_path)
    with pytest.raises(InputError, match="did you mean 'wav'"):
        write_audio(tmp_path / "out.wave", tone(440))
    assert not list(tmp_path.iterdir())


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.sampled_from(FORMATS), st.integers(0, 120), st.binary(min_size=1, max_size=4))
def test_a_damaged_header_gives_audio_or_a_clear_error(suffix, place, damage):
    data = bytearray(encode_audio([tone(440, seconds=0.1)], suffix))
    data[place : place + len(damage)] = damage
    try:
        assert np.isfinite(decode_audio(bytes(data))).all()
    except InputError as error:
        assert str(error).startswith("cannot read the audio: ")
