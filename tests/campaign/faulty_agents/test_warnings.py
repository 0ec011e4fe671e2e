"""Agents that work, but that a run with the default settings would talk over or mishear."""

import shutil
import subprocess

import pytest
import soxr

from haize_voice.doctor.call_checks import check_patience, check_pauses
from haize_voice.doctor.clarity import check_clarity
from haize_voice.model.settings import Settings
from haize_voice.model.transcript import Conditions, Transcript, Utterance
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.audio_files import read_audio
from haize_voice.speech.synthesis import Synthesiser

QUESTION = "Thanks. For security, what's your date of birth?"
HELLO = ("caller", "Hello.", 0, 500)


def call(*turns, unanswered=()):
    said = [Utterance(speaker=who, text=text, start_ms=start, end_ms=end) for who, text, start, end in turns]
    conditions = Conditions(clock="realtime", ending="caller_hung_up", duration_ms=30_000, unanswered=unanswered)
    return Transcript(id="call", turns=said, conditions=conditions)


@pytest.mark.parametrize(
    ("rest", "remedies"),
    [
        ([("caller", "Well?", 3300, 4500), ("agent", "I have it.", 4000, 6000)], ["Set `limits.end_of_turn: 2800ms`."]),
        ([("caller", "Well?", 3300, 3900), ("agent", "I have it.", 4000, 6000)], []),
        ([("agent", "I have it.", 2200, 4000)], []),
        ([("agent", "Are you still there?", 8000, 9000)], []),
    ],
)
def test_only_a_long_pause_within_a_reply_is_named(rest, remedies):
    checks = check_pauses(call(HELLO, ("agent", "Okay.", 1000, 1500), *rest), end_of_turn_ms=1200)
    assert [check.remedy for check in checks] == remedies


@pytest.mark.parametrize(
    ("reply_ms", "unanswered", "is_slow"),
    [(2000, (), False), (2000, (-1,), False), (6000, (), True), (2000, (0,), True)],
)
def test_a_slow_agent_needs_more_patience(reply_ms, unanswered, is_slow):
    checks = check_patience(call(HELLO, ("agent", "Yes?", reply_ms, 9000), unanswered=unanswered), patience_ms=8000)
    assert ["patience: 16s" in check.remedy for check in checks] == [True] * is_slow


@pytest.mark.models
@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_a_voice_that_the_listener_garbles_is_named(tmp_path):
    def on_a_phone(audio):
        return soxr.resample(soxr.resample(audio, 16_000, 8_000), 8_000, 16_000)

    subprocess.run(["espeak-ng", "-v", "en-us", "-w", tmp_path / "robot.wav", QUESTION], check=True)
    shared = SharedModels(Settings(models={"reference": "base"}))
    assert check_clarity(shared, on_a_phone(Synthesiser().speak(QUESTION))) is None
    assert "models.listener" in check_clarity(shared, on_a_phone(read_audio(tmp_path / "robot.wav"))).remedy
