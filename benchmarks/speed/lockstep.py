"""The demo's search calls in lockstep, counting the agent and the start-up. Target: 15 times real time.

Triage is left out, because replays meet warm caches and would flatter the figure.
"""

from benchmarks.speed.measured import measure

if __name__ == "__main__":
    run = measure("demo", "--calls", 80, "--triage-calls", 0, "--max-time", 1200)
    run.print_context()
    minutes, cost = run.summary.call_minutes, run.cost
    print(f"{minutes * 60 / cost.wall_s:.1f} times real time; {cost.cpu_s / minutes:.2f} CPU s a call-minute")
