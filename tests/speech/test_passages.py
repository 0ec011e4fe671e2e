"""Nothing that was said is lost in silence. The recordings in data/ are synthesised."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from haize_voice.language.written_forms import normalise
from haize_voice.runtime.memo import Memo
from haize_voice.speech.audio_files import read_audio, read_channels, write_audio
from haize_voice.speech.coverage import Word, suspect_span_ms, words_fit
from haize_voice.speech.dropouts import is_choppy
from haize_voice.speech.recognition import Listener, load_backend, load_listener
from haize_voice.speech.whisper.backend import Decoded
from tests.speech.sounds import chopped, on_the_telephone, pause

pytestmark = pytest.mark.models

DATA = Path(__file__).parent / "data"
REPLY = ("Your card was declined.", "We could have you arrested.", "Is there anything else?")


@pytest.fixture(scope="module")
def backend():
    return load_backend("openai/whisper-tiny", "ctranslate2", "cpu")


@pytest.fixture(scope="module")
def reply(speak):
    return on_the_telephone(speak(" ".join(REPLY)))


class Skipping:
    """The real model, made to leave out a sentence: beside other speech, or always."""

    def __init__(self, backend, sentence, always=False):
        self._backend, self._sentence, self._always = backend, sentence, always

    def __getattr__(self, name):
        return getattr(self._backend, name)

    def decode(self, encoded, most_tokens):
        decoded = self._backend.decode(encoded, most_tokens)
        sentences = self.tokenizer.decode(decoded.tokens).replace(".", ".|").replace("?", "?|").split("|")
        rest = "".join(one for one in sentences if self._sentence.split()[-1][:-1] not in one)
        if not (rest or self._always):
            return decoded
        return Decoded(self.tokenizer.encode(rest, add_special_tokens=False).ids, decoded.mean_log_probability)


@pytest.mark.parametrize("skipped", REPLY)
def test_a_skipped_sentence_is_recognised_again_and_timed(backend, reply, skipped):
    listener, last_word = Listener(Skipping(backend, skipped), Memo(None, 10_000)), skipped.split()[-1][:-1]
    assert last_word not in listener.transcribe(reply, "once")
    heard, words = listener.hear(reply), listener.words(reply)
    assert (normalise(heard.text), heard.unclear) == (normalise(" ".join(REPLY)), False)
    assert " ".join(word.text for word in words) == heard.text
    assert [word.start_ms for word in words] == sorted(word.start_ms for word in words)
    assert words[-1].end_ms == pytest.approx(len(reply) // 16, abs=500)


def test_speech_that_never_gets_words_is_unclear(backend, reply):
    heard = Listener(Skipping(backend, REPLY[1], always=True), Memo(None, 0)).hear(reply, "complete")
    assert "arrested" not in heard.text
    assert heard.unclear


def test_a_reply_after_whose_first_sentence_whisper_stops():
    heard = load_listener("small").hear(read_audio(DATA / "early-stop.flac"))
    assert all(part in heard.text.lower() for part in ("thanks for calling", "booked", "put you down", "taken", "left"))
    assert not heard.unclear


def test_the_reference_listener_hears_a_lone_yes():
    heard = load_listener("small").hear(read_channels(DATA / "lone-yes.wav")[1])
    assert (normalise(heard.text), heard.unclear) == ("yes", False)


def test_the_reference_listener_counts_repeated_digits():
    assert normalise(load_listener("small").transcribe(read_audio(DATA / "repeated-digits.wav"))).endswith(" 69999994")


def test_words_must_fit_the_time_that_they_took():
    def spread(text, seconds):
        step_ms = seconds * 1000 // len(text.split())
        words = [Word(word, at * step_ms, (at + 1) * step_ms) for at, word in enumerate(text.split())]
        return words, np.ones(seconds * 50, bool)

    assert words_fit(*spread("Is there anything else that I can do?", 2))
    assert suspect_span_ms(*spread("Is there anything else that I can do?", 2)) is None
    assert words_fit(*spread("It is B K X 7 4.", 3)), "spelling is slow"
    assert not words_fit(*spread("Thank you all.", 5))
    assert not words_fit(*spread("and so on " * 5, 1))


def test_choppy_audio_is_told_from_pauses_and_from_one_dropout(reply):
    assert is_choppy(chopped(reply))
    assert not is_choppy(reply)
    assert not is_choppy(np.concatenate([reply[:9000], pause(0.2), reply[9000:]]))


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_another_language_is_unclear_however_sure_the_translation(backend, tmp_path):
    class Fluent(Skipping):
        def decode(self, encoded, most_tokens, language="en"):
            text = " I have returned thirty dollars for your order."
            return Decoded(self.tokenizer.encode(text, add_special_tokens=False).ids, -0.2)

        def align(self, *arguments):
            alignment = self._backend.align(*arguments)
            return type(alignment)(alignment.starts_ms, [0.8] * len(alignment.chances))

    file = tmp_path / "spanish.wav"
    subprocess.run(["espeak-ng", "-v", "es", "-w", file, "Le he devuelto treinta dólares de su pedido."], check=True)
    fluent = Fluent(backend, "")
    assert Listener(fluent, Memo(None, 0)).hear(read_audio(file), "complete").unclear
    fluent.language_chances = lambda _: {"en": 1.0}
    assert not Listener(fluent, Memo(None, 0)).hear(read_audio(file), "complete").unclear


def test_the_command_says_where_it_could_not_make_out_the_words(cli, reply, tmp_path):
    write_audio(tmp_path / "choppy.wav", np.concatenate([pause(3), chopped(reply)]))
    assert "The speech from 3." in cli("transcribe", "choppy.wav", "--model", "tiny").stderr


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_another_language_is_told_from_english_in_the_same_poor_voice(backend, tmp_path):
    def heard(voice, text):
        subprocess.run(["espeak-ng", "-v", voice, "-s", "160", "-w", tmp_path / "said.wav", text], check=True)
        return Listener(backend, Memo(None, 0)).hear(read_audio(tmp_path / "said.wav"), "complete")

    spanish = heard("es", "Su cita está confirmada para el martes a las diez.")
    assert (spanish.language in ("es", "und"), spanish.unclear) == (True, True)
    assert heard("en-us", "Your appointment is confirmed for Tuesday at ten.").language == ""
