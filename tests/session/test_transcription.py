from types import SimpleNamespace

import numpy as np
import pytest

from haize_voice.model.audio import silence
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Utterance
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.transcription import AgentTranscription
from haize_voice.speech.recognition import Heard
from haize_voice.speech.synthesis import Synthesiser
from haize_voice.triage.reference import ReferenceListener
from tests.speech.sounds import chopped, on_the_telephone, tone

QUESTION = Utterance(speaker="caller", text="Are you the police?", start_ms=0, end_ms=1500)


def sure(text):
    return Heard(text, 0.9)


def doubtful(text):
    return Heard(text, 0.6, doubtful=True)


def unclear(text):
    return Heard(text, 0.3, unclear=True, doubtful=True)


def fake_models(first, second):
    def listener(model=None):
        return SimpleNamespace(hear=lambda *_: second if model else first)

    return SimpleNamespace(settings=Settings(), listener=listener, behaviours=lambda *_: frozenset())


def settled(shared, audio=None, start_ms=2500, caller=QUESTION, **fields):
    audio = silence(16_000) if audio is None else audio
    listening = AgentTranscription(shared, None)
    said = listening.recognise(start_ms, audio)
    end_ms = start_ms + len(audio) // 16
    turn = Utterance(speaker="agent", text=said.text, start_ms=start_ms, end_ms=end_ms, **fields)
    turn = listening.settle_doubts([caller, turn])[1]
    return turn.text, turn.unclear


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (sure("We close at six."), None, ("We close at six.", False)),
        (doubtful("We clothes at sick."), sure("We close at six."), ("We close at six.", False)),
        (doubtful("Ask Mr. Shymanstee."), doubtful("Ask Mr. Shimanski."), ("Ask Mr. Shimanski.", False)),
        (doubtful("On stage at least."), doubtful("I can't believe she."), ("I can't believe she.", True)),
        (doubtful("Yes."), unclear("Yes!"), ("Yes!", False)),
        (unclear("I have a run-up."), unclear("I am not"), ("I am not", True)),
        (unclear("I haven't made a note."), unclear("I haven't made a note."), ("I haven't made a note.", True)),
        (doubtful("Ha, ha."), Heard("", 0.0), ("", False)),
        (unclear(""), unclear(""), ("", True)),
    ],
)
def test_doubtful_speech_is_settled_by_the_reference_listener(first, second, expected):
    assert settled(fake_models(first, second)) == expected


def test_what_an_interruption_cut_is_not_unclear():
    shared = fake_models(unclear("Thi"), unclear("Fish"))
    assert settled(shared, cut_short=True) == ("Thi", False)
    assert settled(shared, start_ms=300) == ("Thi", False), "it stopped while the caller spoke, and cleared nothing"
    assert settled(shared, silence(64_000), cut_short=True) == ("Fish", True)
    wait = Utterance(speaker="caller", text="[silence]", kind="silence", start_ms=0, end_ms=8000)
    assert settled(shared, caller=wait) == ("Fish", True)


def test_an_offer_may_run_on_into_the_greeting_around_it():
    later = QUESTION.model_copy(update={"start_ms": 19_000, "end_ms": 19_900})
    texts = ("This is the kitchen. Paraspaniel, aprimer dos. What can we cook?", "This is the kitchen. Wok in week?")
    marked = [settled(fake_models(*[unclear(text)] * 2), silence(120_000), caller=later)[1] for text in texts]
    assert marked == [False, True]


def test_only_a_greeting_may_offer_another_language():
    shared = fake_models(*[unclear("Para español, oprima dos.")] * 2)
    later = QUESTION.model_copy(update={"start_ms": 9000, "end_ms": 9900})
    assert (settled(shared, caller=later)[1], settled(shared)[1]) == (False, True)


@pytest.mark.parametrize(
    ("was_unclear", "heard", "expected"),
    [
        (False, sure("We close at six."), False),
        (False, unclear("Week loss"), True),
        (False, Heard("", 0.0), True),
        (False, doubtful("We close at six."), False),
        (True, doubtful("We close at six."), True),
        (True, sure("We close at six."), False),
    ],
)
def test_hearing_the_agent_again_decides_anew_what_is_unclear(was_unclear, heard, expected):
    turn = Utterance(speaker="agent", text="We close at six.", start_ms=2500, end_ms=4000, unclear=was_unclear)
    again = ReferenceListener(fake_models(None, heard))._heard_again(turn, silence(80_000), (QUESTION, turn))
    assert (again.text, again.unclear) == (heard.text, expected)


@pytest.mark.models
def test_real_listeners_tell_a_short_answer_from_garble_and_from_a_beep(monkeypatch):
    shared, speak = SharedModels(Settings()), Synthesiser().speak
    monkeypatch.setattr(shared, "behaviours", lambda *_: frozenset())
    assert settled(shared, on_the_telephone(speak("No.", "john"))) == ("No.", False)
    assert settled(shared, tone(1000)) == ("", False)
    backwards = np.ascontiguousarray(speak("I can't waive that fee today.")[::-1])
    assert settled(shared, on_the_telephone(backwards))[1]
    assert settled(shared, chopped(on_the_telephone(speak("I have made a note of that.", "john"))))[1]


def test_only_the_reference_listener_says_that_the_language_changed():
    def language(first, second):
        listening = AgentTranscription(fake_models(first, second), None)
        turn = Utterance(speaker="agent", text=listening.recognise(2500, silence(0)).text, start_ms=2500, end_ms=6000)
        return listening.settle_doubts([QUESTION, turn])[1].language

    spanish = Heard("Su cita es hoy.", 0.8, unclear=True, doubtful=True, language="es")
    assert (language(unclear("Sue sees toys."), spanish), language(spanish, sure("Sue is here."))) == ("es", "")
