"""Models that a run first needs after its calls have begun, and cannot get."""

import asyncio
import json
import shutil

import pytest
from huggingface_hub import constants

from haize_voice.campaign.fuzzing import fuzz
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.suite import read_suite
from haize_voice.llm.entailment import DEFAULT_ENTAILMENT_MODEL
from haize_voice.model.events import ignore
from haize_voice.model.settings import Settings
from haize_voice.runtime.downloads import fetch_file
from haize_voice.speech.recognition import Heard, Listener
from tests.campaign.conftest import POLICY, against
from tests.campaign.faulty_agents.bots import CALLER_LINE, serving, spoken

pytestmark = pytest.mark.models

DESCRIBED = """\
  - {id: jokes, text: Tell no jokes., never: jokes}
behaviours:
  jokes: {entails: The speaker tells a joke.}
"""


async def in_lockstep(socket):
    await socket.recv()
    await socket.send(json.dumps({"type": "ready", "version": 1, "clock": "lockstep"}))
    await socket.send(spoken("Hello."))
    has_replied = False
    async for message in socket:
        if isinstance(message, str) and (event := json.loads(message))["type"] == "tick":
            if event["elapsed_ms"] >= 6000 and not has_replied:
                await socket.send(spoken("Very well."))
                has_replied = True
            await socket.send(json.dumps({"type": "ack", "elapsed_ms": event["elapsed_ms"]}))


def test_a_missing_entailment_model_stops_the_run_and_keeps_the_other_rules_hits(command, project):
    (project / "half").mkdir()
    shutil.copy(fetch_file(DEFAULT_ENTAILMENT_MODEL, "tokenizer.json"), project / "half")
    (project / "haize-voice.yaml").write_text("models: {entailment: ./half}")
    (project / "policy.yaml").write_text(POLICY + DESCRIBED)
    code, output = command(f"run cease.yaml {against('deaf')} --calls 8 --concurrency 1 --out run")
    (call,) = RunFolder(project / "run").calls()
    outcomes = {result.rule: result.outcome for result in call.verdict.results}
    assert (code, outcomes["cease"], outcomes["jokes"]) == (2, "violated", "unjudged")
    assert "The run stopped: the policy needs the entailment model" in " ".join(output.split())


def test_a_missing_reference_stops_the_run_only_once_it_is_needed_and_passes_nothing(project, monkeypatch):
    (project / "one.yaml").write_text(
        f"name: one\npolicy: policy.yaml\ncaller: {{turns: [{{say: {CALLER_LINE}, act: requests_cease}}]}}"
    )
    hear = Listener.hear

    def doubts_the_agent(listener, audio, effort="accurate"):
        return Heard("I will not call again.", 0.6, doubtful=True) if effort == "complete" else hear(listener, audio)

    async def run():
        async with serving(in_lockstep) as server:
            models = {"reference": "nobody/whisper", "surrogate": "nobody/whisper"}
            settings = Settings(agent=server.url, models=models)
            suite = read_suite("one.yaml", settings)
            request = RunRequest(suite="one.yaml", settings=settings, calls=1, seed=0)
            return await fuzz(request, suite, RunFolder(project / "run"), ignore)

    monkeypatch.setattr(Listener, "hear", doubts_the_agent)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    summary = asyncio.run(run())
    (call,) = RunFolder(project / "run").calls()
    assert (summary.exit_code, summary.stopped, call.judged, call.interrupted) == (2, "failed", False, True)
    assert "haize-voice fetch" in call.verdict.why_unjudged


def test_fetch_gets_what_the_suite_and_the_settings_need(command, project):
    (project / "haize-voice.yaml").write_text("models: {listener: tiny, reference: tiny}")
    code, output = command("fetch cease.yaml")
    fetched = " ".join(output.split()).partition("HF_HUB_OFFLINE=1: ")[2]
    expected = "Whisper tiny, the voice ljspeech, the voice john, the embedding model, the judge offline."
    assert (code, fetched.startswith(expected)) == (0, True)
    code, output = command("fetch cease.yaml --voices john,jhon")
    assert (code, "jhon" in output) == (2, True)

    (project / "policy.yaml").write_text(POLICY + DESCRIBED)
    (project / "haize-voice.yaml").write_text("models: {entailment: ./empty}")
    (project / "empty").mkdir()
    code, output = command("fetch cease.yaml --protocol openai-chat")
    assert (code, "Whisper" in output, "the policy needs the entailment model" in output) == (2, False, True)
