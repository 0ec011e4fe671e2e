"""Test signals, ways to measure them, and a stand-in voice."""

import numpy as np

from haize_voice.model.case import PlannedTurn
from haize_voice.model.effect import Effect
from haize_voice.perturb.render import Renderer

RATE = 16_000
WORD_SAMPLES = 4800
NOMINAL_DB = -23


def tone(hz, seconds=1.0, level_db=NOMINAL_DB):
    times = np.arange(round(seconds * RATE)) / RATE
    return (np.sqrt(2) * 10 ** (level_db / 20) * np.sin(2 * np.pi * hz * times)).astype(np.float32)


def level_db(audio):
    return 10 * np.log10(np.mean(np.square(audio, dtype=float)) + 1e-30)


def peak_hz(audio):
    return np.abs(np.fft.rfft(audio * np.hanning(len(audio)), 4 * RATE)).argmax() / 4


class ToneVoice:
    """Says each word as a 300 ms tone."""

    def speak(self, text, voice=None):
        return np.concatenate([tone(200 + 50 * len(word), WORD_SAMPLES / RATE) for word in text.split()])


RENDERER = Renderer(ToneVoice())


def effect(name, value=None, turn=None, span=None, **options):
    return Effect(name=name, value=value, turn=turn, span=span, options=options)


def apply(audio, *effects, seed=0):
    return RENDERER.apply(audio, effects, seed)


def cue(*effects, seed=0, attempt=0, **turn):
    action = {} if {"play", "press", "sound", "wait", "hang_up"} & set(turn) else {"say": "I can pay today"}
    return RENDERER.cue(PlannedTurn(**{"id": "1", **action, **turn}), effects, None, seed, attempt)
