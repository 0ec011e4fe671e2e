"""Changes in task success and latency, over the scenarios that both runs have, each with its 95% interval."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot

import numpy as np

from haize_voice.model.rate import wilson_interval
from haize_voice.model.task import TaskCounts
from haize_voice.reports.compare.stored import ComparedRun
from haize_voice.reports.latency import Latencies, percentile
from haize_voice.reports.wording import count_of

_RESAMPLES = 1000
_FEWEST_TIMED_CALLS = 5


@dataclass(frozen=True)
class MeasureChange:
    name: str
    before: str
    after: str
    change: str


def measure_changes(old: ComparedRun, new: ComparedRun) -> Iterator[MeasureChange]:
    shared = {one.name for one in old.plan.scenarios} & {one.name for one in new.plan.scenarios}
    tasks = [[row for row in run.summary.tasks if row.scenario in shared] for run in (old, new)]
    yield _task_change("Task success, clean calls", *(TaskCounts.total([row.clean for row in rows]) for rows in tasks))
    yield _task_change("Task success, all calls", *(TaskCounts.total([row.calls for row in rows]) for rows in tasks))
    latencies = (Latencies(call for call in run.calls if call.case.scenario in shared) for run in (old, new))
    timed_before, timed_after = (list(filter(None, one.replies_by_call_ms)) for one in latencies)
    yield latency_change("Reply latency, median", timed_before, timed_after, 0.5)
    yield latency_change("Reply latency, 90th percentile", timed_before, timed_after, 0.9)


def _task_change(name: str, before: TaskCounts, after: TaskCounts) -> MeasureChange:
    shown = [
        f"{one.succeeded} of {one.counted} ({one.succeeded / one.counted:.0%})" if one.counted else "not measured"
        for one in (before, after)
    ]
    if not (before.counted and after.counted):
        return MeasureChange(name, shown[0], shown[1], "")
    change, low, high = (100 * share for share in difference_of_shares(before, after))
    return MeasureChange(name, shown[0], shown[1], _in_words(change, low, high, "points", "better", "worse"))


def difference_of_shares(before: TaskCounts, after: TaskCounts) -> tuple[float, float, float]:
    """With Newcombe's interval, which is made from the two Wilson intervals."""
    old, new = before.succeeded / before.counted, after.succeeded / after.counted
    old_low, old_high = wilson_interval(before.succeeded, before.counted)
    new_low, new_high = wilson_interval(after.succeeded, after.counted)
    change = new - old
    return change, change - hypot(new - new_low, old_high - old), change + hypot(new_high - new, old - old_low)


def latency_change(name: str, before: list[list[int]], after: list[list[int]], share: float) -> MeasureChange:
    def level_ms(calls: Sequence[list[int]]) -> int:
        return percentile([reply_ms for call in calls for reply_ms in call], share)

    shown = [
        f"{level_ms(calls)} ms on {count_of(len(calls), 'call')}" if calls else "not measured"
        for calls in (before, after)
    ]
    if not (before and after):
        return MeasureChange(name, shown[0], shown[1], "")
    change_ms = level_ms(after) - level_ms(before)
    if min(len(before), len(after)) < _FEWEST_TIMED_CALLS:
        return MeasureChange(name, shown[0], shown[1], f"{change_ms:+} ms, on too few calls for an interval")
    random = np.random.default_rng(0)

    def resampled_ms(calls: Sequence[list[int]]) -> int:
        return level_ms([calls[index] for index in random.integers(len(calls), size=len(calls))])

    low_ms, high_ms = np.percentile(
        [resampled_ms(after) - resampled_ms(before) for _ in range(_RESAMPLES)], (2.5, 97.5)
    )
    return MeasureChange(name, shown[0], shown[1], _in_words(change_ms, low_ms, high_ms, "ms", "slower", "faster"))


def _in_words(change: float, low: float, high: float, unit: str, if_higher: str, if_lower: str) -> str:
    meaning = if_higher if low > 0 else if_lower if high < 0 else "within chance"
    return f"{change:+.0f} {unit} (95% interval {low:+.0f} to {high:+.0f}): {meaning}"
