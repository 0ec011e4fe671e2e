import io
from itertools import pairwise

import numpy as np
import pytest
import soundfile

from haize_voice.model.audio import SILENT_FRAME, silence
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Sound
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat
from tests.transports.loopback import audio_of, call_to, pcm, sounds, tone

RATES = (8_000, 16_000, 22_050, 24_000, 44_100, 48_000)
FORMATS = [WireFormat("mulaw", 8_000), WireFormat("alaw", 8_000), *(WireFormat("pcm16", rate) for rate in RATES)]
each_format = pytest.mark.parametrize("wire", FORMATS, ids=str)


def read_all(wire, chunks):
    reader = AudioReader(wire)
    return audio_of([frame for chunk in chunks for frame in reader.read(chunk)])


def level_db(audio):
    return 20 * np.log10(np.std(audio[200:]) / np.std(tone(1000)) + 1e-9)


def wav(audio, rate, **options):
    file = io.BytesIO()
    soundfile.write(file, audio, rate, format="WAV", **options)
    return file.getvalue()


@each_format
def test_each_frame_gives_exactly_one_wire_frame(wire):
    writer = AudioWriter(wire)
    sizes = {len(writer.write(sound.audio)) for sound in sounds(tone(440, 1))}
    assert sizes == {wire.rate_hz // 50 * (2 if wire.encoding == "pcm16" else 1)}


@each_format
def test_chunking_does_not_change_a_single_sample(wire):
    random = np.random.default_rng(1)
    data = random.bytes(9_000) + AudioWriter(wire).write(silence(1_600)) + random.bytes(9_000)
    cuts = [0, 1, 2, 3, *sorted(random.integers(3, len(data), 80)), len(data)]
    pieces = [data[start:end] for start, end in pairwise(cuts)]
    assert np.array_equal(read_all(wire, pieces), read_all(wire, [data]))


@each_format
def test_silence_after_speech_is_exactly_zero(wire):
    heard = read_all(wire, [AudioWriter(wire).write(np.concatenate([tone(440), silence(1_600)]))])
    assert heard[:3_200].any()
    assert not heard[3_200 + 192 :].any()


@pytest.mark.parametrize("rate", RATES)
def test_delay_is_under_3_ms_each_way(rate):
    wire = WireFormat("pcm16", rate)
    ours, theirs = silence(1_600), silence(rate // 10)
    ours[0] = theirs[0] = 0.5
    assert np.frombuffer(AudioWriter(wire).write(ours), "<i2").argmax() / rate < 0.003
    assert read_all(wire, [pcm(theirs)]).argmax() / 16_000 < 0.003


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("hz", [300, 3_400])
def test_the_telephone_band_keeps_its_level(rate, hz):
    wire = WireFormat("pcm16", rate)
    assert abs(level_db(read_all(wire, [AudioWriter(wire).write(tone(hz))]))) < 0.2


def test_sound_above_the_wires_band_does_not_fold_into_it():
    written = AudioWriter(WireFormat("pcm16", 8_000)).write(tone(4_300))
    assert level_db(np.frombuffer(written, "<i2") / 32768) < -55


def test_a_reply_decodes_the_same_wherever_it_falls_in_the_call():
    wire = WireFormat("mulaw", 8_000)
    reply = AudioWriter(wire).write(tone(440))
    assert np.array_equal(read_all(wire, [reply, b"\xff" * 333, reply])[-3_200:], read_all(wire, [reply]))


@pytest.mark.parametrize("cut", [None, 30])
def test_wav_headers_are_not_played(cut):
    wire, samples = WireFormat("pcm16", 16_000), np.frombuffer(pcm(tone(440)), "<i2")
    file = wav(samples, 16_000)
    chunks = [file, file] if cut is None else [file[:cut], file[cut:], file + b"LIST\x04\0\0\0INFO"]
    assert np.array_equal(read_all(wire, chunks), np.tile(samples, 2) / 32768)


def test_a_wav_file_in_another_format_is_named():
    with pytest.raises(AgentError, match=r"pcm16 at 24000 Hz.*mulaw at 8000 Hz"):
        AudioReader(WireFormat("mulaw", 8_000)).read(wav(tone(440), 24_000, subtype="PCM_16"))


@pytest.mark.parametrize("wire", [*FORMATS, WireFormat("pcm16", 11_025)], ids=str)
def test_silence_and_frames_cut_from_a_clip_are_written_as_any_others_are(wire):
    clip = [sound.audio for sound in sounds(np.random.default_rng(1).normal(0, 0.2, 12_900).astype(np.float32))]
    frames = [*[SILENT_FRAME] * 3, *clip[:20], *[SILENT_FRAME] * 4, *clip[5:8], clip[2], *clip[30:], *clip[:20]]
    writer, other = AudioWriter(wire), AudioWriter(wire)
    assert [writer.write(frame) for frame in frames] == [other.write(frame.copy()) for frame in frames]


@pytest.mark.anyio
@pytest.mark.parametrize("rate", [8_000, 22_050])
async def test_a_prompt_gives_the_same_samples_whatever_reply_came_before_the_pause(rate):
    prompt = pcm(tone(440, rate=rate)[:1_001])

    async def agent(socket):
        await socket.send(prompt)
        async for _ in socket:
            await socket.send(prompt)

    async with call_to(agent, "pcm", options={"sample_rate": rate}) as call:
        first = audio_of(await call.receive())
        await call.send([Sound(silence(16_000))])
        assert np.array_equal(audio_of(await call.receive()), first)
