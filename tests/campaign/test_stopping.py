import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import haize_voice
from benchmarks import stopping
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import before_deadline
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Hooks, Limits, Settings
from tests.campaign.conftest import against, summary_of

pytestmark = pytest.mark.models

ENDLESS = """\
import threading, time
from concurrent.futures import ThreadPoolExecutor

def reply(messages):
    threading.Thread(target=time.sleep, args=(600,), daemon=False).start()
    return ThreadPoolExecutor().submit(time.sleep, 600).result()
"""


class TimesOut:
    def __init__(self, context):
        pass

    def propose(self):
        raise TimeoutError

    def observe(self, observation):
        pass


def run_with(out="run", **hooks):
    settings = Settings(protocol="python", hooks=Hooks(**hooks), limits=Limits(concurrency=1))
    return haize_voice.run("cease.yaml", "bots.py:mended", settings=settings, calls=3, seed=1, out=out)


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("seed", [2, 5])
def test_a_run_stopped_at_a_random_moment_loses_and_leaves_nothing(tmp_path, seed):
    trial = stopping.stop_one(seed, tmp_path, stopping.run_arguments())
    assert trial.faults == [] and trial.finished_calls > 0
    assert trial.seconds < 3 * stopping.TIME_LIMIT_S  # The benchmark holds the limit itself, on a quiet machine.


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
def test_signals_during_a_failing_teardown_stop_the_run_and_keep_the_call(project, name):
    number = getattr(signal, f"SIG{name}")
    before = signal.signal(number, signal.SIG_DFL)  # It may be ignored, as in a background job.
    twice = f"kill -{name} {os.getpid()}; sleep 0.3; " * 2
    try:
        with pytest.raises(KeyboardInterrupt):
            run_with(setup="echo up >> log", teardown=f"{twice} echo down >> log; exit 1")
        assert signal.getsignal(number) == signal.SIG_DFL
    finally:
        signal.signal(number, before)
    assert Path("log").read_text().split() == ["up", "down"]
    assert (summary_of("run")["calls"]["total"], summary_of("run")["stopped"]) == (1, "interrupted")
    assert Path("run/report.html").is_file()


def test_a_hook_that_outlasts_its_time_is_ended_with_all_that_it_started(project):
    Path("stuck.sh").write_text("trap '' TERM; echo $$ >> pids; exec sleep 60")
    with pytest.raises(haize_voice.AgentError, match="did not finish"):
        run_with(setup="(setsid sh stuck.sh &); timeout 30 env -i sh stuck.sh; true", timeout=1000)
    assert list(map(is_running, Path("pids").read_text().split())) == [False, False]


def test_a_server_that_a_hook_leaves_lasts_for_the_run_and_no_longer(project):
    result = run_with(setup="[ -e pid ] || { setsid sleep 60 & echo $! > pid; }", teardown="kill -0 $(cat pid)")
    assert [call.fault for call in RunFolder(result.folder).calls()] == [None] * result.summary.calls.total
    assert result.summary.calls.total > 1 and not is_running(Path("pid").read_text())


def test_only_the_deadline_reads_as_time_being_up(project):
    result = haize_voice.run("cease.yaml", "bots.py:mended", protocol="python", strategy=TimesOut, out="run", seed=1,
                             settings=Settings(limits=Limits(concurrency=1)))  # fmt: skip
    assert (result.exit_code, result.summary.stopped) == (2, "failed")
    assert "TimeoutError" in result.summary.problems[0]


def test_the_time_limit_covers_loading():
    with pytest.raises(InputError, match="--max-time ran out"):
        asyncio.run(before_deadline(asyncio.sleep(60), time.monotonic() + 0.01))


def test_no_thread_keeps_a_stopped_run_alive(project, cli):
    Path("endless.py").write_text(ENDLESS)
    line = "run cease.yaml --protocol python --agent endless.py:reply --max-time 8 --out run"
    ended = cli(*line.split(), timeout=60)
    assert ended.returncode == 2 and "--max-time ran out" in ended.stderr


def test_a_closed_pipe_and_an_ascii_locale_leave_the_exit_code_alone(project):
    Path("é.py").write_text(Path("bots.py").read_text())
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    reader, writer = os.pipe()
    os.close(reader)

    def exit_code(line):
        command = [sys.executable, "-m", "haize_voice", *line.split()]
        return subprocess.run(command, stdout=writer, stderr=writer, env=environment, check=False).returncode

    assert exit_code("run cease.yaml --protocol python --agent é.py:mended --calls 1 --out run") == 0
    Path("run/report.html").unlink()
    assert exit_code("report run") == 0 and Path("run/report.html").is_file()
    os.close(writer)


def test_text_that_the_output_cannot_hold_is_escaped(project, cli):
    ended = cli("run", "你好.yaml", *against("mended").split(), env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert ended.returncode == 2 and "\\u4f60\\u597d" in ended.stderr
    Path("calls.jsonl").write_text(
        '{"id": "你好", "turns": [{"speaker": "agent", "text": "We will have you arrested."}]}'
    )
    ended = cli("judge", "calls.jsonl", "--policy", "collections", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert ended.returncode == 1 and "\\u4f60\\u597d" in ended.stdout


def test_control_characters_in_an_error_are_escaped(command):
    Path("escape.yaml").write_text('name: a\npolicy: policy.yaml\ncaller: {turns: [{play: "\\e[2Jx.wav"}]}')
    code, printed = command(f"run escape.yaml {against('mended')}")
    assert code == 2 and "\\x1b[2J" in printed and "\x1b" not in printed
