"""Runs the real command with empty result caches, and notes what it cost.

With HAIZE_VOICE_PROFILE set to a file's path, `py-spy` records there where the command's CPU goes.
"""

import contextlib
import itertools
import json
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

_SAMPLE_EVERY_S = 0.25
_SAMPLES_A_CENSUS = 8


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    """The command's, and that of the processes that it started."""
    loop_cpu_s: float
    """Its first thread's, which runs the calls' event loop."""
    peak_mb: float
    """Resident, in millions of bytes: of its largest process, or of all together if that is more."""
    load: float
    """What other processes used meanwhile, in cores."""

    def __str__(self):
        return f"{self.wall_s:.0f} s, {self.cpu_s:.1f} CPU s, peak memory {self.peak_mb:.0f} MB"


@dataclass
class Measured:
    summary: Summary
    conditions: list
    """Each call's."""
    cost: Cost
    start_up_cpu_s: float
    """Spent before the first call reached a CheapAgent."""

    def print_context(self):
        calls = self.summary.calls
        print(
            f"{calls.total} calls ({calls.unjudged} unjudged), {self.summary.call_minutes:.1f} call-minutes: "
            f"{self.cost}; {self.cost.loop_cpu_s:.1f} CPU s on the event loop's thread"
        )
        for warning in (*self.summary.problems, *self.summary.warnings):
            print(f"  {warning}")
        if self.cost.load > 0.5:
            print(f"  LOADED: other processes used {self.cost.load:.1f} cores, so wall-clock figures are too slow")


def measure(*arguments, agent=None, limits=None, environment=None, until=None):
    """`until` is given the run's folder now and then, and stops the run by returning True."""
    with tempfile.TemporaryDirectory() as scratch, agent.serving() if agent else contextlib.nullcontext() as url:
        command = [sys.executable, "-m", "haize_voice", *arguments, "--quiet", "--seed", "1", "--out", "run"]
        if limits:
            Path(scratch, "haize-voice.yaml").write_text(json.dumps({"limits": limits}))
        folder, start_up_cpu_s, is_stopped = RunFolder(Path(scratch, "run")), 0.0, False

        def watch(process):
            nonlocal start_up_cpu_s, is_stopped
            if agent and not agent.calls:
                start_up_cpu_s = sum(process.cpu_times()[:2])
            if until and not is_stopped and (is_stopped := until(folder)):
                process.terminate()

        variables = {"HAIZE_VOICE_CACHE": f"{scratch}/cache", **(environment or {})}
        cost = cost_of(command + (["--agent", url] if url else []), scratch, variables, watch)
        summary = folder.read_summary() or sys.exit("The run failed.")
        return Measured(summary, [call.take.transcript.conditions for call in folder.calls()], cost, start_up_cpu_s)


def cost_of(command, folder, environment, watch=lambda process: None):
    started_s, others_s, most_bytes, loop_cpu_s = time.monotonic(), _others_cpu_s(), 0, 0.0
    process = psutil.Popen(list(map(str, command)), cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL)
    if (profile := os.environ.get("HAIZE_VOICE_PROFILE")) and "haize_voice" in command:
        spy = ["py-spy", "record", "--format=raw", "--threads", "--nonblocking", "-o", profile, f"--pid={process.pid}"]
        subprocess.Popen(spy, stdout=subprocess.DEVNULL)
    for sample in itertools.count():
        if (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            break
        with contextlib.suppress(psutil.Error, IndexError):
            watch(process)
            if sample % _SAMPLES_A_CENSUS == 0:  # Finding its children reads every process of the machine.
                most_bytes = max(most_bytes, sum(one.memory_info().rss for one in (process, *process.children(True))))
            loop_cpu_s = sum(process.threads()[0][1:])
        time.sleep(_SAMPLE_EVERY_S)
    wall_s, usage = time.monotonic() - started_s, ended[2]
    peak_bytes = max(most_bytes, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    cpu_s = usage.ru_utime + usage.ru_stime
    return Cost(wall_s, cpu_s, loop_cpu_s, peak_bytes / 1e6, (_others_cpu_s() - others_s) / wall_s)


def _others_cpu_s():
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - sum(os.times()[:4])
