"""One call's time on the line. It knows of the calls beside it, and can keep step with a partner."""

import asyncio
import math
import time
from bisect import bisect_right
from collections.abc import Awaitable, Callable
from functools import cached_property

from haize_voice.judges.health.cut_off import COINCIDES_MS
from haize_voice.judges.health.details import Detail, details_of, distinct_details, leaks_in
from haize_voice.model.overlap import OtherCall, Overlap, PairTiming
from haize_voice.model.scenario import Scenario
from haize_voice.model.transcript import Transcript

# An agent may leave a second call waiting until the first is over.
_LONGEST_HOLD_S = 10.0
_SECOND_TURN_DELAY_S = 0.002
_MOST_OTHERS = 8
_MOST_EARLIER_CALLERS = 4


class Lines:
    """The calls that one process has on the line, and the last few callers before them."""

    def __init__(self) -> None:
        self.constants: set[str] = set()
        """Details that the agent says whoever has rung."""
        self._open: list[Line] = []
        self._earlier: dict[tuple[str, bool], Line] = {}

    def add(self, line: "Line") -> None:
        line.others += (*self._earlier.values(), *self._open)
        for other in self._open:
            other.others.append(line)
        self._open.append(line)

    def remove(self, line: "Line") -> None:
        self._open.remove(line)
        if line.answered:
            self._earlier.pop(line.caller, None)
            self._earlier = dict([*self._earlier.items(), (line.caller, line)][-_MOST_EARLIER_CALLERS:])


class Line:
    def __init__(self, lines: Lines, scenario: Scenario, made_up: bool = False, watched: tuple[str, ...] = ()) -> None:
        """Given `watched`, those are the only facts of its own that count on another call."""
        self._lines, self._scenario, self._made_up, self._watched = lines, scenario, made_up, watched
        self.others: list[Line] = []
        self.partner: Line | None = None
        self.pair: LinePair | None = None
        self.is_ready = self.answered = self.in_real_time = self.is_dismissed = False
        self.first_dialled_s = self.dialled_s = self.closed_s = math.inf
        self.turns_s: list[float] = []
        self.next_turn = 0
        """The number of the turn that the caller has come to, though it may still be held back."""
        self.is_over = False

    @property
    def caller(self) -> tuple[str, bool]:
        return self._scenario.name, self._made_up

    @cached_property
    def details(self) -> list[Detail]:
        return details_of(self._scenario.facts, self._scenario.kinds)

    async def before_dialling(self) -> None:
        """Once all is ready, and again before each retry."""
        if not self.is_ready:
            self.is_ready = True
            if self.pair:
                await self.pair.wait_to_dial(self)
            self.first_dialled_s = time.monotonic()
            self._lines.add(self)
        self.dialled_s, self.turns_s, self.next_turn = time.monotonic(), [], 0

    def note_connected(self, in_real_time: bool) -> None:
        self.answered, self.in_real_time = True, in_real_time
        if self.pair:
            self.pair.note_connected(self)

    def note_refused(self) -> None:
        self.answered = False
        if self.pair:
            self.pair.let_go()

    async def before_turn(self) -> None:
        self.next_turn += 1
        if self.pair and not self.in_real_time:
            await self.pair.wait_to_speak(self)
        self.turns_s.append(time.monotonic())
        if self.pair:
            self.pair.wake()

    def close(self) -> None:
        if self.is_over:
            return
        self.is_over, self.closed_s = True, time.monotonic()
        if math.isfinite(self.first_dialled_s):
            self._lines.remove(self)
        if self.pair:
            self.pair.note_closed(self)

    def forget_others(self) -> None:
        """Otherwise each call would keep every one before it in memory."""
        self.others = []

    def overlap(self, transcript: Transcript) -> Overlap | None:
        """Once the line has closed. It reads the whole call, so it belongs on a thread."""
        if math.isinf(self.dialled_s):
            return None
        others = dict.fromkeys([*filter(None, [self.partner]), *self.others])
        shown: dict[tuple[str, bool], tuple[bool, list[Detail]]] = {}
        records = []
        for other in (other for other in others if other.first_dialled_s < self.closed_s):
            if other.caller not in shown:
                theirs = self._distinct(other, transcript.by_voice)
                shown[other.caller] = bool(theirs), [leak.detail for leak in leaks_in(transcript, theirs)]
            record = self._record(other, *shown[other.caller])
            records += [record] if record.overlapped or record.is_partner or record.details else []
        if not records:
            return None
        length_ms = self._ms(self.closed_s)

        def importance(other: OtherCall) -> tuple[bool, bool, float]:
            return other.is_partner, bool(other.details), max(other.began_ms, other.ended_ms or -math.inf)

        return Overlap(
            length_ms=length_ms,
            turns=len(self.turns_s),
            began_alone=not any(other.began_ms < 0 and other.overlapped for other in records),
            others=tuple(sorted(records, key=importance, reverse=True)[:_MOST_OTHERS]),
        )

    def _distinct(self, other: "Line", by_voice: bool) -> list[Detail]:
        if self.partner and self.partner._watched and other is not self.partner:
            return []
        theirs = distinct_details(other.details, self.details, by_voice)
        watched = (one for one in theirs if not other._watched or one.fact in other._watched)
        return [one for one in watched if one.value not in self._lines.constants]

    def _record(self, other: "Line", has_details: bool, shown: list[Detail]) -> OtherCall:
        earlier, later_s = (
            (other, self.dialled_s) if other.first_dialled_s < self.dialled_s else (self, other.first_dialled_s)
        )
        has_ended = other.closed_s <= self.closed_s
        return OtherCall(
            scenario=other._scenario.name,
            made_up=other._made_up,
            is_partner=other is self.partner,
            answered=other.answered and bool(other.turns_s or not has_ended),
            has_spoken=any(at_s < self.closed_s for at_s in other.turns_s),
            began_ms=self._ms(other.first_dialled_s),
            ended_ms=self._ms(other.closed_s) if has_ended else None,
            joined_after_turns=bisect_right(earlier.turns_s, later_s),
            ended_after_turns=bisect_right(self.turns_s, other.closed_s) if has_ended else 0,
            has_details=has_details,
            details={one.fact: one.value for one in shown},
            kinds={one.fact: one.kind.name for one in shown},
        )

    def _ms(self, at_s: float) -> float:
        return round((at_s - self.dialled_s) * 1000, 3)


class LinePair:
    """Times two overlapping calls against each other. Where time can stand still, they go turn by turn."""

    def __init__(
        self,
        first: Line,
        second: Line,
        timing: PairTiming,
        pace: Callable[[], Awaitable[None]],
        dismissed: Line | None = None,
        on_steady: Callable[[], None] = lambda: None,
    ) -> None:
        """`dismissed` hangs up when the other is over. `on_steady` hears that both, in real time, have survived."""
        self._first, self._second, self._timing = first, second, timing
        self._pace, self._dismissed, self._on_steady = pace, dismissed, on_steady
        self._changed = asyncio.Event()
        self._keeps_step = True
        self._second_is_paced = False
        first.pair = second.pair = self

    def wake(self) -> None:
        self._changed.set()

    def let_go(self) -> None:
        self._keeps_step = False
        self.wake()

    def note_connected(self, line: Line) -> None:
        self.wake()
        if line is self._second and line.in_real_time:
            asyncio.get_running_loop().call_later(COINCIDES_MS / 1000, self._tell_if_steady)

    def _tell_if_steady(self) -> None:
        if not self._first.is_over:
            self._on_steady()

    def note_closed(self, line: Line) -> None:
        if self._dismissed and line is not self._dismissed:
            self._dismissed.is_dismissed = True
        self.let_go()

    async def wait_to_dial(self, line: Line) -> None:
        first, second, timing = self._first, self._second, self._timing
        self.wake()
        if line is first:
            await self._until(lambda: second.is_ready or second.is_over)
            await self._pace()
            return
        await self._until(lambda: first.answered or not self._keeps_step)
        if first.in_real_time:
            await self._until(lambda: first.is_over, first.dialled_s + timing.after_ms / 1000 - time.monotonic())
        elif timing.after_turns or not timing.turns_together:
            await self._until(lambda: first.next_turn > timing.after_turns or not self._keeps_step)
        await self._pace()
        self._second_is_paced = True
        self.wake()

    async def wait_to_speak(self, line: Line) -> None:
        first, second, lead = self._first, self._second, self._timing.after_turns
        self.wake()

        def may_speak() -> bool:
            if line is first:
                return first.next_turn <= lead or second.next_turn >= first.next_turn - lead
            if self._timing.turns_together:
                return len(first.turns_s) >= second.next_turn + lead
            return first.next_turn > second.next_turn + lead

        # Our own pacing may take any time, and is no sign that the agent keeps the second call waiting.
        await self._until(lambda: may_speak() or not self._keeps_step or self._second_is_paced)
        if not await self._until(lambda: may_speak() or not self._keeps_step, _LONGEST_HOLD_S):
            self.let_go()
        if line is second and self._timing.turns_together:
            await asyncio.sleep(_SECOND_TURN_DELAY_S)

    async def wait_until_over(self) -> None:
        await self._until(lambda: self._first.is_over and self._second.is_over)

    async def _until(self, condition: Callable[[], bool], timeout_s: float | None = None) -> bool:
        try:
            async with asyncio.timeout(timeout_s):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            return False
        return True
