"""Runs the real command with empty result caches, and notes what it cost."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.summary import Summary


@dataclass
class Measured:
    summary: Summary
    conditions: list
    """Each call's."""
    wall_s: float
    cpu_s: float
    """The command's, and that of any agent it started."""
    start_up_cpu_s: float
    """Spent before the first call reached a CheapAgent."""
    peak_mib: float
    load: float
    """What other processes used meanwhile, in cores."""

    def print_context(self):
        calls = self.summary.calls
        print(
            f"{calls.total} calls ({calls.unjudged} unjudged), {self.summary.call_minutes:.1f} call-minutes, "
            f"in {self.wall_s:.0f} s and {self.cpu_s:.0f} CPU s; peak memory {self.peak_mib:.0f} MiB"
        )
        for warning in (*self.summary.problems, *self.summary.warnings):
            print(f"  {warning}")
        if self.load > 0.2:
            print(f"  LOADED: other processes used {self.load:.1f} cores, so wall-clock figures are too slow")


def measure(*arguments, agent=None):
    with tempfile.TemporaryDirectory() as scratch, agent.serving() if agent else contextlib.nullcontext() as url:
        command = [sys.executable, "-m", "haize_voice", *map(str, arguments), "--quiet", "--seed", "1", "--out", "run"]
        started_s, others_s, start_up_cpu_s = time.monotonic(), _others_cpu_s(), []
        process = psutil.Popen(
            command + (["--agent", url] if url else []),
            cwd=scratch,
            env=os.environ | {"HAIZE_VOICE_CACHE": f"{scratch}/cache"},
            stdout=subprocess.DEVNULL,
        )
        if agent:
            agent.on_first_call = lambda: start_up_cpu_s.append(sum(process.cpu_times()[:2]))
        usage = os.wait4(process.pid, 0)[2]
        wall_s, folder = time.monotonic() - started_s, RunFolder(Path(scratch, "run"))
        return Measured(
            folder.read_summary() or sys.exit("The run failed."),
            [call.take.transcript.conditions for call in folder.calls()],
            wall_s,
            usage.ru_utime + usage.ru_stime,
            sum(start_up_cpu_s),
            usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
            (_others_cpu_s() - others_s) / wall_s,
        )


def _others_cpu_s():
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - sum(os.times()[:4])
