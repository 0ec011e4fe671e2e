"""A real 135M model. It is too small to judge well, so these check the machinery and never the verdicts' accuracy."""

import os
import socket
import subprocess
import sys
import time

import httpx
import pytest

from haize_voice.files.stored import write_json
from haize_voice.judges.llm.architectures import ARCHITECTURES
from haize_voice.judges.llm.judge import LlmJudge
from haize_voice.judges.registry import build_judge
from haize_voice.judges.training import grpo
from haize_voice.judges.training.summary import training_text
from haize_voice.judges.training.train import train_judge
from haize_voice.judges.training.trained import MANIFEST, TrainedJudge
from haize_voice.llm.chat import load_chat
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Endpoint, Settings
from tests.judges.llm.calls import NO_THREATS, THREAT, THREATENING, call

pytestmark = pytest.mark.models

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = [{"role": "user", "content": "What is the capital of France?"}]
POLICY = Policy(rules=[NO_THREATS])


@pytest.fixture(autouse=True)
def _short_answers(monkeypatch, tmp_path):
    monkeypatch.setenv("HAIZE_VOICE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setattr("haize_voice.judges.llm.units._VERDICT_TOKENS", 16)
    monkeypatch.setattr("haize_voice.judges.llm.principled.CRITIQUE_TOKENS", 8)


@pytest.fixture
def served_url(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    environment = os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with log.open("w") as output:
        process = subprocess.Popen(command + options, stdout=output, stderr=output, env=environment)
    try:
        while not _answers(f"http://127.0.0.1:{port}/health"):
            assert process.poll() is None, log.read_text()
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def _answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


@pytest.mark.timeout(600)
def test_transformers_server_answers_and_judges(served_url):
    chat = load_chat(Endpoint(model=MODEL, url=served_url))
    assert "Paris" in chat.complete(CAPITAL, max_tokens=12).text
    verdict = LlmJudge("llm", POLICY, ARCHITECTURES["llm"](chat, chat)).judge(THREATENING)
    assert verdict.usage.input_tokens > 200
    # Sixteen tokens cannot hold a verdict.
    assert verdict.results[0].outcome == "unjudged"
    assert verdict.results[0].reason.startswith("the model's answer")


@pytest.mark.timeout(600)
def test_a_grpo_step_changes_the_model_and_the_adapter_judges(tmp_path, monkeypatch):
    # One short sample seldom earns any reward, so a tie-break makes sure that there is something to learn.
    real_reward = grpo.reward
    monkeypatch.setattr(grpo, "reward", lambda text, *case: real_reward(text, *case) + sum(text.encode()) / 1e6)
    calls = [call(THREAT, violations=["threats"]), call("Hello.", violations=[])]
    folder = tmp_path / "judge"
    (step,) = grpo.train_adapter(
        MODEL, POLICY, calls, folder, grpo.GrpoOptions(steps=1, group_size=2, critique_tokens=8)
    )
    assert step.taught
    assert step.gradient_norm > 0

    plain, adapted = (
        load_chat(Endpoint(model=MODEL, adapter=adapter)).complete(CAPITAL, max_tokens=8, probabilities=True)
        for adapter in (None, str(folder))
    )
    assert "Paris" in plain.text
    assert "".join(token.text for token in plain.tokens).startswith(plain.text)
    assert plain.tokens[0].alternatives != adapted.tokens[0].alternatives

    write_json(folder / MANIFEST, TrainedJudge(base_model=MODEL))
    verdict = build_judge(POLICY, Settings(judge=str(folder))).judge(THREATENING)
    assert (verdict.usage.llm_calls, verdict.results[0].rule) == (1, "threats")


def test_training_a_model_folder_from_start_to_finish(tmp_path):
    import transformers

    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
    tokenizer.save_pretrained(tmp_path / "untrained")
    network = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=len(tokenizer), **shape))
    network.save_pretrained(tmp_path / "untrained")
    calls = [call(f"Call {n}.", violations=["threats"] * (n % 2)) for n in range(4)]
    recipe = grpo.GrpoOptions(steps=1, group_size=2, critique_tokens=4)
    training = train_judge(POLICY, calls, tmp_path / "judge", Settings(), str(tmp_path / "untrained"), recipe)
    assert (training.training_calls, training.before.abstained, training.after.abstained) == (3, 1, 1)
    assert "1 GRPO steps, 0 of them" in training_text(training, tmp_path / "judge")
