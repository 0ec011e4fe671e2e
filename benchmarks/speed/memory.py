"""Peak memory of a run of 200 calls and of one of 2,000, reports included. Target: no growth.

The calls are spoken, short and in lockstep, twenty at once. The agent repeats its prompts: a new one may be misheard as
a hit, which would load the reference listener into one run alone.
"""

import sys
from pathlib import Path

from benchmarks.speed.cheap_agent import CheapAgent
from benchmarks.speed.measured import measure

if __name__ == "__main__":
    peaks_mb = []
    for calls in sys.argv[1:] or (200, 2000):
        arguments = [Path(__file__).with_name("one-turn.yaml"), "--calls", calls, "--concurrency", 20]
        run = measure("run", *arguments, agent=CheapAgent(fresh_share=0))
        run.print_context()
        peaks_mb.append(run.cost.peak_mb)
    print(f"The peak changed by {peaks_mb[-1] / peaks_mb[0] - 1:+.1%}.")
