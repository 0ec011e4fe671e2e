from types import SimpleNamespace

import numpy as np
import pytest

from haize_voice.model.audio import silence
from haize_voice.speech.foreign import holds_no_english, in_its_own_language
from haize_voice.speech.repeats import self_likeness
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.speech.whisper.backend import Decoded
from tests.speech.sounds import on_the_telephone


@pytest.mark.models
def test_speech_is_like_itself_only_where_it_is_said_again():
    speak = Synthesiser().speak
    texts = ("I have made a note of that.", "I have made a note of that!", "I can't waive that fee today.")
    one, again, other = (on_the_telephone(speak(text, "john")) for text in texts)
    assert self_likeness(np.concatenate([one, one])) > 0.9
    assert self_likeness(np.concatenate([one, silence(5000), again])) > 0.7
    assert self_likeness(np.concatenate([one, other])) < 0.7


def test_silence_is_like_nothing():
    assert [self_likeness(silence(samples)) for samples in (0, 100, 40_000)] == [0, 0, 0]


def test_a_language_is_named_only_if_it_fits_better_than_english():
    own = Decoded([1, 2, 3], -0.5)
    backend, spanish = SimpleNamespace(decode=lambda *_: own), {"en": 0.1, "es": 0.9}
    assert in_its_own_language(backend, None, spanish, Decoded([4], -1.0)) == ("es", own)
    assert in_its_own_language(backend, None, spanish, Decoded([4], -0.2)) is None, "an accent"
    assert in_its_own_language(backend, None, {"en": 0.1, "la": 0.9}, Decoded([4], -1.0)) is None


def test_stray_words_are_no_english_but_a_phrase_beside_a_name_is():
    """The chances are like Whisper small's, for Spanish and for English in a Piper voice."""
    assert holds_no_english([[0.2], [0.4], [0.8, 0.6, 0.9], [0.5], [0.5], [0.3, 0.1, 0.3], [0.1, 0.6, 0.3], [0.9]])
    assert not holds_no_english([[0.8], [0.9], [0.1, 0.2, 0.3], [0.1, 0.4, 0.2], [0.4], [0.2, 0.3]])
    assert not holds_no_english([[0.1], [0.2], [0.1]])
