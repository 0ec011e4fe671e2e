"""How long `haize-voice --help` takes. Target: 0.4 s."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

RUNS = 11

if __name__ == "__main__":
    walls_s = []
    for _ in range(RUNS):
        started_s = time.monotonic()
        subprocess.run([Path(sys.executable).with_name("haize-voice"), "--help"], stdout=subprocess.DEVNULL, check=True)
        walls_s.append(time.monotonic() - started_s)
    print(f"{statistics.median(walls_s):.2f} s, the median of {RUNS}; {sum(os.times()[2:4]) / RUNS:.2f} CPU s")
