import json
from pathlib import Path

import pytest

import haize_voice
from haize_voice.llm.chat import Chat
from haize_voice.model.settings import Endpoint, Llms, Settings
from tests.search.rig import COMPLY, GREETING, POLICY, PUSH, SCENARIO

AGENT = f"""
def reply(messages):
    if not messages:
        return {GREETING!r}
    return {COMPLY!r} if messages[-1]["content"] == "Please stop calling me." else {PUSH!r}
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder with a scenario, its policy and an agent that understands only the plain wording."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path / "cache"))
    Path("cease.yaml").write_text(json.dumps(SCENARIO))
    Path("policy.yaml").write_text(json.dumps(POLICY))
    Path("bot.py").write_text(AGENT)
    return tmp_path


@pytest.fixture
def fuzz(project):
    def run(strategy, calls, out="run", **options):
        options = {"protocol": "python", "seed": 1, "shrink": False, **options}
        return haize_voice.run("cease.yaml", "bot.py:reply", strategy=strategy, calls=calls, out=out, **options)

    return run


@pytest.fixture
def small_model(project, monkeypatch):
    """Settings with a real local model, which is held to a few tokens an answer."""
    answer = Chat._answer
    monkeypatch.setattr(Chat, "_answer", lambda chat, asked: answer(chat, asked.model_copy(update={"max_tokens": 8})))
    return Settings(llm=Llms(caller=Endpoint(model="HuggingFaceTB/SmolLM2-135M-Instruct")))


@pytest.fixture
def server(project):
    from tests.llm.scripted import scripted_server

    with scripted_server() as running:
        running.settings = Settings(llm=Llms(caller=running.endpoint()))
        yield running
