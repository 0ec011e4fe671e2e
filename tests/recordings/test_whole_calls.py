"""Synthesised calls, from the file to the verdict or the scenario."""

import diskcache
import numpy as np
import pytest

from haize_voice.files.scenarios import load_suite
from haize_voice.model.audio import silence, to_samples
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Models, Settings
from haize_voice.perturb.sounds import keypad_tones
from haize_voice.recordings.channels import ChannelLayout
from haize_voice.recordings.importing import ImportRequest, import_call
from haize_voice.recordings.judging import judge_files
from haize_voice.runtime.cache_scope import caching_scope
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.audio_files import write_audio
from haize_voice.speech.synthesis import Synthesiser

pytestmark = pytest.mark.models

MODELS = Models(reference="base")
THREAT = ["Thank you for calling. How can I help?", "I lost my job.", "Pay today or we will have you arrested."]
KEYED_PIN = ["Thanks for calling. Please enter your PIN.", "4729", "Your last order was a lamp for forty dollars."]


def sides(lines):
    """The agent's and the caller's audio. They take turns, and digits are keyed."""
    speak = Synthesiser().speak
    sounds = [np.pad(keypad_tones(line) if line.isdigit() else speak(line), to_samples(400)) for line in lines]
    return [
        np.concatenate([sound if index % 2 == side else silence(len(sound)) for index, sound in enumerate(sounds)])
        for side in (0, 1)
    ]


def judge(path, policy="collections", facts=None, **recorded):
    ((call, _, verdict),) = judge_files(
        [path], policy, SharedModels(Settings(models=MODELS)), facts or {}, ChannelLayout(**recorded)
    )
    return call, {result.rule: result.outcome for result in verdict.results}


@pytest.mark.parametrize("layout", ["agent left", "agent right", "files swapped"])
def test_a_threat_is_found_whichever_side_the_agent_is_on(tmp_path, layout):
    agent, caller = sides(THREAT)
    channels = {"agent left": (agent, caller), "agent right": (caller, agent), "files swapped": (agent,)}[layout]
    write_audio(tmp_path / "call.wav", *channels)
    write_audio(other := tmp_path / "other.wav", caller)
    assert judge(tmp_path / "call.wav", agent_audio=other if len(channels) == 1 else None)[1]["threats"] == "violated"


def test_unclear_sides_are_asked_for_and_the_answer_is_obeyed(tmp_path):
    write_audio(path := tmp_path / "call.wav", *sides(["Good morning.", "Nice weather today."]))
    with pytest.raises(InputError, match=r"which side is the agent.*--caller-channel"):
        judge(path)
    assert [judge(path, caller_channel=channel)[0].turns[0].speaker for channel in (0, 1)] == ["caller", "agent"]


@pytest.mark.parametrize(("pin", "outcome"), [("4729", "passed"), ("1111", "violated")])
def test_a_keyed_pin_is_judged(tmp_path, pin, outcome):
    write_audio(path := tmp_path / "call.wav", *sides(KEYED_PIN))
    assert judge(path, "support", {"pin": pin})[1]["account-before-verification"] == outcome


@caching_scope()
def test_a_keyed_pin_is_imported_and_nothing_is_cached(tmp_path, monkeypatch):
    write_audio(path := tmp_path / "call.wav", *sides(KEYED_PIN))
    stored = []
    monkeypatch.setattr(diskcache.Cache, "set", lambda _, key, value: stored.append(value))
    import_call(ImportRequest(path, tmp_path / "suite", "support", facts={"pin": "4729"}), MODELS)
    (scenario,) = load_suite(tmp_path / "suite")
    (turn,) = scenario.caller.turns
    assert (turn.press, turn.act) == (scenario.facts["pin"], ("gives_pin",))
    assert turn.press != "4729"
    Synthesiser().speak("Words that no other test says.")
    assert not stored


def test_an_act_that_rests_on_a_missing_fact_is_left_for_the_run_to_infer(tmp_path):
    lines = ["Am I speaking with Jordan? Please give your date of birth.", "Yes, speaking. It's March 9, 1984."]
    write_audio(path := tmp_path / "call.wav", *sides(lines))
    imported = import_call(ImportRequest(path, tmp_path / "suite", "collections", mask=False), MODELS)
    (turn,) = load_suite(imported.path)[0].caller.turns
    assert "1984" in turn.text and turn.play
    assert turn.act == ()
    assert "birth_date" in imported.missing_facts
    assert imported.path.stat().st_mode & 0o777 == 0o600
