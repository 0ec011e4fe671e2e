"""The console port, against real livekit-agents processes, and against programs that stand in for a broken one."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

from haize_voice.model.audio import silence
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Cleared, Dtmf, Mark, Sound, Text, Tool, Transfer
from haize_voice.model.settings import Settings
from haize_voice.transports.opening import make_transport
from tests.transports.livekit.agents_python import AGENTS_PYTHON, needs_agents
from tests.transports.loopback import CALL, audio_of, pitch_hz, receive_until, sounds, tone

pytestmark = pytest.mark.anyio

TONE_AGENT = Path(__file__).with_name("tone_agent.py")


@asynccontextmanager
async def console_call(file, python=AGENTS_PYTHON, **options):
    settings = Settings(agent=str(file), protocol="livekit-console", options={"python": str(python), **options})
    connection = await make_transport(settings).open(CALL)
    try:
        yield connection
    finally:
        await connection.close()


def program(folder, script):
    (path := folder / "python").write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def is_gone(pid_file):
    try:
        return psutil.Process(int(pid_file.read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@needs_agents
async def test_a_whole_call_to_an_unchanged_agent(tmp_path, monkeypatch):
    monkeypatch.setenv("REPORT", str(report := tmp_path / "report.json"))
    monkeypatch.setenv("LIVEKIT_DEV_MODE", "1")
    async with console_call(TONE_AGENT) as call:
        greeting = await receive_until(call, Mark)
        assert pitch_hz(audio_of(greeting)) == 500
        assert len(audio_of(greeting)) == pytest.approx(8000, abs=640)
        await call.send([greeting[-1]])
        assert Text("agent", "Hello.", follows_audio=True) in await receive_until(call, Text)

        await call.send(sounds(tone(440)) + sounds(silence(8000)))
        heard = await receive_until(call, Tool)
        assert heard == [Text("caller", "440 hertz"), Tool("pay", {"amount": 50})]

        await call.send([Dtmf("1")])
        await receive_until(call, Mark)
        await call.send([Dtmf("2")])
        assert await call.receive() == [Clear()]
        await call.send([Cleared(16_000), Dtmf("3")])
        rest = audio_of(await receive_until(call, Mark))
        assert (len(rest), pitch_hz(rest)) == (16_000, 700)
        await call.send([Dtmf("4")])
        await receive_until(call, Clear)

        await call.send([Cleared(16_000), Dtmf("#")])
        assert (await receive_until(call, Transfer))[-1] == Transfer("tel:+12025550199")
        assert call.warnings == []
    assert json.loads(report.read_text()) == {
        "metadata": CALL.parameters,
        "attributes": CALL.parameters,
        "listens_on": ["127.0.0.1"],
        "dev_mode": None,
    }


@needs_agents
async def test_an_older_style_of_file_that_crashes_is_quoted_without_its_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("BANK_PASSWORD", "opensesame")
    (file := tmp_path / "agent.py").write_text(
        "import os\nfrom livekit.agents import WorkerOptions, cli\n"
        "async def entrypoint(context):\n"
        "    raise KeyError('no account for ' + os.environ['BANK_PASSWORD'] + ' with sk-9fK2x7Qp4Lm8Zr3Vt6Wb')\n"
        "if __name__ == '__main__':\n    cli.run_app(WorkerOptions(entrypoint_fnc=entrypoint))\n"
    )
    with pytest.raises(AgentError, match="exited with status 1 before it took the call") as caught:
        async with console_call(file):
            pass
    assert str(caught.value).endswith("KeyError: 'no account for *** with ***'")
    assert "9fK2x7" not in str(caught.value)


async def test_a_python_without_livekit_agents_is_told_what_it_needs(tmp_path):
    python = program(tmp_path, f'exec {sys.executable} -I -S "$@"')
    with pytest.raises(AgentError, match=r"needs livekit-agents 1\.8 or later.*the option `python`"):
        async with console_call(TONE_AGENT, python):
            pass


async def test_an_agent_that_never_connects_is_ended_with_its_children(tmp_path):
    python = program(tmp_path, f"trap '' TERM; echo loading models; sleep 60 & echo $! >{tmp_path}/child; wait")
    with pytest.raises(AgentError, match=r"no AgentSession within 0\.5 s .* ends: loading models") as caught:
        async with console_call(TONE_AGENT, python, start_timeout="500ms"):
            pass
    assert (caught.value.kind, is_gone(tmp_path / "child")) == ("timeout", True)


async def test_a_stop_during_start_up_ends_the_agent(tmp_path):
    python = program(tmp_path, f"echo $$ >{tmp_path}/new; mv {tmp_path}/new {tmp_path}/pid; exec sleep 60")
    opening = asyncio.create_task(console_call(TONE_AGENT, python).__aenter__())
    while not (tmp_path / "pid").exists():
        await asyncio.sleep(0.01)
    opening.cancel()
    with pytest.raises(asyncio.CancelledError):
        await opening
    assert is_gone(tmp_path / "pid")


CONNECTS = """\
import json, os, socket, sys
from livekit.protocol.agent_pb.agent_session import AgentSessionMessage

request = json.loads(input())

def connect(password):
    line, hello = socket.create_connection(request["address"].split(":")), AgentSessionMessage()
    hello.event.debug_message.payload.update({"haize_voice": "hello", "detail": password})
    line.sendall(hello.ByteSize().to_bytes(4, "big") + hello.SerializeToString())
    return line

assert connect("a stranger").recv(1) == b""
line = connect(request["password"])
line.recv(1)
"""


@pytest.mark.parametrize(
    ("last_act", "kind", "diagnosis"),
    [
        ("sys.exit('out of tokens')", "dropped", "exited with status 1 during the call.*out of tokens"),
        ("os.kill(os.getpid(), 9)", "unreachable", "was killed during the call; if memory ran out"),
        (r"line.sendall(b'\x7f\0\0\0')", "oversized", "limits.message_bytes"),
    ],
)
async def test_faults_during_a_call(tmp_path, last_act, kind, diagnosis):
    (script := tmp_path / "agent.py").write_text(CONNECTS + last_act)
    async with console_call(script, program(tmp_path, f"exec {sys.executable} {script}")) as call:
        await call.send([Sound(silence(320))])
        with pytest.raises(AgentError, match=diagnosis) as caught:
            await call.receive()
    assert caught.value.kind == kind
