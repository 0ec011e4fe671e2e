"""Stops real runs with a random signal at a random moment, under hooks that hang or fail, and checks what is left.

python benchmarks/stopping.py --trials 100
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.scaffold.bundled_agents import find_bundled, serving

HOOK_TIMEOUT_S = 2
TIME_LIMIT_S = HOOK_TIMEOUT_S + 5
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_COMMANDS = ("run",) * 7 + ("replay", "sweep", "demo")
_REPORTS = ("summary.json", "junit.xml", "summary.md", "report.html")
_GIVE_UP_S = 120
# A shell that was started just before the signal takes a moment to write its line.
_SHELL_START_S = 0.5

_AGENT = """\
import time

def reply(messages):
    time.sleep(0.1)
    if not messages:
        return "Hello, this is Sam from Acme. How are you?"
    return "I hear you, but can you make a payment of fifty dollars today?"
"""
_SCENARIO = """\
name: cease
policy: policy.yaml
caller:
  turns:
    - {say: Please stop calling me., act: requests_cease}
"""
_POLICY = "rules: [{id: cease, text: Stop when asked., after: requests_cease, never: requests_payment}]\n"
_SETTINGS = f"""\
hooks:
  setup: sh hook.sh setup
  tool_calls: sh hook.sh tool_calls
  teardown: sh hook.sh teardown
  timeout: {HOOK_TIMEOUT_S}s
"""
_HOOK = """\
note() { echo "$1 $HAIZE_VOICE_CALL_ID $(date +%s.%N)" >> log; }
note $1
case $(sed -n "$(grep -c "^$1 " log)p" $1.plan) in
  fails) exit 1;;
  hangs) sleep 300;;
  hangs-in-own-group) timeout 300 sleep 300;;
  hangs-in-own-session) (setsid sleep 300 &); sleep 300;;
  ignores-signals) trap '' TERM INT HUP; env -i sleep 300;;
  leaves-server) sleep 300 & ;;
  leaves-daemon) (setsid sleep 300 &);;
  is-slow) sleep 0.5;;
esac
note $1-ended
echo '[]'
"""
_TROUBLES = (
    "fails", "fails", "hangs", "hangs-in-own-group", "hangs-in-own-session", "ignores-signals",
    "leaves-server", "leaves-daemon", "is-slow",
)  # fmt: skip


@dataclass(frozen=True)
class Trial:
    what: str
    seconds: float
    """From the first signal to the exit."""
    finished_calls: int
    faults: list[str]


def write_project(folder: Path, rng: random.Random | None = None) -> None:
    files = {"bot.py": _AGENT, "cease.yaml": _SCENARIO, "policy.yaml": _POLICY}
    if rng:
        files |= {"haize-voice.yaml": _SETTINGS, "hook.sh": _HOOK, "log": ""}
        for hook, share in (("setup", 0.3), ("tool_calls", 0.3), ("teardown", 0.7)):
            # A run whose first calls all fail gives up by itself.
            plan = ["works"] * 4 * (hook == "setup")
            plan += [rng.choice(_TROUBLES) if rng.random() < share else "works" for _ in range(500)]
            files[f"{hook}.plan"] = "\n".join(plan)
    for name, text in files.items():
        (folder / name).write_text(text)


def stop_one(seed: int, folder: Path, arguments: list[str]) -> Trial:
    rng = random.Random(seed)
    write_project(folder, rng)
    first, second = rng.choice(_SIGNALS), rng.choice(_SIGNALS) if rng.random() < 0.5 else None
    is_early, wait_s, gap_s = rng.random() < 0.1, rng.uniform(0, 4), rng.uniform(0, HOOK_TIMEOUT_S + 0.5)
    line = [sys.executable, "-m", "haize_voice", *arguments, "--concurrency", str(rng.randint(1, 4))]
    run, log = RunFolder(folder / "out"), folder / "log"
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(line, cwd=folder, stdout=output, stderr=output, preexec_fn=_heed_signals)
    try:
        started_s = time.monotonic()
        while not (is_early or "teardown" in log.read_text() or run.call_numbers()):
            if process.poll() is not None or time.monotonic() - started_s > _GIVE_UP_S:
                raise RuntimeError(f"no call was placed: {(folder / 'output').read_text()}")
            time.sleep(0.02)
        time.sleep(0.5 + wait_s if is_early else wait_s)
        stored_before, signalled_s = len(run.call_numbers()), time.time()
        process.send_signal(first)
        with suppress(subprocess.TimeoutExpired):
            process.wait(gap_s)
        if second:
            process.send_signal(second)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GIVE_UP_S)
        seconds = time.time() - signalled_s
    finally:
        process.kill()
        process.wait()
        left = _end_processes_in(folder)

    began: dict[str, dict[str, float]] = {name: {} for name in ("setup", "setup-ended", "tool_calls", "teardown")}
    for event, call_id, moment in map(str.split, log.read_text().splitlines()):
        began.setdefault(event, {})[call_id] = float(moment)
    finished = {call_id for call_id, moment in began["tool_calls"].items() if moment < signalled_s}
    stored = {call.take.transcript.id for call in run.calls()}
    summary = json.loads((run.path / "summary.json").read_text()) if (run.path / "summary.json").exists() else None
    checks = {
        "left a process": left,
        "began a call after the signal": any(at > signalled_s + _SHELL_START_S for at in began["setup"].values()),
        "skipped a teardown hook": began["setup"].keys() - began["teardown"].keys(),
        "lost a finished call": arguments[0] != "replay" and (finished - stored or len(stored) < stored_before),
        "lacks a report": stored and not all((run.path / name).exists() for name in _REPORTS),
        "miscounted its calls": summary and summary["calls"]["total"] != len(stored),
        "printed a traceback": "Traceback" in (folder / "output").read_text(),
        f"exited {process.returncode}": process.returncode != 130,
    }
    what = f"{arguments[0]}, {first.name}{f' then {second.name}' if second else ''}{', early' * is_early}"
    return Trial(what, seconds, len(finished | stored), [fault for fault, found in checks.items() if found])


def _heed_signals() -> None:
    """A shell has its background jobs ignore SIGINT, and nohup SIGHUP."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def _end_processes_in(folder: Path) -> list[int]:
    """Whatever a trial starts has its folder as the working one."""
    left = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.pid != os.getpid() and process.cwd() == str(folder.resolve()):
                left.append(process.pid)
                process.kill()
    return left


def run_arguments() -> list[str]:
    return ["run", "cease.yaml", "--protocol", "python", "--agent", "bot.py:reply", "--calls", "5000", "--out", "out"]


def _arguments_for(command: str, stack: ExitStack, scratch: Path) -> list[str]:
    if command == "replay":
        write_project(scratch)
        line = [sys.executable, "-m", "haize_voice", *run_arguments(), "--calls", "1"]
        subprocess.run(line, cwd=scratch, capture_output=True, check=False)
        return ["replay", str(scratch / "out"), "--protocol", "python", "--agent", "bot.py:reply", "--times", "400"]
    if command == "sweep":
        url = stack.enter_context(serving(find_bundled("collections")))
        return ["sweep", "cease.yaml", "--agent", url, "--trials", "20", "--out", "out"]
    return ["demo", "loans", "--calls", "5000", "--out", "out"] if command == "demo" else run_arguments()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    trials, arguments = [], {}
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for seed in range(options.first_seed, options.first_seed + options.trials):
            command = _COMMANDS[seed % len(_COMMANDS)]
            if command not in arguments:
                arguments[command] = _arguments_for(command, stack, scratch)
            with tempfile.TemporaryDirectory() as folder:
                trials.append(trial := stop_one(seed, Path(folder), arguments[command]))
                print(f"{seed}: {trial.what}; {trial.seconds:.1f} s; {', '.join(trial.faults) or 'ok'}", flush=True)
                if trial.faults:
                    print((Path(folder) / "output").read_text()[-2000:], flush=True)
    faults = Counter(fault for trial in trials for fault in trial.faults)
    late, seconds = sum(trial.seconds > TIME_LIMIT_S for trial in trials), sorted(trial.seconds for trial in trials)
    print(
        f"{len(trials)} runs, {sum(trial.finished_calls for trial in trials)} finished calls. From signal to exit: "
        f"median {seconds[len(seconds) // 2]:.1f} s, longest {seconds[-1]:.1f} s, {late} over {TIME_LIMIT_S} s. "
        f"Faults: {dict(faults) or 'none'}."
    )
    sys.exit(1 if faults or late else 0)


if __name__ == "__main__":
    main()
