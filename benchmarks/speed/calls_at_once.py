"""Real-time Twilio calls at once: their CPU a call-minute, lateness and memory. The agent shares the cores.

It counts the default search, the caller's speech, pacing, Whisper, judging, health checks, storing and reports.
Targets, with none unjudged and p99 lateness under 20 ms: `40 --repeats` at 2 s, `24` at 4 s, and `20` in 1,100 MB.
"""

import argparse

import numpy as np

from benchmarks.speed.cheap_agent import CheapAgent
from benchmarks.speed.measured import measure


def measure_at_once(at_once, agent, protocol, calls=None):
    budget = ("--calls", calls or 2 * at_once, "--concurrency", at_once, "--triage-calls", 0)
    # At the default of one a second, the first calls would be over before the last began.
    run = measure("run", "demo", "--protocol", protocol, *budget, agent=agent, limits={"calls_per_minute": 240})
    run.print_context()
    lateness_ms = [call.frame_lateness_p99_ms for call in run.conditions]
    delays_ms = [call.caller_delay_ms for call in run.conditions]
    minutes = run.summary.call_minutes
    print(f"{agent.most_open_calls} calls were open at once.")
    print(f"The agent spoke for {agent.spoken_s / 60 / minutes:.0%} of the time.")
    print(
        f"p99 frame lateness: {np.median(lateness_ms):.1f} ms in the median call, {max(lateness_ms):.1f} in the worst"
    )
    print(f"Longest wait for us: {np.median(delays_ms):.0f} ms in the median call, {max(delays_ms)} in the worst")
    print(
        f"{(run.cost.cpu_s - run.start_up_cpu_s) / minutes:.2f} CPU s a call-minute; "
        f"{run.cost.cpu_s / minutes:.2f} with the {run.start_up_cpu_s:.1f} s before the first call"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("at_once", type=int)
    parser.add_argument("--calls", type=int, help="by default, twice as many as at once")
    parser.add_argument("--repeats", action="store_true", help="an agent that repeats its prompts")
    options = parser.parse_args()
    measure_at_once(options.at_once, CheapAgent(0 if options.repeats else 1), "twilio", options.calls)
