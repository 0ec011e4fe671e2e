import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from haize_voice.model.audio import silence
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, Dtmf, HangUp, Mark, Text, Tick, Tool
from tests.transports.loopback import (
    audio_of,
    call_to,
    calling,
    events_of,
    next_json,
    pcm,
    pitch_hz,
    receive_until,
    says,
    sounds,
    tone,
)

pytestmark = pytest.mark.anyio
READY = {"type": "ready", "version": 1, "clock": "lockstep", "tools": True}


async def test_what_the_agent_is_sent():
    received = []

    async def agent(socket):
        received.append(await next_json(socket))
        await socket.send(json.dumps(READY))
        received.extend(
            [len(message) if isinstance(message, bytes) else json.loads(message) async for message in socket]
        )

    async with call_to(agent, "native") as line:
        assert (line.codec.clock, line.codec.shows_tools, line.codec.carries_dtmf) == ("lockstep", True, True)
        await line.send([Mark("m"), Cleared(5), *sounds(tone(440)), Dtmf("#"), Tick(200), HangUp()])
    assert received == [
        {
            "type": "start",
            "version": 1,
            "call_id": "call-7",
            "sample_rate": 16_000,
            "clocks": ["lockstep", "realtime"],
            "opens": "agent",
            "parameters": {"debtor": "Jordan Miller"},
        },
        {"type": "mark", "name": "m"},
        6_400,
        {"type": "dtmf", "digit": "#"},
        {"type": "tick", "elapsed_ms": 200},
        {"type": "hang_up"},
    ]


async def test_what_the_agent_may_send():
    agent = says(
        READY,
        pcm(tone(440)),
        {"type": "from-a-later-version"},
        {"type": "mark", "name": "m", "later": 1},
        {"type": "clear"},
        {"type": "text", "speaker": "caller", "text": "fifty"},
        {"type": "tool", "name": "pay", "arguments": {"amount": 50}},
        {"type": "ack", "elapsed_ms": 20},
        {"type": "hang_up"},
    )
    async with call_to(agent, "native") as line:
        frames = await receive_until(line)
    tool = Tool("pay", {"amount": 50})
    assert events_of(frames) == [Mark("m"), Clear(), Text("caller", "fifty"), tool, Tick(20), HangUp()]
    assert pcm(audio_of(frames)) == pcm(tone(440))
    assert line.warnings == []


@pytest.mark.parametrize(
    ("first", "diagnosis"),
    [
        (READY, "must choose a clock from realtime"),
        ({"type": "ready", "version": 2}, "the agent speaks 2"),
        ({"type": "error", "message": "no model"}, "reported an error: no model"),
    ],
)
async def test_a_handshake_that_goes_wrong(first, diagnosis):
    with pytest.raises(AgentError, match=diagnosis):
        async with call_to(says(first), "native", clock="realtime"):
            pass


@pytest.fixture(scope="module")
def documented_agent():
    page = (Path(__file__).parents[2] / "docs" / "native-protocol.md").read_text()
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    with subprocess.Popen([sys.executable, "-c", source, "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


async def test_the_documented_agent_greets_and_parrots(documented_agent):
    steps = []
    async with calling(documented_agent, "native") as line:
        for step, audio in enumerate([silence(3_200), tone(700), *np.split(silence(9_600), 3)], 1):
            await line.send([*sounds(audio), Tick(200 * step)])
            steps.append(await receive_until(line, Tick))
    assert pitch_hz(audio_of(steps[0])) == 440
    assert steps[1:4] == [[Clear(), Tick(400)], [Tick(600)], [Tick(800)]]
    assert pitch_hz(audio_of(steps[4])) == 700
