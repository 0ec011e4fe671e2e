import numpy as np
import pytest

from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.level import SPEECH_LEVEL_DBFS, active_rms, normalise_speech, to_gain
from haize_voice.speech.live_vad import LiveVoiceDetector
from haize_voice.speech.silero import SileroStream
from haize_voice.speech.vad import speech_spans
from tests.speech.sounds import SENTENCE, hiss, keypad, pause, tone


def sounding_ms(audio):
    """The start of each frame that the live detector takes for sound."""
    detector = LiveVoiceDetector()
    return [start // 16 for start in range(0, len(audio) - 319, 320) if detector(audio[start : start + 320])]


@pytest.fixture
def call(speak):
    """Speech from 4 s on, and when it ends."""
    speech = speak(SENTENCE)
    return np.concatenate([pause(4), speech, pause(2)]), 4000 + len(speech) // 16


def test_the_level_ignores_pauses():
    assert active_rms(np.concatenate([pause(5), tone(440), hiss(32_000, -70)])) == pytest.approx(0.3 / 2**0.5, rel=0.01)
    assert active_rms(normalise_speech(tone(440))) == pytest.approx(to_gain(SPEECH_LEVEL_DBFS), rel=0.01)
    assert active_rms(pause(0)) == active_rms(normalise_speech(pause(1))) == 0


@pytest.mark.models
@pytest.mark.parametrize("gain_db", [0, -30])
def test_spans_lie_on_the_speech(speak, gain_db):
    first, second = speak(SENTENCE), speak("No.")
    audio = np.concatenate([pause(1), first, pause(1), second]) * np.float32(to_gain(gain_db))
    expected = [(16_000, 16_000 + len(first)), (len(audio) - len(second), len(audio))]
    np.testing.assert_allclose(speech_spans(audio), expected, atol=800)
    assert len(speech_spans(audio, min_silence_ms=1500)) == 1


@pytest.mark.parametrize(("file", "word_ms"), [("agent/3a20358e1bfc4a17", 53_800), ("caller/0002f70f7386445b", 13_050)])
def test_a_short_word_after_a_long_silence_has_a_span(shared_data, file, word_ms):
    audio = read_audio(shared_data / "harper-valley" / "audio" / f"{file}.wav")
    assert any(start <= word_ms * 16 <= end for start, end in speech_spans(audio))


def test_other_sounds_have_no_spans():
    assert not any(speech_spans(audio) for audio in (pause(0), pause(2), tone(440), keypad(), hiss(48_000, -20)))


@pytest.mark.models
@pytest.mark.parametrize(("gain_db", "end_tolerance_ms"), [(0, 60), (-22, 120)])
def test_a_quiet_line_is_timed_by_energy_alone(call, monkeypatch, gain_db, end_tolerance_ms):
    audio, end_ms = call
    monkeypatch.setattr(SileroStream, "feed", lambda *_: np.ones(1))
    frames = sounding_ms(audio * np.float32(to_gain(gain_db)) + np.float32(8 / 32768))  # A-law's idle value.
    assert frames[0] == pytest.approx(4000, abs=20)
    assert frames[-1] + 20 == pytest.approx(end_ms, abs=end_tolerance_ms)


@pytest.mark.models
@pytest.mark.parametrize("hiss_dbfs", [-60, -42])
def test_speech_is_found_over_hiss(call, hiss_dbfs):
    audio, end_ms = call
    frames = sounding_ms(audio + hiss(len(audio), hiss_dbfs))
    assert (frames[0], frames[-1]) == pytest.approx((4000, end_ms), abs=200)


@pytest.mark.models
@pytest.mark.parametrize("noise", ["city", "train", "wind"])
def test_real_background_noise_is_not_the_agent(call, shared_data, noise):
    audio, end_ms = call
    background = np.resize(read_audio(shared_data / "noise" / "ambience" / f"{noise}.wav"), len(audio))
    frames = sounding_ms(audio + background * np.float32(to_gain(-38) / active_rms(background)))
    assert (frames[0], frames[-1]) == pytest.approx((4000, end_ms), abs=250)


@pytest.mark.parametrize("lead_s", [0, 1])
def test_a_tone_burst_on_a_silent_line_is_sound(lead_s):
    frames = sounding_ms(np.concatenate([pause(lead_s), tone(440, seconds=5), pause(1)]))
    assert frames == list(range(lead_s * 1000, lead_s * 1000 + 5000, 20))


def test_endless_music_becomes_background():
    music = np.concatenate([tone(hz, hz * 1.5, seconds=0.5) / 3 for hz in [262, 330, 392, 294] * 9])
    assert max(sounding_ms(np.concatenate([pause(1), music]))) <= 13_000
