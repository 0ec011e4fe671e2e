"""What a run or a sweep does unless told otherwise. It loads no library, so that `--help` can show these at once."""

from typing import Final, Literal

ExecutorName = Literal["local", "ray"]

STRATEGY = "guided"
REGIME: Final = "fuzz"
CALLS = 100
TRIAGE_CALLS = 200
SWEEP_LEVELS = 3
SWEEP_TRIALS = 1
