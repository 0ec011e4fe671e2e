"""Finds speech that plays at the wrong sample rate, by listening to it at others."""

import math
from dataclasses import dataclass

from haize_voice.language.spoken_forms import to_spoken
from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio
from haize_voice.speech.audio_files import resample
from haize_voice.speech.audio_memo import once_a_clip
from haize_voice.speech.level import trim_quiet
from haize_voice.speech.recognition import Listener
from haize_voice.speech.vad import speech_spans
from haize_voice.speech.voice_shape import formants_hz, pitch_hz

_LISTENED_S = 8
# Whisper still understands speech at two thirds or three halves of its speed, so the pace must count too.
_USUAL_LETTERS_PER_S = 16.5
_PACE_SPREAD = 0.4
_SLOW_PACE, _FAST_PACE = 1.05, 1.2
_SLOW_SPEEDS, _FAST_SPEEDS = (2 / 3, 1 / 2, 1 / 3), (3 / 2, 2, 3)
_HAS_WORDS, _UNDERSTOOD, _CLEAR = 0.25, 0.5, 0.7
_AS_SURE, _SURER, _MUCH_SURER = -0.05, 0.05, 0.2
_LOW_PITCH_HZ, _HIGH_PITCH_HZ, _HIGHEST_PITCH_HZ = 80, 290, 380
_LOWEST_LIGHT_PITCH_HZ, _HIGHEST_SLOWED_PITCH_HZ = 115, 185
_INHUMAN_PACE = 2.2
_DEEP_HZ, _DEEP_FOR_ITS_PITCH_HZ = 790, 930
"""The geometric mean of the first and third formants, which is about 1,000 Hz or more in natural voices."""
_MUFFLED_HZ, _LOWEST_FIRST_FORMANT_HZ = 340, 375
_LEAST_OPEN_HZ = 790
"""The geometric mean of a natural voice's first two formants."""


@dataclass(frozen=True)
class RateReading:
    text: str = ""
    confidence: float = 0
    pace: float = 1
    """Relative to the usual."""

    @property
    def likeness(self) -> float:
        """From 0 to 1, how much it sounds like somebody talking at a usual pace."""
        return self.confidence * math.exp(-((math.log(self.pace) / _PACE_SPREAD) ** 2) / 2)


def hear_at_rate(samples: Audio, rate_hz: int, listener: Listener) -> RateReading:
    audio = resample(trim_quiet(samples)[: _LISTENED_S * rate_hz], rate_hz)
    heard = listener.hear(audio, "once")
    speech_samples = sum(end - start for start, end in speech_spans(audio, min_silence_ms=200)) if heard.text else 0
    pace = pace_of(heard.text, speech_samples)
    return RateReading(heard.text, heard.confidence, pace) if pace else RateReading()


def pace_of(text: str, samples: int) -> float:
    return len(to_spoken(text)) * SAMPLE_RATE_HZ / samples / _USUAL_LETTERS_PER_S if samples else 0


@once_a_clip
def may_be_off_speed(audio: Audio, pace: float) -> bool:
    """A cheap test, for speech that was understood."""
    return not _SLOW_PACE <= pace <= _FAST_PACE and bool(_likely_speeds(audio, pace < _SLOW_PACE, pace > _FAST_PACE))


def _likely_speeds(audio: Audio, may_be_slow: bool = True, may_be_fast: bool = True) -> tuple[float, ...]:
    """Whisper prefers any fast talker slowed down, so the voice itself has to be wrong."""
    pitch = pitch_hz(audio)
    if not pitch:
        return ()
    is_high = may_be_fast and (pitch >= _HIGH_PITCH_HZ or _is_natural_when_slowed(audio, pitch))
    is_low = may_be_slow and (pitch < _LOW_PITCH_HZ or _is_too_deep(audio, pitch, or_muffled=True))
    return _SLOW_SPEEDS * is_low + _FAST_SPEEDS * is_high


def playback_speed(audio: Audio, listener: Listener) -> float:
    """How many times too fast the speech plays: 1 unless the voice and the recogniser agree on another rate."""
    clip = trim_quiet(audio)[: _LISTENED_S * SAMPLE_RATE_HZ]
    if not (speeds := _likely_speeds(clip)):
        return 1
    played = hear_at_rate(clip, SAMPLE_RATE_HZ, listener)
    if played.confidence >= _CLEAR:
        if _SLOW_PACE <= played.pace <= _FAST_PACE:
            return 1
        # Whisper is sure of nothing at a third of its speed, or at twice it.
        speeds = tuple(one for one in speeds if 1 / 2 <= one < 2)
    readings = {speed: hear_at_rate(clip, round(SAMPLE_RATE_HZ / speed), listener) for speed in speeds}
    speed = max(readings, key=lambda one: readings[one].likeness)
    best = readings[speed]
    gain, pace = best.confidence - played.confidence, best.pace * speed
    if best.likeness < _HAS_WORDS or (pace > _SLOW_PACE if speed < 1 else pace < _FAST_PACE):
        return 1
    if sum(one.confidence >= _HAS_WORDS and one.pace * by >= _INHUMAN_PACE for by, one in readings.items()) > 1:
        return speed
    is_credible = gain >= _MUCH_SURER or best.confidence >= _UNDERSTOOD
    return speed if is_credible and gain >= _needed_gain(clip, speed) else 1


def _needed_gain(audio: Audio, speed: float) -> float:
    """How much surer the recogniser must be at the other rate. Pitch alone is weak evidence."""
    pitch = pitch_hz(audio)
    if _is_too_deep(audio, pitch) if speed < 1 else _is_natural_when_slowed(audio, pitch):
        return _AS_SURE if speed < 1 else 0
    return _SURER if pitch > _HIGHEST_PITCH_HZ else _MUCH_SURER


def _is_too_deep(audio: Audio, pitch: float, or_muffled: bool = False) -> bool:
    """At half speed or less the formants crowd together, and only the first can be told: the voice is muffled."""
    first, _, third = formants_hz(audio, band_hz=3_600, order=10)
    if or_muffled and pitch <= _HIGHEST_SLOWED_PITCH_HZ and first < _MUFFLED_HZ:
        return True
    is_light = _LOWEST_LIGHT_PITCH_HZ <= pitch <= _HIGHEST_SLOWED_PITCH_HZ
    return math.sqrt(first * third) <= (_DEEP_FOR_ITS_PITCH_HZ if is_light else _DEEP_HZ)


def _is_natural_when_slowed(audio: Audio, pitch: float) -> bool:
    """Slowed by a third, a telephone line reaches 2.4 kHz. A natural voice has only two formants below that."""
    for speed in (one for one in _FAST_SPEEDS[:2] if pitch / one >= _LOW_PITCH_HZ):
        first, second, third = formants_hz(resample(audio, round(SAMPLE_RATE_HZ / speed)), band_hz=2_400, order=6)
        if first >= _LOWEST_FIRST_FORMANT_HZ and _LEAST_OPEN_HZ <= math.sqrt(first * second) < third == math.inf:
            return True
    return False
