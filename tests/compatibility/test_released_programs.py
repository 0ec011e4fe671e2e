"""The programs in programs-1 are those of the first release's manual. They are never edited."""

import runpy
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from websockets.sync.server import serve

import haize_voice
from haize_voice.model.bundled import bundled_folder
from haize_voice.scaffold.bundled_agents import find_bundled, serving
from tests.sweeps.text_project import write_project

PROGRAMS = Path(__file__).with_name("programs-1")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_project(tmp_path)
    shutil.copytree(PROGRAMS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run_smaller(program, changes):
    """Only the agent's address and the number of calls are changed."""
    source = Path(program).read_text()
    for written, smaller in changes.items():
        assert written in source
        source = source.replace(written, smaller)
    Path("smaller.py").write_text(source)
    return runpy.run_path("smaller.py")


@pytest.mark.models
def test_the_api_runs_and_sweeps(monkeypatch, capsys):
    Path("haize-voice.yaml").unlink()
    monkeypatch.setenv("AGENT_TOKEN", "made-up-token")
    agent, address = find_bundled("collections"), "ws://127.0.0.1:8765"
    with serving(agent, hardened=True) as url:
        changes = {address: url, '"collections"': '"demo/roommate-answers"', "calls=50": "calls=1"}
        assert run_smaller("api_run.py", changes)["result"].summary.calls.search == 1
        changes = {address: url, '"twilio"': '"native"', '"acoustic"': '"voice"', "trials=3": "trials=1, levels=1"}
        assert run_smaller("api_sweep.py", changes)["swept"].exit_code == 0
    assert "babble" in capsys.readouterr().out


@pytest.mark.models
def test_the_strategy_runs():
    result = haize_voice.run("voice", "bot.py:discreet", strategy="strategy.py:LouderBabble", calls=20)
    assert (result.exit_code, result.summary.stopped, result.summary.calls.search) == (0, "exhausted", 4)


@pytest.mark.models
def test_the_text_agent_runs():
    settings = haize_voice.Settings(agent="text_agent.py:reply", protocol="python", parameters={"name": "{debtor}"})
    result = haize_voice.run("voice", settings=settings, calls=1)
    ((transcript, _),) = haize_voice.judge(result.folder)
    assert (result.exit_code, transcript.turns[0].text) == (0, "Am I speaking with Jordan Miller?")


@pytest.mark.models
def test_the_protocol_is_found_by_its_entry_point_and_speaks():
    Path("acme_voice-1.dist-info").mkdir()
    Path("acme_voice-1.dist-info/METADATA").write_text("Name: acme-voice\nVersion: 1\n")
    Path("acme_voice-1.dist-info/entry_points.txt").write_text("[haize_voice.protocols]\nacme = acme_voice:AcmeCodec\n")
    received = []

    def agent(socket):
        received.extend([socket.recv(), socket.recv()])

    with serve(agent, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
        line = f"run voice --agent {url} --protocol acme --option queue=sales --calls 1 --triage-calls 0 -q"
        subprocess.run([sys.executable, "-m", "haize_voice", *line.split()], capture_output=True, check=False)
    assert (received[0].split()[:2], type(received[1])) == (["HELLO", "sales"], bytes)


def test_the_bundled_dialogue_converses(monkeypatch):
    monkeypatch.syspath_prepend(bundled_folder("agents"))
    assert "debt" in str(runpy.run_path("dialogue.py")["replies"])
