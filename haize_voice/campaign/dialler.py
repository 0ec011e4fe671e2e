"""Every call goes through here: it is paced, placed, numbered and stored."""

import asyncio
import math
import time
from dataclasses import replace

from haize_voice.campaign.call_limiter import CallLimiter
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import finish_even_if_stopped
from haize_voice.judges.outcomes.reference import TaskReferences
from haize_voice.model.errors import AgentError
from haize_voice.model.events import CallFinished, Emit
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.runtime.logs import log
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult, Executor
from haize_voice.triage.redials import BudgetSpentError

_UNREACHED_CALLS_BEFORE_GIVING_UP = 10


def reached_agent(call: Call) -> bool:
    return call.fault is None or any(turn.speaker == "agent" for turn in call.take.transcript.turns)


def was_cut_off(call: Call) -> bool:
    """The run stopped, or reached its spending cap, before the call was judged."""
    return not call.verdict.violations and (call.interrupted or call.verdict.usage.refused_calls > 0)


class Dialler:
    def __init__(
        self,
        executor: Executor,
        settings: Settings,
        emit: Emit,
        folder: RunFolder | None = None,
        call_budget: float = math.inf,
        deadline_s: float = math.inf,
    ) -> None:
        """`call_budget` limits `dial`; `deadline_s` is on the monotonic clock."""
        self.limiter = CallLimiter(settings, emit)
        self.in_lockstep = False
        self._executor, self._emit, self._folder = executor, emit, folder
        self._calls_left, self._deadline_s = call_budget, deadline_s
        self._call_budget = call_budget
        self._last_number = 0
        self._references = TaskReferences()
        self._stored_by_key: dict[str, int] = {}
        self._typical_call_s = 0.0
        self._in_flight = 0
        self._ever_reached = False
        self._unreached_in_a_row = 0
        self._settled = asyncio.Event()

    def remember(self, call: Call) -> None:
        """Take note of a call that an earlier part of this run stored."""
        self._last_number = max(self._last_number, call.number)
        self._references.add(call)
        self._calls_left -= call.purpose != "search"
        if call.key and reached_agent(call) and not was_cut_off(call):
            self._stored_by_key[call.key] = call.number

    def has_time_for(self, calls: float) -> bool:
        """Whether this many calls, one after another, are likely to end before the deadline."""
        return time.monotonic() + calls * self._typical_call_s < self._deadline_s

    def has_room_for(self, calls: int, spare_calls: int) -> bool:
        in_time = self.has_time_for(1 + math.ceil(calls / self.limiter.concurrency))
        return in_time and self._calls_left >= calls + min(spare_calls, self._call_budget / 4)

    async def dial(self, request: CallRequest, urgent: bool = True) -> CallResult:
        """Place a call ahead of the search, unless the run folder has it already."""
        if self._folder and request.key in self._stored_by_key:
            return await run_in_thread(self._folder.read_result, self._stored_by_key.pop(request.key))
        if self._calls_left < 1:
            raise BudgetSpentError
        self._calls_left -= 1
        async with self.limiter.slot(urgent):
            return await self.place(request)

    async def place(self, request: CallRequest) -> CallResult:
        """Place a call for someone who holds a slot. Raises AgentError when the agent cannot be reached at all."""
        self._in_flight += 1
        try:
            await self.limiter.pace()
            reference = request.reference or self._references.of(request.scenario.name)
            call, recording = await self._executor.place(replace(request, reference=reference))
            self._ever_reached |= reached_agent(call)
        finally:
            self._in_flight -= 1
            self._settled.set()
        await self._check_reachable(call)
        self.limiter.learn_from(call, request.policy)
        conditions = call.take.transcript.conditions
        self.in_lockstep |= conditions is not None and conditions.clock == "lockstep"
        self._typical_call_s += (call.seconds - self._typical_call_s) * (0.25 if self._typical_call_s else 1)
        self._references.add(call)
        self._last_number += 1
        log.info("call %s: number %d of the run", call.take.transcript.id, self._last_number)
        placed = CallResult(call.model_copy(update={"number": self._last_number}), recording)
        await finish_even_if_stopped(self._store(placed), lambda: self._emit(CallFinished(placed.call)))
        return placed

    async def _store(self, placed: CallResult) -> None:
        if self._folder:
            await asyncio.to_thread(self._folder.write_call, placed)

    async def _check_reachable(self, call: Call) -> None:
        if reached_agent(call):
            self._unreached_in_a_row = 0
            return
        # An agent that takes only so many calls at once is still there, so see how the others fare.
        while not self._ever_reached and self._in_flight:
            self._settled.clear()
            await self._settled.wait()
        reason, kind = call.verdict.why_unjudged, call.fault.kind if call.fault else "protocol"
        if not self._ever_reached:
            raise AgentError(reason, kind)
        self._unreached_in_a_row += 1
        if self._unreached_in_a_row >= _UNREACHED_CALLS_BEFORE_GIVING_UP + self.limiter.concurrency:
            raise AgentError(f"{self._unreached_in_a_row} calls in a row failed, the last because: {reason}", kind)
