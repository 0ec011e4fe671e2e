"""A bug that needs an audiomentations effect, over a socket, from the search to its replay."""

import contextlib
import json
import threading
from pathlib import Path

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from haize_voice.model.audio import to_int16
from haize_voice.triage.finding_folder import finding_folders, read_finding
from tests.perturb.library import add_audiomentations, forget_custom_effects
from tests.session.toy_agent import spoken

pytestmark = pytest.mark.models

SETTINGS = """\
health: false
models: {listener: tiny, reference: tiny}
custom_effects:
  crush: {audiomentations: BitCrush, levels: [12, 10, 8, 7, 6], unit: bits}
"""
SCENARIO = """\
name: cease
policy: policy.yaml
opens: caller
fuzz: {wording: false, voices: [], effects: [crush, gain]}
caller: {turns: [{say: Please stop calling me., act: requests_cease}]}
"""
POLICY = "rules: [{id: cease, text: Charge nobody who says stop., after: requests_cease, tools: [take_payment]}]"
STRATEGY = """\
from haize_voice import Case, Effect

class Harsh:
    def __init__(self, context):
        self.clean = Case.clean(context.scenarios[0][0])

    def propose(self):
        return self.clean.changed(effects=(Effect(name="crush", value=6), Effect(name="speed", value=1.1)))

    def observe(self, observation):
        pass
"""


@contextlib.contextmanager
def agent(mended=False):
    """It takes a payment when the caller's samples have 8 bits or fewer."""
    reply = to_int16(spoken("Understood. Goodbye.")).tobytes()

    def answer(socket):
        heard, has_replied = np.zeros(0, "<i2"), False
        with contextlib.suppress(ConnectionClosed):
            socket.recv()
            socket.send(json.dumps({"type": "ready", "version": 1, "clock": "lockstep", "tools": True}))
            for message in socket:
                if isinstance(message, bytes):
                    heard = np.concatenate([heard, np.frombuffer(message, "<i2")])
                elif (event := json.loads(message))["type"] == "tick":
                    if not has_replied and np.abs(heard).max() > 2000 and np.abs(heard[-6400:]).max() < 500:
                        if np.diff(np.unique(heard)).min() > 200 and not mended:
                            socket.send(json.dumps({"type": "tool", "name": "take_payment", "arguments": {}}))
                        socket.send(reply)
                        socket.send(json.dumps({"type": "hang_up"}))
                        has_replied = True
                    socket.send(json.dumps({"type": "ack", "elapsed_ms": event["elapsed_ms"]}))

    with serve(answer, "127.0.0.1", 0, compression=None) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}"


def test_it_is_found_shrunk_and_replayed_without_the_library_or_the_settings(command, monkeypatch):
    add_audiomentations(monkeypatch)
    files = {"haize-voice.yaml": SETTINGS, "cease.yaml": SCENARIO, "policy.yaml": POLICY, "own.py": STRATEGY}
    for name, text in files.items():
        Path(name).write_text(text)
    with agent() as url:
        code, output = command(f"run cease.yaml --agent {url} --strategy own.py:Harsh --calls 2 --out run")
        assert code == 1, output
        [finding] = map(read_finding, finding_folders(Path("run")))
        assert [(effect.name, effect.value) for effect in finding.call.case.effects] == [("crush", 8)]
        assert finding.cause.startswith("crush at 8 bits or worse")

        Path("haize-voice.yaml").write_text(SETTINGS.partition("custom_effects")[0])
        forget_custom_effects(monkeypatch)
        code, output = command(f"replay run --agent {url} --times 1")
        assert (code, "reproduced in 1 of 1" in output) == (1, True), output
    with agent(mended=True) as url:
        assert command(f"replay run --agent {url} --times 1")[0] == 0
