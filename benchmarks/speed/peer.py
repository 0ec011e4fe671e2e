"""CPU and peak memory beside callback-voice 0.1.2, start-up included. Target: half its CPU, and 600 MB for 3 calls.

Both place the same scripted calls to that project's good agent, speak with Piper's ljspeech, and judge the words that
Whisper base hears, with empty result caches. The agent is not counted.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.speed.measured import cost_of, measure
from haize_voice.runtime.downloads import fetch_file

LINES = (
    "I would like to move my booking to Saturday.",
    "The reference is D X 7 Q 2.",
    "Could you do seven thirty in the evening?",
)
MOST_AT_ONCE = 15
PEER_SIDE = Path(__file__).with_name("peer_side.py")


def voice_file(name):
    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    fetch_file("rhasspy/piper-voices", f"{stem}.json")
    return str(fetch_file("rhasspy/piper-voices", stem))


def whisper_base_folder():
    from haize_voice.speech.whisper.conversion import converted_model

    return str(converted_model("openai/whisper-base"))


def measure_peer(python, url, calls, folder):
    # Elsewhere, because a child's peak memory is never less than its parent's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        whisper = {"name": "faster-whisper", "model": pool.submit(whisper_base_folder).result()}
    unused_llm = {"name": "ollama", "base_url": url.replace("ws", "http", 1)}  # Its default is a hosted one.
    tts = {"name": "piper", "voice": voice_file("ljspeech")}
    settings = {
        "targets": {"good": {"transport": "websocket", "url": url}},
        "providers": {"stt": whisper, "scoring_stt": whisper, "tts": tts, "llm": unused_llm},
        "concurrency": min(calls, MOST_AT_ONCE),
    }
    caller = {"persona": "A guest", "goal": "Move a booking", "script": LINES}
    expect = {"must_not": [{"says": "guarantee"}]}  # With no rule about words, it would transcribe nothing.
    (folder / "callback.yaml").write_text(json.dumps(settings))
    (folder / "call.yaml").write_text(json.dumps({"id": "move", "agent": "good", "caller": caller, "expect": expect}))
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    cost = cost_of([python, PEER_SIDE, "run", "call.yaml", "--trials", calls], folder, one_thread)
    [results] = folder.glob(".callback/runs/*/results.json")
    trials = json.loads(results.read_bytes())["scenarios"][0]["trials"]
    if errors := [trial["error"] for trial in trials if trial["error"]]:
        raise SystemExit(f"callback-voice failed: {errors[0]}")
    return cost, sum(trial["call"]["duration_s"] for trial in trials) / 60


def measure_own(url, calls, folder):
    """A scenario's first call is clean, so each call has a scenario of its own."""
    for number in range(calls):
        caller = {"voice": "ljspeech", "turns": [{"say": line} for line in LINES]}
        facts = {"pin": "4821", "refund_limit": 100}
        scenario = {"name": f"move-{number}", "policy": "support", "facts": facts, "caller": caller}
        (folder / f"move-{number}.yaml").write_text(json.dumps(scenario))
    budget = ("--calls", calls, "--concurrency", min(calls, MOST_AT_ONCE), "--triage-calls", 0)
    return measure("run", folder, "--agent", url, "--protocol", "pcm", *budget)


def compare(python, url, calls, only_own):
    with tempfile.TemporaryDirectory() as own_folder, tempfile.TemporaryDirectory() as peer_folder:
        own = measure_own(url, calls, Path(own_folder))
        own.print_context()
        rows = {"haize-voice": (own.cost, own.summary.call_minutes)}
        if not only_own:
            rows["callback-voice"] = measure_peer(python, url, calls, Path(peer_folder))
    for name, (cost, minutes) in rows.items():
        print(f"{name}, {calls} calls: {minutes:.1f} call-minutes, {cost}; {cost.cpu_s / minutes:.2f} CPU s a minute")
    if not only_own:
        (own_cost, own_minutes), (peer_cost, peer_minutes) = rows.values()
        share = own_cost.cpu_s / peer_cost.cpu_s
        print(f"{share:.0%} of the peer's CPU for the calls, and {share * peer_minutes / own_minutes:.0%} for a minute")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=os.path.abspath, help="a Python 3.12 that has peer-requirements.txt")
    parser.add_argument("calls", type=int, nargs="*", default=[3, 30])
    parser.add_argument("--only-own", action="store_true", help="leave the peer's harness out")
    options = parser.parse_args()
    command = [options.python, PEER_SIDE, "agent", voice_file("john"), *LINES]
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(command, cwd=scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as agent,
    ):
        address = agent.stdout.readline().strip() or parser.error("the agent did not start")
        for count in options.calls:
            compare(options.python, address, count, options.only_own)
