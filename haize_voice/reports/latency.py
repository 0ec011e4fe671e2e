"""How long callers waited, over the calls of a run that can show it."""

import math
from collections.abc import Iterable, Sequence

from haize_voice.judges.checks.catalogue import harness_lagged
from haize_voice.judges.checks.timing import reply_latencies, stop_times
from haize_voice.model.take import Call


def percentile(values: Sequence[int], share: float) -> int:
    """By nearest rank, so that it is a value that was measured."""
    return sorted(values)[max(math.ceil(share * len(values)), 1) - 1]


class Latencies:
    def __init__(self, calls: Iterable[Call] = ()) -> None:
        self.replies_by_call_ms: list[list[int]] = []
        """For each timed call. One call's replies are alike, so an interval has to resample whole calls."""
        self.stops_ms: list[int] = []
        """From an interruption until the agent stopped."""
        self.lagging_calls = 0
        for call in calls:
            self.add(call)

    def add(self, call: Call) -> None:
        """Redials are left out, since they repeat the calls that went wrong."""
        transcript = call.take.transcript
        conditions = transcript.conditions
        if not (call.judged and call.purpose in ("search", "sweep") and conditions and conditions.clock == "realtime"):
            return
        if harness_lagged(conditions):
            self.lagging_calls += 1
            return
        self.replies_by_call_ms.append([measure.ms for measure in reply_latencies(transcript)])
        self.stops_ms += (measure.ms for measure in stop_times(transcript))

    @property
    def timed_calls(self) -> int:
        return len(self.replies_by_call_ms)

    @property
    def replies_ms(self) -> list[int]:
        """From the caller's last word to the reply."""
        return [reply_ms for call in self.replies_by_call_ms for reply_ms in call]

    @property
    def why_unmeasured(self) -> str:
        """Empty where some reply was timed."""
        if any(self.replies_by_call_ms):
            return ""
        if self.timed_calls:
            return "No reply could be timed."
        if self.lagging_calls:
            return "The test machine lagged on every call."
        return "It needs judged calls in real time. Calls in lockstep or in text do not show how long a caller waits."
