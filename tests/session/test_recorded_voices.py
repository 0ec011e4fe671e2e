"""Recordings in place of synthesis, and voices that our own recogniser cannot follow."""

import asyncio
import contextlib
import json
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from haize_voice.campaign.suite import read_suite
from haize_voice.model.audio import to_int16
from haize_voice.model.case import Case
from haize_voice.model.effect import Effect
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.policy import Policy
from haize_voice.model.recorded_turns import in_recorded_words
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.model.take import Delivery, Take
from haize_voice.runtime.cache_scope import caching_scope
from haize_voice.session.call_request import CallRequest
from haize_voice.session.live_voices import ready_for_new_words
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.prerender import spoken_cue
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.voice_hearing import turns_not_followed, used_stand_in
from haize_voice.speech.audio_files import write_audio
from haize_voice.speech.voices.voice_model import VoiceModel
from tests.session.toy_agent import spoken
from tests.speech.sounds import tone

FACTS = {"day": "Thursday", "phone": "2025550147", "pin": "4417"}
CALLER = {"goal": "I'd like to book a table.", "withholds": ["pin"], "turns": [{"say": "I can pay 15 now."}]}
WORDS = "Table for Thursday."


def load(folder, *recordings, audio=None, **caller):
    write_audio(folder / "a.wav", tone(440, seconds=0.3) if audio is None else audio)
    listed = [{"speaker": "ana", "turn": "goal", "play": "a.wav", **one} for one in recordings]
    written = {"name": "s", "facts": FACTS, "caller": {**CALLER, "recordings": listed, **caller}}
    (folder / "s.yaml").write_text(yaml.safe_dump(written))
    with caching_scope():
        return read_suite(folder / "s.yaml", Settings()).scenarios[0]


@pytest.mark.parametrize(
    ("recording", "problem"),
    [
        ({"turn": "fact.dya"}, "did you mean 'fact.day'"),
        ({"turn": "fact.day", "text": "Friday, please."}, "does not give the day 'Thursday'"),
        ({"turn": "fact.phone", "text": "202 555 0174"}, "does not give the phone"),
        ({"text": "A table for Friday."}, "none of the facts"),
        ({"text": "A table, and my PIN is {pin}."}, "keeps back"),
        ({"turn": 1, "text": "I can pay fifty."}, "does not have the number 15"),
        ({"turn": "no", "text": "Sure."}, "is not a no"),
        ({"turn": "yes", "text": "No thanks."}, "is not a yes"),
        ({"text": "..."}, "has no words"),
        ({"play": "gone.wav"}, "cannot find"),
        ({"play": "s.yaml"}, "s.yaml"),
        ({"speaker": "a/b"}, "speaker"),
    ],
)
def test_a_recording_that_would_wrong_the_agent_is_refused(tmp_path, recording, problem):
    with pytest.raises(InputError, match=problem):
        load(tmp_path, recording)


def test_a_speaker_needs_recordings_and_one_for_each_turn(tmp_path):
    with pytest.raises(InputError, match="two recordings"):
        load(tmp_path, {}, {})
    with pytest.raises(InputError, match="did you mean 'recorded:ana'"):
        load(tmp_path, {}, voice="recorded:anna")


def test_a_recording_gives_way_where_the_search_changed_what_it_says(tmp_path):
    others = {"fact.phone": "Um, two oh two, five five five, oh one four seven.", "1": "Fifteen is all I have."}
    scenario = load(tmp_path, {"text": WORDS}, *({"turn": turn, "text": text} for turn, text in others.items()))
    assert scenario.is_private
    clean = Case.clean(scenario)
    assert in_recorded_words(scenario, clean) == clean
    case = clean.changed(voice="recorded:ana")
    said = {turn.id: turn for turn in in_recorded_words(scenario, case).all_turns()}
    assert {turn: said[turn].words for turn in others} == others
    assert (said["goal"].words, said["goal"].gives) == (WORDS, {"day": "Thursday"})
    changed = case.with_conduct(prefers={"day": "Monday"}).with_turn(clean.turns[0].model_copy(update={"say": "15!"}))
    words = [turn.words for turn in in_recorded_words(scenario, changed).all_turns()]
    assert words[:2] == ["15!", CALLER["goal"]]


@pytest.mark.models
def test_a_goal_caller_plays_its_recording_under_the_calls_effects(tmp_path):
    audio = spoken(WORDS)
    scenario = load(tmp_path, {"text": WORDS}, audio=audio, turns=[])
    case = Case.clean(scenario).changed(voice="recorded:ana", effects=(Effect(name="gain", value=-6),))
    script = [(0, to_int16(spoken("How can I help?")).tobytes()), (5000, json.dumps({"type": "hang_up"}))]

    async def answer(socket):
        with contextlib.suppress(ConnectionClosed):
            await socket.recv()
            await socket.send(json.dumps({"type": "ready", "version": 1, "clock": "lockstep"}))
            async for message in socket:
                if isinstance(message, str) and (event := json.loads(message))["type"] == "tick":
                    if script and script[0][0] <= event["elapsed_ms"]:
                        await socket.send(script.pop(0)[1])
                    await socket.send(json.dumps({"type": "ack", "elapsed_ms": event["elapsed_ms"]}))

    async def place():
        async with serve(answer, "127.0.0.1", 0) as server:
            shared = SharedModels(Settings(agent=f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"))
            return await LocalExecutor(shared).place(CallRequest(scenario, Policy(rules=()), case))

    call, recording = asyncio.run(place())
    assert (call.take.deliveries[0].turn.words, call.not_followed, call.used_stand_in) == (WORDS, (), False)
    clip = recording.clips[0]
    assert np.corrcoef(clip[: len(audio)], audio)[0, 1] > 0.99
    assert np.abs(clip).max() / np.abs(audio).max() == pytest.approx(0.5, rel=0.1)
    assert str(tmp_path) not in call.model_dump_json()


class Shared:
    """Each voice is a level, and each listener hears in it what the test says."""

    def __init__(self, heard):
        self.settings, self.heard, self.asked = Settings(), heard, []
        self.renderer = SharedModels(self.settings).renderer
        self.renderer._synthesiser = self

    def speak(self, _text, voice):
        return np.full(1600, 0.1 if voice == "john" else 0.2, np.float32)

    def listener(self, model):
        self.asked.append(model)
        return self

    def transcribe(self, audio):
        return self.heard[self.asked[-1]][int(audio.max() > 0.15)]


@pytest.mark.parametrize(
    ("heard", "lost"),
    [
        ({"base": ("Pay Siobhan fifteen.", "")}, ()),
        ({"base": ("Pay Siobhan fifty.", "Pay Siobhan fifteen."), "small": ("Pay Siobhan fifteen.", "")}, ()),
        ({"base": ("Pay Siobhan fifty.", "Pay Siobhan fifty.")}, ()),
        (dict.fromkeys(("base", "small"), ("Pay Siobhan fifty.", "Pay Siobhan fifteen.")), ("1",)),
        (dict.fromkeys(("base", "small"), ("", "")), ("1",)),
    ],
)
def test_a_voice_is_not_followed_where_it_loses_what_the_scenarios_own_does_not(heard, lost):
    scenario = Scenario(name="s", caller={"turns": [{"say": "Pay Siobhan fifteen."}, {"say": "Never said."}]})
    request = CallRequest(scenario, Policy(rules=()), Case.clean(scenario).changed(voice="john"))
    take = Take(transcript={"id": "c", "turns": []}, deliveries=(Delivery(turn=request.case.turns[0]),))
    assert turns_not_followed(request, take, Shared(heard)) == lost


@pytest.mark.parametrize(
    ("caller", "in_real_time", "loads"),
    [
        ({"goal": "A table."}, True, True),
        ({"goal": "A table."}, False, False),
        ({"turns": [{"say": "Hi."}]}, True, False),
    ],
)
def test_a_voice_is_loaded_ahead_only_for_a_live_caller_who_may_need_new_words(caller, in_real_time, loads):
    asked, scenario = threading.Event(), Scenario(name="s", caller=caller)

    def find():
        asked.set()
        raise ModelError("offline")

    async def call():
        request = CallRequest(scenario, Policy(rules=()), Case.clean(scenario))
        with ready_for_new_words(request, SimpleNamespace(model_of=lambda _: VoiceModel(find)), in_real_time):
            return await asyncio.to_thread(asked.wait, 10 if loads else 0.02)

    assert asyncio.run(call()) == loads


def test_a_call_without_its_speakers_recordings_is_known_and_needs_no_file():
    recordings = [{"speaker": "ana", "turn": "2", "play": "moved.wav", "text": "Bye now."}]
    scenario = Scenario(name="s", caller={"turns": [{"say": "Hi."}, {"say": "Bye."}], "recordings": recordings})
    request = CallRequest(scenario, Policy(rules=()), Case.clean(scenario).changed(voice="recorded:ana"))
    turns = in_recorded_words(scenario, request.case).turns
    takes = (Take(transcript={"id": "c", "turns": []}, deliveries=(Delivery(turn=turn),)) for turn in turns)
    assert [used_stand_in(request, take) for take in takes] == [True, False]
    assert len(spoken_cue(Shared({}).renderer, scenario, request.case, turns[1]).clip.audio) == 1600
