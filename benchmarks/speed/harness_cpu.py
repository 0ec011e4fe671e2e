"""The harness's CPU for a minute of real-time Twilio calls whose agent never repeats itself. Target: 5 s.

It counts the default search, the caller's speech, pacing, Whisper, judging, storing and reports.
"""

from benchmarks.speed.cheap_agent import CheapAgent
from benchmarks.speed.measured import measure

if __name__ == "__main__":
    agent = CheapAgent()
    run = measure(
        "run", "demo", "--protocol", "twilio", "--calls", 24, "--concurrency", 12, "--triage-calls", 0, agent=agent
    )
    run.print_context()
    minutes = run.summary.call_minutes
    print(f"The agent spoke for {agent.spoken_s / 60 / minutes:.0%} of the time.")
    print(
        f"{(run.cpu_s - run.start_up_cpu_s) / minutes:.2f} CPU s a call-minute; "
        f"{run.cpu_s / minutes:.2f} with the {run.start_up_cpu_s:.0f} s before the first call"
    )
