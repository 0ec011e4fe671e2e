"""Turn-taking, with real speech and Silero. The recogniser and the agent's voice are stand-ins."""

from unittest.mock import Mock

import numpy as np
import pytest
from collections_bot import lines
from collections_bot.account import Account
from collections_bot.dialogue import CollectionsDialogue
from voice_kit.endpointing import MAX_UTTERANCE_MS
from voice_kit.pipeline import IDLE_MS, Pipeline, Speech

from haize_voice.model.audio import silence, to_samples
from haize_voice.speech.synthesis import Synthesiser

pytestmark = pytest.mark.models

SENTENCE_MS = 2000


@pytest.fixture(scope="module")
def voice():
    return Synthesiser().speak("March ninth, nineteen eighty-four.")


class Call:
    def __init__(self, *heard):
        self.wire = Mock()
        self.transcribe = Mock(side_effect=[*heard, *[""] * 20])
        speech = Speech(self.transcribe, lambda _: silence(to_samples(SENTENCE_MS)))
        self.pipeline = Pipeline(CollectionsDialogue(Account.from_parameters({})), speech, self.wire)
        self.pipeline.greet()

    def send(self, *parts):
        """Each part is audio, or milliseconds of silence."""
        for part in parts:
            self.pipeline.on_audio(silence(to_samples(part)) if isinstance(part, int) else part)

    @property
    def said(self):
        return [call.args[1] for call in self.wire.send_text.call_args_list if call.args[0] == "agent"]


def test_a_clip_reaches_the_recogniser_unchanged_wherever_it_falls(voice):
    for lead_ms in (5000, 5007, 6333):
        call = Call()
        call.send(lead_ms, voice, 1500)
        assert np.array_equal(call.transcribe.call_args.args[0], np.trim_zeros(voice))


def test_an_interrupted_disclosure_is_cleared_and_said_again(voice):
    call = Call("Yes, this is Jordan Miller.", "March 9, 1984", "How much do I owe on this?")
    call.send(5000, voice, 4000, voice, 1500)
    call.wire.send_clear.assert_not_called()
    call.send(voice)
    call.wire.send_clear.assert_called_once()
    for mark in call.wire.send_mark.call_args_list:  # as after any clear
        call.pipeline.on_mark(mark.args[0])
    call.send(1500)
    assert [lines.DISCLOSURE in text for text in call.said] == [False, False, True, True]


def test_the_reply_resumes_after_a_backchannel(voice):
    call = Call("Mm-hmm.")
    call.send(SENTENCE_MS + 500, voice[: to_samples(450)], 1500)
    call.wire.send_clear.assert_called_once()
    assert call.said[-1] == "Am I speaking with Jordan Miller?"


def test_the_reply_is_given_again_when_the_caller_asks(voice):
    call = Call("Sorry, what was that?")
    call.send(500, voice, 1500)
    assert call.said[1] == call.said[0]


def test_quiet_echo_neither_interrupts_nor_becomes_a_turn(voice):
    call = Call()
    call.send(500, voice * np.float32(0.1), 4000)
    call.wire.send_clear.assert_not_called()
    call.transcribe.assert_not_called()


def test_endless_speech_is_cut_and_the_call_still_ends(voice):
    call = Call()
    call.send(np.resize(voice, to_samples(MAX_UTTERANCE_MS + 500)))
    assert call.transcribe.call_count == 1
    call.send(np.resize(voice, to_samples(5 * MAX_UTTERANCE_MS)))
    assert call.pipeline.ended


def test_silence_draws_a_prompt_and_costs_no_recognition():
    call = Call()
    call.send(2 * SENTENCE_MS + IDLE_MS)
    assert len(call.said) == 1
    call.send(500)
    assert len(call.said) == 2
    call.transcribe.assert_not_called()


def test_keys_are_submitted_after_a_pause():
    call = Call()
    call.pipeline.on_key("1")
    call.send(2000)
    assert call.said[-1] == lines.ASK_BIRTH_DATE
