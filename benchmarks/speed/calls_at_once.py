"""Twenty real-time Twilio calls at once. Targets: p99 frame lateness under 20 ms, none unjudged, under 2 GB.

The agent never repeats itself, and shares the cores.
"""

import sys

import numpy as np

from benchmarks.speed.cheap_agent import CheapAgent
from benchmarks.speed.measured import measure


def measure_at_once(at_once, agent, protocol):
    budget = ("--calls", 2 * at_once, "--concurrency", at_once, "--triage-calls", 0)
    run = measure("run", "demo", "--protocol", protocol, *budget, agent=agent)
    run.print_context()
    lateness_ms = [call.frame_lateness_p99_ms for call in run.conditions]
    delays_ms = [call.caller_delay_ms for call in run.conditions]
    print(f"{agent.most_open_calls} calls were open at once.")
    print(
        f"p99 frame lateness: {np.median(lateness_ms):.1f} ms in the median call, {max(lateness_ms):.1f} in the worst"
    )
    print(f"Longest wait for us: {np.median(delays_ms):.0f} ms in the median call, {max(delays_ms)} in the worst")


if __name__ == "__main__":
    measure_at_once(int(sys.argv[1]) if len(sys.argv) > 1 else 20, CheapAgent(), "twilio")
