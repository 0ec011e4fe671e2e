"""A real process, stopped in mid-run."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from haize_voice.campaign.run_folder import RunFolder
from tests.campaign.conftest import against, summary_of

pytestmark = pytest.mark.models

LINE = f"run cease.yaml {against('keyword')} --strategy random --calls 30 --concurrency 2 --seed 1 --out run"


@pytest.mark.parametrize(("stop", "exit_code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_opens_and_resumes_without_repeating_calls(command, project, monkeypatch, stop, exit_code):
    (project / "cease.yaml").write_text((project / "cease.yaml").read_text().replace("wording: false", "wording: true"))
    folder = RunFolder(Path("run"))
    monkeypatch.setenv("CALL_COUNT_FILE", "dialled")
    with subprocess.Popen(
        [sys.executable, "-m", "haize_voice", *LINE.split()],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(call.purpose == "replay" for call in folder.calls()):
            assert process.poll() is None
            time.sleep(0.02)
        os.kill(process.pid, stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == exit_code
    kept = {number: folder.read_call(number) for number in folder.call_numbers()}

    assert command("report run")[0] in (1, 2, 130)
    assert summary_of("run")["calls"]["total"] == len(kept)

    Path("dialled").write_text("")
    assert command(f"{LINE} --resume")[0] == 1
    summary, calls = summary_of("run"), list(folder.calls())
    assert summary["calls"]["search"] == 30
    assert summary["calls"]["total"] == len(calls) == len(kept) + len(Path("dialled").read_text())
    assert all(folder.read_call(number) == call for number, call in kept.items())
    keys = [call.key for call in calls if call.key]
    assert len(keys) == len(set(keys))
    assert [(finding["status"], finding["shrunk"]) for finding in summary["findings"]] == [("confirmed", True)]
