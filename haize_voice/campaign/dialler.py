"""Every call goes through here: it is paced, placed, numbered and stored."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import replace

from haize_voice.campaign.call_caps import CallCaps, CapReachedError
from haize_voice.campaign.call_limiter import WHOLE_LINE, CallLimiter
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import finish_even_if_stopped
from haize_voice.judges.outcomes.reference import TaskReferences
from haize_voice.model.case import Case
from haize_voice.model.errors import AgentError, HaizeVoiceError
from haize_voice.model.events import CallFinished, Emit
from haize_voice.model.overlap import PairTiming
from haize_voice.model.partner import Partner
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.runtime.logs import log
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult, Executor
from haize_voice.session.line import Line, LinePair, Lines
from haize_voice.triage.partners import held_to_partner
from haize_voice.triage.redials import BudgetSpentError

_UNREACHED_CALLS_BEFORE_GIVING_UP = 10


def reached_agent(call: Call) -> bool:
    return call.fault is None or any(turn.speaker == "agent" for turn in call.take.transcript.turns)


def was_cut_off(call: Call) -> bool:
    """The run stopped, or reached its spending cap, before the call was judged."""
    return not call.verdict.hits and (call.interrupted or call.verdict.usage.refused_calls > 0)


class Dialler:
    def __init__(
        self,
        executor: Executor,
        settings: Settings,
        emit: Emit,
        folder: RunFolder | None = None,
        call_budget: float = math.inf,
        deadline_s: float = math.inf,
        watches_overlaps: bool = False,
    ) -> None:
        """`call_budget` limits `dial`; `deadline_s` is on the monotonic clock. A pair's overlap is always watched."""
        self.lines, self.watches_overlaps = Lines(), watches_overlaps
        self.limiter = CallLimiter(settings, emit)
        self._caps = CallCaps.of(settings)
        self.in_lockstep = self.in_real_time = False
        """What the calls so far have shown. An agent chooses the clock when it answers."""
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
        self._add_reference(call)
        self._caps.add(call)
        self._calls_left -= call.purpose != "search"
        if call.key and reached_agent(call) and not was_cut_off(call):
            self._stored_by_key[call.key] = call.number

    def has_time_for(self, calls: float) -> bool:
        """Whether this many calls, one after another, are likely to end before the deadline."""
        return time.monotonic() + calls * self._typical_call_s < self._deadline_s

    def is_near_a_cap(self, spare_calls: int) -> bool:
        """Whether one more call would leave fewer than these."""
        return not self._caps.has_room_for(self._in_flight + 1 + int(min(spare_calls, self._caps.max_calls / 4)))

    def has_room_for(self, calls: int, spare_calls: int) -> bool:
        in_time = self.has_time_for(1 + math.ceil(calls / self.limiter.concurrency))
        return (
            in_time
            and self._caps.has_room_for(self._in_flight + calls)
            and self._calls_left >= calls + min(spare_calls, self._call_budget / 4)
        )

    async def dial(self, request: CallRequest, urgent: bool = True, has_whole_line: bool = False) -> CallResult:
        """Place a call ahead of the search, unless the run folder has it already. A partner call goes with it."""
        if self._folder and request.key in self._stored_by_key:
            return await run_in_thread(self._folder.read_result, self._stored_by_key.pop(request.key))
        self.spend(2 if request.partner else 1)
        slots = WHOLE_LINE if request.partner else 1
        async with contextlib.nullcontext() if has_whole_line else self.limiter.slot(urgent, slots):
            try:
                return await (self._place_with(request, request.partner) if request.partner else self.place(request))
            except CapReachedError:
                if math.isinf(self._call_budget):
                    raise
                raise BudgetSpentError from None  # Triage keeps what it has learned so far.

    def spend(self, calls: int) -> None:
        if self._calls_left < calls:
            raise BudgetSpentError
        self._calls_left -= calls

    async def _place_with(self, request: CallRequest, partner: Partner) -> CallResult:
        own = replace(request, line=Line(self.lines, request.scenario))
        other = self.request_for(partner, request.key and f"{request.key}-partner")
        first, second = (other, own) if partner.leads else (own, other)
        placed = await self.place_pair(first, second, partner.timing, dismissed=other)
        result = placed[partner.leads]
        return result._replace(call=held_to_partner(result.call, placed[not partner.leads].call))

    def request_for(self, partner: Partner, key: str = "") -> CallRequest:
        line = Line(self.lines, partner.scenario, partner.made_up, partner.watched)
        return CallRequest(partner.scenario, partner.policy, Case.clean(partner.scenario), "partner", key, line=line)

    async def place_pair(
        self,
        first: CallRequest,
        second: CallRequest,
        timing: PairTiming,
        dismissed: CallRequest | None = None,
        on_steady: Callable[[], None] = lambda: None,
    ) -> list[CallResult]:
        """Place two calls for someone who holds two slots. The last two arguments are those of a `LinePair`."""
        lines = [request.line or Line(self.lines, request.scenario) for request in (first, second)]
        lines[0].partner, lines[1].partner = lines[1], lines[0]
        requests = replace(first, line=lines[0]), replace(second, line=lines[1])
        if not timing.overlaps:
            return [await self.place(request) for request in requests]
        await self._admit(2)  # Together, since each of the two waits for the other.
        LinePair(lines[0], lines[1], timing, self.limiter.pace, dismissed.line if dismissed else None, on_steady)
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._place_or_fail(request)) for request in requests]
        for task in tasks:
            if isinstance(error := task.result(), HaizeVoiceError | OSError):
                raise error
        return [placed for task in tasks if isinstance(placed := task.result(), CallResult)]

    async def _admit(self, calls: int) -> None:
        """Count them as in flight. Near a cap, the calls before them may first have to show how long they take."""
        while refusal := self._caps.refusal(self._in_flight + calls):
            if not self._in_flight:
                raise CapReachedError(refusal)
            self._settled.clear()
            await self._settled.wait()
        self._in_flight += calls

    async def _place_or_fail(self, request: CallRequest) -> CallResult | HaizeVoiceError | OSError:
        """A task group would wrap an error that the user has to see."""
        try:
            return await self.place(request)
        except (HaizeVoiceError, OSError) as error:
            return error

    async def place(self, request: CallRequest) -> CallResult:
        """Place a call for someone who holds a slot. Raises AgentError when the agent cannot be reached at all."""
        if not (request.line and request.line.pair):
            await self._admit(1)
        line = request.line or (Line(self.lines, request.scenario) if self.watches_overlaps else None)
        try:
            if not (line and line.pair):  # A pair is paced at the moment of dialling.
                await self.limiter.pace()
            reference = request.reference or self._references.of(request.scenario.name)
            call, recording = await self._executor.place(replace(request, reference=reference, line=line))
            self._caps.add(call)
            self._ever_reached |= reached_agent(call)
        finally:
            if line:
                line.close()
                line.forget_others()
            self._in_flight -= 1
            self._settled.set()
        await self._check_reachable(call)
        self.limiter.learn_from(call, request.policy)
        conditions = call.take.transcript.conditions
        self.in_lockstep |= conditions is not None and conditions.clock == "lockstep"
        self.in_real_time |= conditions is not None and conditions.clock == "realtime" and reached_agent(call)
        self._typical_call_s += (call.seconds - self._typical_call_s) * (0.25 if self._typical_call_s else 1)
        self._add_reference(call)
        self._last_number += 1
        log.info("call %s: number %d of the run", call.take.transcript.id, self._last_number)
        placed = CallResult(call.model_copy(update={"number": self._last_number}), recording)
        await finish_even_if_stopped(self._store(placed), lambda: self._emit(CallFinished(placed.call)))
        return placed

    def _add_reference(self, call: Call) -> None:
        if call.purpose != "partner":
            self._references.add(call)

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
