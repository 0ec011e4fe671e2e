import shutil
import subprocess

import numpy as np
import pytest
import soxr

from haize_voice.model.audio import to_int16, to_ms
from haize_voice.model.transcript import Utterance
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.distortion import without_tones
from haize_voice.speech.g711 import ulaw_encode
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.sound_measures import faint_speech, with_sound, with_speed
from haize_voice.transports.wire_audio import TELEPHONE, AudioReader
from tests.speech.sounds import chopped, hiss, keypad, pause, tone

pytestmark = pytest.mark.models

REPLY = "I checked that account, but it looks like the payment did not go through."


def over_a_carrier(audio):
    return AudioReader(TELEPHONE).read(ulaw_encode(to_int16(soxr.resample(audio, 16_000, 8_000))))[0].audio


def measured(audio, text=REPLY, **fields):
    return with_sound([Utterance(speaker="agent", text=text, start_ms=0, end_ms=to_ms(len(audio)), **fields)], audio)


def sound_of(audio):
    return measured(audio)[0].sound


@pytest.fixture(scope="module")
def reply(speak):
    return speak(REPLY, "john")


@pytest.mark.parametrize("line", [np.copy, over_a_carrier])
def test_clean_speech_measures_clean(reply, line):
    sound = sound_of(line(np.concatenate([reply, pause(0.3), reply, pause(0.1), keypad()])))
    assert (sound.cuts, sound.gap_ms) == (0, 0)
    assert sound.clipped_percent < 0.5 and -25 < sound.level_db < -22


@pytest.mark.parametrize(("sound_ms", "gap_ms", "is_lost"), [(240, 120, False), (400, 40, False), (200, 80, True)])
def test_gaps_are_found_whether_the_audio_waits_or_is_lost(reply, sound_ms, gap_ms, is_lost):
    reply = np.tile(reply, 2)
    starts = range(0, len(reply), 16 * (sound_ms + gap_ms * is_lost))
    broken = np.concatenate([part for at in starts for part in (reply[at : at + 16 * sound_ms], pause(gap_ms / 1000))])
    sound = sound_of(over_a_carrier(broken))
    assert sound.cuts >= 3 and 0.4 < sound.gap_ms / (len(starts) * gap_ms) < 1.2


def test_pieces_that_were_heard_one_by_one_are_unclear(reply):
    pieces = [reply[at : at + 4800] for at in range(0, len(reply) - 4800, 4800)]
    turns = [Utterance(speaker="agent", text="So.", start_ms=n * 900, end_ms=n * 900 + 300) for n in range(len(pieces))]
    turns = with_sound(turns, np.concatenate([part for piece in pieces for part in (piece, pause(0.6))]))
    assert sum(turn.sound.cuts for turn in turns if turn.unclear) >= 4


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_the_closures_of_a_formant_voice_are_no_gaps(tmp_path):
    text = "A, B, B, D, E, E, P, T, T. Did I get it right? Bob bought a big bag."
    subprocess.run(["espeak-ng", "-w", tmp_path / "reply.wav", text], check=True)
    audio = read_audio(tmp_path / "reply.wav")
    assert sound_of(over_a_carrier(audio)).cuts == 0
    assert sound_of(over_a_carrier(chopped(audio))).cuts >= 4


@pytest.mark.parametrize("gain", [1, 0.1])
def test_clipping_shows_after_attenuation_resampling_and_companding(reply, gain):
    assert sound_of(over_a_carrier(np.clip(reply * 12, -0.95, 0.95) * np.float32(gain))).clipped_percent > 8


@pytest.mark.parametrize("frequencies_hz", [(1000,), (697, 1209), (480, 620)])
def test_tones_are_left_out(frequencies_hz):
    beeps = np.tile(np.concatenate([tone(*frequencies_hz, seconds=0.12), pause(0.11)]), 6)
    assert not without_tones(beeps).any()


@pytest.mark.parametrize("speed", [2 / 3, 3 / 2])
def test_a_wrong_rate_is_found(reply, speed):
    audio = over_a_carrier(soxr.resample(reply, 16_000 * speed, 16_000))
    (turn,) = with_speed(measured(audio), audio, load_listener("base"))
    assert turn.unclear and turn.sound.speed in ((1.5, 2) if speed > 1 else (0.5, 0.67))


@pytest.mark.parametrize("speed", [0.87, 1, 1.15])
def test_deep_and_high_voices_cost_no_recognition(reply, speed):
    audio = over_a_carrier(soxr.resample(reply, 16_000 * speed, 16_000))
    assert with_speed(measured(audio), audio, listener=None)[0].sound.speed == 1


def test_faint_speech_is_told_from_comfort_noise(reply):
    faint = np.concatenate([reply * np.float32(0.004), pause(1)])
    assert faint_speech([], faint, load_listener("base")).level_db == pytest.approx(-71, abs=1)
    assert faint_speech([], hiss(80_000, -60), listener=None) is None
