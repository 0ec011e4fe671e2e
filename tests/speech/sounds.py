import numpy as np
import soxr

from haize_voice.speech.level import to_gain

SENTENCE = "I can't pay that today."


def pause(seconds):
    return np.zeros(int(seconds * 16_000), np.float32)


def tone(*frequencies_hz, seconds=2, rate=16_000):
    time = np.arange(int(seconds * rate)) / rate
    return sum(0.3 * np.sin(2 * np.pi * hz * time) for hz in frequencies_hz).astype(np.float32)


def hiss(samples, dbfs):
    return np.random.default_rng(0).normal(0, to_gain(dbfs), samples).astype(np.float32)


def keypad():
    pairs = [(697, 1209), (770, 1336), (852, 1477), (941, 1336)]
    return np.concatenate([part for pair in pairs for part in (tone(*pair, seconds=0.15), pause(0.1))])


def on_the_telephone(audio):
    return soxr.resample(soxr.resample(np.pad(audio, 3200), 16_000, 8000), 8000, 16_000)


def chopped(audio):
    """The line runs dry for 120 ms after every 240 ms."""
    return np.concatenate([part for at in range(0, len(audio), 3840) for part in (audio[at : at + 3840], pause(0.12))])
