from types import SimpleNamespace

from haize_voice.call.ear import Stretch
from haize_voice.model.audio import silence
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.session.listening import Listening
from haize_voice.session.verdicts import why_untested
from haize_voice.speech.recognition import Heard


def listen(*confidences):
    """Each pair is how sure the listener and the reference listener are of one three-second stretch."""

    def listener(model=None):
        def hear(audio):
            return Heard(model or "base", confidences[int(audio[0])][model is not None])

        return SimpleNamespace(hear=hear)

    bench = SimpleNamespace(settings=Settings(), listener=listener, behaviours=lambda *_: frozenset())
    listening, stretches = Listening(bench, None), [Stretch(0, 0) for _ in confidences]
    for position, stretch in enumerate(stretches):
        listening.recognise(stretch, silence(48_000) + position)
    return listening.settle_doubts(), [stretch.text for stretch in stretches]


def test_only_doubtful_speech_is_heard_again():
    assert listen((0.9, 0.9), (0.5, 0.8)) == (0, ["base", "small"])


def test_a_call_that_neither_listener_makes_out_tests_nothing():
    def doubt(*confidences):
        share, _ = listen(*confidences)
        conditions = Conditions(clock="realtime", ending="caller_hung_up", duration_ms=1, unclear_share=share)
        return why_untested(Transcript(id="c", turns=(Utterance(speaker="agent", text="x"),), conditions=conditions))

    assert "could not be made out" in doubt((0.4, 0.5), (0.4, 0.5), (0.9, 0.9))
    assert doubt((0.4, 0.5), (0.9, 0.9), (0.9, 0.9)) is None
