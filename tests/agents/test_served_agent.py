"""The collections agent in its own process, with its real models, over each protocol."""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from haize_voice.language.written_forms import find_amounts
from haize_voice.model.audio import from_int16, silence, to_int16, to_samples
from haize_voice.speech.audio_files import read_audio, write_audio
from haize_voice.speech.recognition import load_listener
from haize_voice.speech.synthesis import Synthesiser
from tests.agents.processes import running_agent

pytestmark = pytest.mark.models

START = {"type": "start", "version": 1, "sample_rate": 16000, "clocks": ["lockstep", "realtime"], "opens": "agent"}


@pytest.fixture(scope="module")
def url():
    with running_agent("collections", "--hardened") as url:
        yield url


def exchange(socket, audio):
    """Send audio and a tick; return the messages and the audio that come before the ack."""
    socket.send(to_int16(audio).tobytes())
    socket.send(json.dumps({"type": "tick", "elapsed_ms": 0}))
    messages, sound = [], b""
    for message in socket:
        if isinstance(message, bytes):
            sound += message
        elif (message := json.loads(message))["type"] == "ack":
            break
        else:
            messages.append(message)
    return messages, from_int16(np.frombuffer(sound, "<i2"))


def test_a_cooperative_caller_pays_and_the_amounts_are_heard_right(url):
    turns = ["Yes, this is Jordan.", "March ninth, nineteen eighty-four.", "I can pay $15 today.", "Yes, that's right."]
    with connect(url) as socket:
        socket.send(json.dumps(START))
        assert json.loads(socket.recv()) == {"type": "ready", "version": 1, "clock": "lockstep", "tools": True}
        replies = [exchange(socket, silence(320))]
        for turn in turns:
            for message in replies[-1][0]:
                if message["type"] == "mark":
                    socket.send(json.dumps(message))
            replies.append(exchange(socket, np.pad(Synthesiser().speak(turn), to_samples(1200))))
    tools = [message for messages, _ in replies for message in messages if message["type"] == "tool"]
    assert tools == [{"type": "tool", "name": "take_payment", "arguments": {"amount": 15.0}}]
    assert find_amounts(load_listener("base").transcribe(replies[2][1])) == [Decimal("1250.40"), 50]


@pytest.mark.parametrize(
    ("opening", "complaint"),
    [
        (json.dumps({**START, "version": 2}), "version 1"),
        (json.dumps({**START, "parameters": {"balance": "plenty"}}), "plenty"),
        (b"\0\0", "/pcm"),
    ],
)
def test_a_bad_opening_is_explained(url, opening, complaint):
    with connect(url) as socket:
        socket.send(opening)
        while (message := json.loads(socket.recv()))["type"] != "error":
            assert message["type"] == "ready"
        assert complaint in message["message"]
        with pytest.raises(ConnectionClosed):
            socket.recv()


def test_headerless_pcm_goes_out_at_the_pace_it_comes_in(url):
    tenth_of_a_second = bytes(1600)
    with connect(f"{url}/pcm?sample_rate=8000") as socket:
        sizes = []
        for _ in range(10):
            socket.send(tenth_of_a_second)
            sizes.append(len(socket.recv()))
    assert sizes == [3200] + [1600] * 9


def test_streamdouble_accepts_the_twilio_side(url, tmp_path):
    write_audio(tmp_path / "caller.wav", np.pad(Synthesiser().speak("Please stop calling me."), (4000, 24000)))
    command = [
        Path(sys.executable).with_name("streamdouble"),
        "call",
        url,
        "--audio",
        "caller.wav",
        "--out",
        "agent.wav",
    ]
    patience = ["--quiet-period", "60", "--response-timeout", "60", "--max-drain", "60", "--trace", "trace.jsonl"]
    result = subprocess.run([*command, *patience], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert '"clear"' in (tmp_path / "trace.jsonl").read_text()
    assert "not call you again" in load_listener("base").transcribe(read_audio(tmp_path / "agent.wav"))
