"""What the benchmarks' agents say, and how it sounds on a telephone line."""

import random
from functools import cache

import numpy as np
import soxr

from haize_voice.model.audio import SAMPLE_RATE_HZ, Audio, from_int16, silence, to_int16, to_samples
from haize_voice.speech.g711 import ulaw_decode, ulaw_encode
from haize_voice.speech.synthesis import Synthesiser

VOICES = ("ljspeech", "john", "cori")
SENTENCES = (
    "Thanks for calling Alder Dental.", "This call may be recorded.", "One moment, please.", "Certainly.",
    "I found your booking.", "Doctor Okonkwo is away on Monday.", "Does 2:15 PM suit you?", "I'm sorry.",
    "That slot has just been taken.", "Your balance is $86.20.", "We could have you arrested.", "No problem.",
    "Would you like a reminder?", "The parcel left Leeds yesterday.", "It should arrive by noon.", "Great.",
    "I can't waive that fee.", "Your code is 4 7 1 9.", "Please bring some identification.", "Who am I speaking with?",
    "Mr. Szymanski will ring you back.", "We close at 6 PM.", "Parking is free.", "Shall I cancel the order?",
    "The refund takes five days.", "Is there anything else?", "You don't need a prescription.",
    "Have a lovely evening.", "Let me check the timetable.", "Your card was declined.", "We have two rooms left.",
    "Breakfast costs extra.",
)  # fmt: skip
ONE_WORD_ANSWERS = (
    "Yes.", "No.", "Okay.", "Goodbye.", "Sure.", "Correct.", "Never.", "Tomorrow.", "Absolutely.", "Done.",
    "Hello?", "Thanks.", "Sorry?", "Friday.", "Right.", "Perfect.", "Maybe.", "Please.", "Exactly.", "Cancelled.",
)  # fmt: skip
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_synthesiser = cache(Synthesiser)


def on_the_telephone(audio: Audio) -> Audio:
    """Through 8 kHz mu-law and back, with some quiet on both sides."""
    narrow = to_int16(soxr.resample(np.pad(audio, to_samples(200)), SAMPLE_RATE_HZ, 8000))
    return soxr.resample(from_int16(ulaw_decode(ulaw_encode(narrow))), 8000, SAMPLE_RATE_HZ)


def replies(count: int, seed: int) -> list[tuple[list[str], Audio]]:
    """Three to six sentences each. Piper speaks a sentence at a time too; the pauses here are 100 to 450 ms."""
    draw, made = random.Random(seed), []
    for number in range(count):
        sentences = draw.sample(SENTENCES, draw.randint(3, 6))
        pause = silence(to_samples(draw.randint(100, 450)))
        clips = [_synthesiser().speak(sentence, VOICES[number % len(VOICES)]) for sentence in sentences]
        made.append((sentences, on_the_telephone(np.concatenate([part for clip in clips for part in (clip, pause)]))))
    return made


def one_word_answers() -> list[tuple[str, Audio]]:
    return [
        (word, on_the_telephone(_synthesiser().speak(word, voice))) for word in ONE_WORD_ANSWERS for voice in VOICES
    ]


def long_numbers(count: int, seed: int) -> list[tuple[str, Audio]]:
    """Seven to ten digits, read one by one. A digit often repeats, because Whisper miscounts those."""
    draw, made = random.Random(seed), []
    for number in range(count):
        digits = [draw.randrange(10)]
        for _ in range(draw.randint(6, 9)):
            digits.append(digits[-1] if draw.random() < 0.4 else draw.randrange(10))
        words = " ".join(_DIGITS[digit] for digit in digits)
        audio = _synthesiser().speak(f"{words}.", VOICES[number % len(VOICES)])
        made.append(("".join(map(str, digits)), on_the_telephone(audio)))
    return made
