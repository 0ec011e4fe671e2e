import numpy as np
import pytest

from haize_voice.model.audio import SAMPLE_RATE_HZ, silence, to_samples
from haize_voice.perturb.sounds import KEYPAD, keypad_tones
from haize_voice.recordings.channels import Channels
from haize_voice.recordings.keypad import find_keys
from haize_voice.recordings.utterances import find_speech
from haize_voice.speech.audio_files import decode_audio, encode_audio, read_audio


def keys_in(audio):
    return "".join(key.key for key in find_keys(audio))


@pytest.mark.parametrize("format", ["wav", "mp3", "ogg", "opus"])
def test_every_key_is_read_through_noise_and_compression(format):
    tones = np.pad(keypad_tones(KEYPAD + "1100"), to_samples(200))
    noisy = tones + np.random.default_rng(0).normal(0, 0.005, len(tones)).astype(np.float32)
    assert keys_in(decode_audio(encode_audio([noisy], format))) == KEYPAD + "1100"


@pytest.mark.parametrize(("key_ms", "pitch"), [(45, 1.0), (70, 1.015), (900, 0.985)])
def test_short_long_and_mistuned_keys_each_count_once(key_ms, pitch):
    phase = 2 * np.pi * pitch * np.arange(to_samples(key_ms)) / SAMPLE_RATE_HZ
    five = np.concatenate([0.05 * np.sin(770 * phase) + 0.1 * np.sin(1336 * phase), silence(to_samples(45))])
    assert keys_in(np.tile(five, 3).astype(np.float32)) == "555"


def test_real_speech_and_noise_hold_no_keys(shared_data):
    files = [*shared_data.glob("harper-valley/audio/*/0*.wav"), *shared_data.glob("noise/esc10/*.wav")]
    assert files and not any(keys_in(read_audio(file)) for file in files)


def test_slow_keys_are_one_turn_and_their_echo_is_none():
    pressed = np.concatenate([np.pad(keypad_tones(key), to_samples(1500)) for key in "47"])
    (speech,) = find_speech(Channels(pressed, 0.2 * np.roll(pressed, to_samples(80))), listener=None)
    assert (speech.speaker, speech.text, speech.is_keys) == ("caller", "47", True)
