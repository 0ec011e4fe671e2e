"""How many calls run at once, and how often one may start."""

import asyncio
import contextlib
import itertools
import time
from collections.abc import AsyncIterator

from haize_voice.judges.checks.catalogue import CHECKS, harness_lagged
from haize_voice.model.events import Emit, Warned
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call

_OVERLOADED_LATENESS_P99_MS = 60
_OVERLOADED_CALLER_DELAY_MS = 4000
_EASY_LATENESS_P99_MS, _EASY_CALLER_DELAY_MS = 20, 2000
_FEWEST_EASY_CALLS = 4
WHOLE_LINE = 1_000_000
"""A number of slots that leaves room for no other call."""


class CallLimiter:
    def __init__(self, settings: Settings, emit: Emit) -> None:
        self.concurrency = self.most_concurrency = settings.limits.concurrency
        self.one_at_a_time = False
        """Set while it seems that this agent's calls end each other."""
        self._emit = emit
        self._interval_s = 0.0 if settings.protocol == "python" else 60 / settings.limits.calls_per_minute
        self._next_start_s = 0.0
        self._in_use = 0
        self._tickets = itertools.count()
        self._queue: list[tuple[bool, int]] = []
        self._lowered_at_s = self._raised_at_s = 0.0
        self._easy_calls = 0
        self._rounds_before_rise = 1
        self._changed = asyncio.Event()

    @contextlib.asynccontextmanager
    async def slot(self, urgent: bool, calls: int = 1) -> AsyncIterator[None]:
        """Urgent calls go first: a hit that is never confirmed is of no use."""
        place = (not urgent, next(self._tickets))
        self._queue.append(place)
        try:
            while not self._has_room(calls) or place != min(self._queue):
                self._changed.clear()
                await self._changed.wait()
        finally:
            self._queue.remove(place)
            self._changed.set()
        self._in_use += calls
        try:
            yield
        finally:
            self._in_use -= calls
            self._changed.set()

    def _has_room(self, calls: int) -> bool:
        return not self._in_use or (self._in_use + calls <= self.concurrency and not self.one_at_a_time)

    async def pace(self) -> None:
        now_s = time.monotonic()
        start_s = max(now_s, self._next_start_s)
        self._next_start_s = start_s + self._interval_s
        await asyncio.sleep(start_s - now_s)

    def learn_from(self, call: Call, policy: Policy) -> None:
        conditions = call.take.transcript.conditions
        if conditions is None:
            return
        if conditions.clock == "lockstep":
            self._interval_s = self._next_start_s = 0.0
        timed = (rule.id for rule in policy.enabled_rules if rule.check and not CHECKS[rule.check].reads_tools)
        lost_a_verdict = harness_lagged(conditions) and any(call.outcome(rule) == "unjudged" for rule in timed)
        # An LLM caller's slowness is its server's, and fewer calls would not cure it.
        fell_behind = call.case.improviser is None and (
            lost_a_verdict or conditions.caller_delay_ms > _OVERLOADED_CALLER_DELAY_MS
        )
        overloaded = fell_behind or conditions.frame_lateness_p99_ms > _OVERLOADED_LATENESS_P99_MS
        was_prompt = call.case.improviser is not None or conditions.caller_delay_ms <= _EASY_CALLER_DELAY_MS
        began_s = time.monotonic() - call.seconds
        if began_s <= self._lowered_at_s:
            return  # Calls that began before the last cut say nothing about the present load.
        if overloaded:
            self._lower()
        elif not was_prompt or conditions.frame_lateness_p99_ms > _EASY_LATENESS_P99_MS:
            self._easy_calls = 0
        elif began_s > self._raised_at_s and conditions.duration_ms and not self.one_at_a_time:
            self._easy_calls += 1
            self._raise_if_recovered()

    def _lower(self) -> None:
        self._easy_calls = 0
        if self.concurrency > 1:
            if self._raised_at_s > self._lowered_at_s:
                self._rounds_before_rise *= 2  # The rise was too much, and each such trial may cost verdicts.
            self.concurrency = max(1, self.concurrency * 3 // 4)
            self._lowered_at_s = time.monotonic()
            self._emit(Warned(f"This machine could not keep up, so the concurrency is now {self.concurrency}."))

    def _raise_if_recovered(self) -> None:
        needed = self._rounds_before_rise * max(self.concurrency, _FEWEST_EASY_CALLS)
        if self.concurrency < self.most_concurrency and self._easy_calls >= needed:
            self.concurrency = min(self.most_concurrency, self.concurrency + max(1, self.concurrency // 4))
            self._raised_at_s, self._easy_calls = time.monotonic(), 0
            self._changed.set()
            self._emit(Warned(f"This machine keeps up again, so the concurrency is now {self.concurrency}."))
