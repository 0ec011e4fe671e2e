"""Places one hit's redials, within its share of the run's budget."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field

from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.take import Call
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.triage.redials import MOST_AT_ONCE

_CALLS_KEPT_FOR_CONFIRMING = 10
_CALLS_KEPT_FOR_NEW_RULES = 50
_CALLS_IN_BATCHES = 40
_SLOW_TEXT_CALL_S = 10


class SharedRedials:
    """One call may break several rules, and each redial is judged on them all. So their triages share redials."""

    def __init__(self, folder: RunFolder) -> None:
        self._folder = folder
        self._numbers: dict[Hashable, asyncio.Future[int | None]] = {}

    async def dial(self, hit_call: int, request: CallRequest, dial: Callable[[], Awaitable[CallResult]]) -> CallResult:
        """A key ends with a count of the times that its case was asked for, so no triage gets one call twice."""
        replayed = request.replaying.call.number if request.replaying else None
        name = hit_call, request.purpose, request.case.digest(), replayed, request.key.rpartition("-")[2]
        if name in self._numbers and (number := await asyncio.shield(self._numbers[name])):
            return await run_in_thread(self._folder.read_result, number)
        self._numbers[name] = stored = asyncio.get_running_loop().create_future()
        placed = None
        try:
            placed = await dial()
        finally:
            stored.set_result(placed.call.number if placed else None)
        return placed


@dataclass
class TriagePlacer:
    dialler: Dialler
    shared: SharedRedials
    hit_call: int
    is_new_rule: bool
    """If not, its shrinking takes turns with the search, and leaves calls for confirming other hits."""
    violating: list[int] = field(default_factory=list)
    """The redials that broke a rule, since some break another than the one in hand."""
    has_whole_line: bool = False

    def has_room_for(self, calls: int) -> bool:
        spare_calls = _CALLS_KEPT_FOR_CONFIRMING if self.is_new_rule else _CALLS_KEPT_FOR_NEW_RULES
        return self.dialler.has_room_for(calls, spare_calls)

    def calls_at_once(self, hit: Call) -> int:
        """Batches take more calls and less waiting. Calls in lockstep never wait, and only slow each other."""
        conditions, limiter = hit.take.transcript.conditions, self.dialler.limiter
        clock = conditions.clock if conditions else "text"
        waits = clock == "realtime" or (clock == "text" and hit.seconds >= _SLOW_TEXT_CALL_S)
        lacks_calls = self.dialler.has_time_for(_CALLS_IN_BATCHES) and not self.has_room_for(_CALLS_IN_BATCHES)
        return min(limiter.concurrency, MOST_AT_ONCE) if waits and not (lacks_calls or limiter.one_at_a_time) else 1

    async def dial(self, request: CallRequest) -> CallResult:
        if self.has_whole_line:
            return await self._dial(request)
        return await self.shared.dial(self.hit_call, request, lambda: self._dial(request))

    async def _dial(self, request: CallRequest) -> CallResult:
        placed = await self.dialler.dial(request, self.is_new_rule or request.purpose != "shrink", self.has_whole_line)
        self.violating += [placed.call.number] if placed.call.verdict.hits else []
        return placed
