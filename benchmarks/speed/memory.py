"""Peak memory of a run of 200 calls and of one of 2,000, reports included. Target: no growth.

The calls are spoken, short and in lockstep, twenty at once. To save time, only one agent turn in fifty is new.
"""

from pathlib import Path

from benchmarks.speed.cheap_agent import CheapAgent
from benchmarks.speed.measured import measure

if __name__ == "__main__":
    for calls in (200, 2000):
        arguments = [Path(__file__).with_name("one-turn.yaml"), "--calls", calls, "--concurrency", 20]
        measure("run", *arguments, agent=CheapAgent(fresh_share=0.02)).print_context()
