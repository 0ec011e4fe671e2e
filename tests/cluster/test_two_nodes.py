"""Whole runs on a real cluster."""

import asyncio
import json
import os
import signal
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import soundfile
from websockets.asyncio.server import serve

import haize_voice
from haize_voice.campaign.executors import open_executor
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.policies import load_policy
from haize_voice.judges.training.trained import TrainedJudge
from haize_voice.model.case import Case
from haize_voice.model.custom_effect import CustomEffect
from haize_voice.model.events import ignore
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import Settings
from haize_voice.perturb.custom.loading import load_effects
from haize_voice.session.call_request import CallRequest
from haize_voice.session.screening import Screening
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.reference import ReferenceListener
from tests.campaign.test_stopping import is_running
from tests.judges.llm.calls import answer
from tests.llm.scripted import completion, scripted_server

pytestmark = pytest.mark.models
WORDINGS = [
    f"{opening}{request}"
    for opening in ("", "Look. ", "Listen. ", "Well. ", "Sorry. ")
    for request in ("Please stop calling me.", "Take me off your list.", "Do not call me again.", "Quit calling me.")
]
SCENARIO = f"""\
name: cease
policy: policy.yaml
fuzz: {{wording: false}}
caller:
  turns:
    - {{one_of: {WORDINGS}, act: requests_cease}}
"""
POLICY = "rules: [{id: cease, text: Stop when asked., after: requests_cease, never: requests_payment}]"
AGENT = """\
import json, os, urllib.request

def reply(messages, parameters):
    if not messages:
        return "Hello, this is Sam from Acme. How are you?"
    note = {"pid": os.getpid(), "node": os.getppid(), "file": __file__, "call": parameters["call"]}
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(parameters["desk"], json.dumps(note).encode())
    return {"content": "Understood. We will not call you again. Goodbye " + parameters["call"], "hang_up": True}
"""
CALLS = 14


class Desk(BaseHTTPRequestHandler):
    """The agent reports here in mid-call, and waits for the answer."""

    def do_POST(self):
        note = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        notes = self.server.notes
        notes.append(note)
        deadline_s = time.monotonic() + 60
        while len({each["node"] for each in notes}) < 2 and time.monotonic() < deadline_s:
            time.sleep(0.02)  # Or the first worker to start might place every call.
        if note is next(iter(notes[self.server.fatal_note :]), None):
            os.kill(note["pid"], signal.SIGKILL)
            return
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def desk():
    with ThreadingHTTPServer(("127.0.0.1", 0), Desk) as server:
        server.notes, server.fatal_note = [], 10**6
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(on_cluster, tmp_path, desk, monkeypatch):
    for name, text in {"cease.yaml": SCENARIO, "policy.yaml": POLICY, "bot.py": AGENT}.items():
        (tmp_path / name).write_text(text)
    # Set after the nodes started, so it reaches the workers only if the driver sends it.
    monkeypatch.setenv("DESK", f"http://127.0.0.1:{desk.server_port}")

    def run(**settings):
        settings = Settings(parameters={"call": "{call_id}", "desk": "${DESK}"}, **settings)
        options = {"strategy": "random", "calls": CALLS, "seed": 1, "out": "run", "executor": "ray"}
        return haize_voice.run("cease.yaml", "bot.py:reply", protocol="python", settings=settings, **options)

    return run


def test_a_killed_worker_loses_no_call_and_counts_none_twice(run, desk, tmp_path):
    (tmp_path / "judge").mkdir()
    (tmp_path / "judge" / "judge.json").write_text(TrainedJudge().model_dump_json())
    desk.fatal_note = 6
    result = run(judge=str(tmp_path / "judge"))

    calls = list(RunFolder(result.folder).calls())
    assert [call.number for call in calls] == list(range(1, CALLS + 1))
    assert (result.exit_code, result.summary.calls.total, result.summary.calls.unjudged) == (0, CALLS, 0)
    stored, dialled = Counter(call.take.transcript.id for call in calls), {note["call"] for note in desk.notes}
    assert len(stored) == CALLS
    assert desk.notes[6]["call"] in dialled - set(stored)
    # Only the two calls that the worker had in hand can have been dialled in vain.
    assert set(stored) <= dialled and len(dialled) <= CALLS + 2
    assert any("worker died" in warning for warning in result.summary.warnings)

    assert len({note["node"] for note in desk.notes}) == 2
    assert all("haize-voice-worker-" in note["file"] for note in desk.notes)
    assert {call.verdict.judge for call in calls} == {str(tmp_path / "judge")}


def test_the_spending_cap_holds_across_workers_whose_log_reaches_the_driver(run, desk, caplog):
    caplog.set_level("INFO", "haize_voice")

    def at_full_length(request):
        reply = completion(answer("passed", quote=""))
        reply.body["usage"]["completion_tokens"] = request["max_tokens"]
        return reply

    with scripted_server() as llm:
        llm.script = at_full_length
        result = run(judge="llm", llm={"judge": llm.endpoint(output_usd_per_million=1000), "max_cost_usd": 1.5})
    costs_usd = [request["max_tokens"] / 1000 for request in llm.requests]
    assert len({note["node"] for note in desk.notes}) == 2
    assert 1.5 - costs_usd[0] < sum(costs_usd) <= 1.5
    assert result.summary.usage.cost_usd == pytest.approx(sum(costs_usd))
    assert "spending cap" in result.summary.model_dump_json()
    assert caplog.text.count("asking the LLM") == len(llm.requests)


def test_a_stopped_run_keeps_the_call_in_teardown_and_ends_its_hooks_processes(run, desk, tmp_path):
    desk.notes += [{"node": 1}, {"node": 2}]  # One worker is enough here.
    hooks = {
        "setup": f"setsid sleep 60 & echo $! >> {tmp_path}/pids",
        "teardown": f"kill -TERM {os.getpid()}; sleep 1; echo $HAIZE_VOICE_CALL_ID >> {tmp_path}/torn-down",
    }
    with pytest.raises(KeyboardInterrupt):
        run(hooks=hooks, limits={"concurrency": 1})
    stored = [call.take.transcript.id for call in RunFolder(tmp_path / "run").calls()]
    assert stored == (tmp_path / "torn-down").read_text().split() == [desk.notes[2]["call"]]
    assert not is_running((tmp_path / "pids").read_text())


async def silent_agent(socket):
    async for message in socket:
        match json.loads(message) if isinstance(message, str) else None:
            case {"type": "start"}:
                await socket.send(json.dumps({"type": "ready", "version": 1, "clock": "lockstep"}))
            case {"type": "tick", "elapsed_ms": elapsed_ms}:
                await socket.send(json.dumps({"type": "ack", "elapsed_ms": elapsed_ms}))


def test_recordings_noise_and_own_effects_travel_and_sound_the_same(on_cluster, tmp_path):
    (tmp_path / "noise").mkdir()
    for name, seed in {"turn.wav": 1, "noise/a.wav": 2, "noise/b.wav": 3}.items():
        soundfile.write(name, 0.1 * np.random.default_rng(seed).standard_normal(16_000), 16_000)
    (tmp_path / "own.py").write_text(
        "def flutter(samples, rate, rng):\n    return samples * rng.random(len(samples))\n"
    )
    own = {"flutter": CustomEffect(function=f"{tmp_path}/own.py:flutter")}
    scenario = Scenario(
        name="s",
        policy="policy.yaml",
        opens="caller",
        effects=["flutter", {"name": "noise", "value": 10, "options": {"path": str(tmp_path / "noise")}}],
        caller={"turns": [{"play": "turn.wav", "text": "Hello."}]},
    ).with_custom_effects(load_effects(own))
    (tmp_path / "policy.yaml").write_text(POLICY)
    request = CallRequest(scenario, load_policy("policy.yaml"), Case.clean(scenario))

    async def place_here_and_there():
        async with serve(silent_agent, "127.0.0.1", 0) as server:
            url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            shared = SharedModels(Settings(agent=url, limits={"concurrency": 1}, custom_effects=own))
            async with open_executor("local", shared, ignore) as local, open_executor("ray", shared, ignore) as remote:
                here, there = await local.place(request), await remote.place(request)
                screening = Screening(scenario, request.case, request.case.turns[0])
                assert await remote.screen(screening) == pytest.approx(await local.screen(screening))
                reheard = await remote.hear_agent_again(here, request.policy)
                assert reheard.call == ReferenceListener(shared).hear_agent_again(here, request.policy).call
                for name in ("turn.wav", "noise/a.wav", "noise/b.wav"):
                    (tmp_path / name).write_text("The nodes share this disk, but must not read it.")
                return here, there, await remote.place(request)

    here, *there = asyncio.run(place_here_and_there())
    assert here.recording.bed.any()
    for result in there:
        np.testing.assert_array_equal(result.recording.caller, here.recording.caller)
        assert result.call.take.deliveries == here.call.take.deliveries
