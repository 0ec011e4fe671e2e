"""The fuzzing loop: propose, dial, triage, observe, until a budget is spent."""

import asyncio
import contextlib
import math
from collections.abc import Callable

from haize_voice.campaign.call_history import CallHistory
from haize_voice.campaign.dialler import reached_agent, was_cut_off
from haize_voice.campaign.finding_store import FindingStore
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.search_calls import SearchCalls
from haize_voice.campaign.search_pairs import late_timing
from haize_voice.campaign.start import Campaign, open_campaign
from haize_voice.campaign.stored_calls import EarlierRuns, checked_calls, findings_left_out, read_earlier_runs
from haize_voice.campaign.suite import Suite
from haize_voice.campaign.triage_queue import TriageQueue
from haize_voice.model.base import derive_seed
from haize_voice.model.events import CallFinished, Emit, Event, FindingChanged, Warned
from haize_voice.model.overlap import PairTiming
from haize_voice.model.summary import Stopped, Summary
from haize_voice.model.take import Call
from haize_voice.runtime.threads import run_in_thread
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import Observation, SearchContext, Strategy
from haize_voice.session.call_request import CallResult
from haize_voice.transports.registry import is_text_protocol
from haize_voice.triage.hits import was_ended_by_another

_CALLS_TO_SHRINK = 25


async def fuzz(request: RunRequest, suite: Suite, folder: RunFolder, show: Emit) -> Summary:
    """Start or resume a run."""
    options = request.options_for(folder)
    suite, build_strategy = suite.narrowed(options.select), find_strategy(options.strategy)
    earlier = read_earlier_runs(request.start_from, suite.custom_effects)
    async with open_campaign(request, suite, options, folder, show, options.triage_calls) as campaign:
        return await FuzzLoop(campaign, build_strategy, earlier).run()


class FuzzLoop:
    def __init__(
        self, campaign: Campaign, build_strategy: Callable[[SearchContext], Strategy], earlier: EarlierRuns
    ) -> None:
        campaign.on_event = self._on_event
        self._campaign, self._build_strategy, self._earlier = campaign, build_strategy, earlier
        self._plan, self._folder, self._shared = campaign.plan, campaign.folder, campaign.shared
        self._dialler, self._summary_builder = campaign.dialler, campaign.summary_builder
        self._unseen: dict[int, int] = {}
        """Search calls that broke a rule and were not yet looked at: by number, their place in the search."""
        self._tasks = asyncio.TaskGroup()
        self._findings, self._history = FindingStore(campaign), CallHistory(campaign.folder)
        self._triage = TriageQueue(campaign, self._findings, self._history, self._tasks.create_task)
        self._paired: list[Call] = []
        """The search's calls that were timed against another."""
        self._has_room_to_search = asyncio.Event()
        """The first pair has the line to itself for as long as a third call could hide what it shows."""
        self._stopped: Stopped = "calls"

    async def run(self) -> Summary:
        """Always ends with a summary, unless the run failed before it had a single call."""
        stopped, failure = await self._campaign.until_stopped(self._search_and_triage())
        with contextlib.suppress(OSError):
            self._triage.keep_unseen(self._unseen)
        return self._summarise(stopped or self._stopped, failure)

    async def _search_and_triage(self) -> None:
        async with self._tasks:
            calls = await self._catch_up()
            self._tasks.create_task(self._place_pairs_then_search(calls))
            await self._has_room_to_search.wait()
            for _ in range(self._dialler.limiter.most_concurrency - 1):
                self._tasks.create_task(self._search(calls))
        self._stopped = calls.stopped
        if await self._triage.reached_max_failures():
            self._stopped = "max_failures"
        await self._findings.update_rates()

    async def _catch_up(self) -> SearchCalls:
        """Build the strategy, and tell everyone about the calls that the folder already holds."""
        hits = []
        self._folder.set_damaged_calls_aside()
        self._forget_an_outage()
        for call in checked_calls(self._folder, self._plan, self._shared):
            self._summary_builder.add(call)
            self._dialler.remember(call)
            self._history.add(call)
            if not call.key and call.take.transcript.overlap and call.take.transcript.overlap.partner:
                self._paired.append(call)
            if call.verdict.hits:
                hits.append((call.number, call.purpose, self._summary_builder.search_calls))
        begun = self._summary_builder.search_calls
        options, settings = self._plan.options, self._shared.settings
        context = SearchContext(
            [(scenario, self._plan.policies[scenario.policy]) for scenario in self._plan.scenarios],
            derive_seed(options.seed, begun) if begun else options.seed,
            options.regime,
            settings,
            not is_text_protocol(settings.protocol),
            self._earlier.cases,
            lambda: self._triage.solved,
            self._shared.meter,
            lambda: self._findings.causes,
            screen=self._campaign.screener.screen,
            screens_ahead=self._campaign.screener.screens_ahead,
            earlier_calls=self._earlier.calls,
        )
        for warning in await run_in_thread(findings_left_out, self._earlier, context, self._plan.deselected):
            self._campaign.emit(Warned(warning))
        calls = SearchCalls(self._campaign, await run_in_thread(self._build_strategy, context))
        for call in checked_calls(self._folder, self._plan, self._shared):
            if call.purpose == "search":
                await calls.remember(call)
        await self._triage.take_up_unfinished()
        latest_known = max((finding.hit_call for finding in self._findings), default=0)
        for number, purpose, search_call in hits:
            # The run may have stopped between storing a hit and looking at it.
            is_recent = purpose == "search" and number > latest_known - settings.limits.concurrency
            placed = await run_in_thread(self._folder.read_result, number)
            await self._triage.consider(placed, search_call, only_new=not is_recent)
        return calls

    def _forget_an_outage(self) -> None:
        """Calls that a lost agent, a spending cap or a stop left unjudged must not use up the resumed run's budget."""
        is_outage = True
        for number in reversed(self._folder.call_numbers()[1:]):
            call = self._folder.read_call(number)
            is_outage &= not reached_agent(call)
            if is_outage or was_cut_off(call):
                self._folder.remove_call(number)

    async def _place_pairs_then_search(self, calls: SearchCalls) -> None:
        """Two calls go side by side. Then a second joins a first so late that the first ends in the middle of it."""
        if not self._paired and self._has_room_for_a_pair(calls):
            await self._place_pair(calls, PairTiming())
        if self._paired and self._dialler.limiter.one_at_a_time:
            await self._triage.none_open.wait()
        self._has_room_to_search.set()
        timing = late_timing(self._paired[0]) if 0 < len(self._paired) <= 2 else None
        is_wanted = timing is not None and not await self._triage.reached_max_failures()
        calls.kept_for_a_pair = 0
        if timing and is_wanted and self._has_room_for_a_pair(calls):
            await self._place_pair(calls, timing)
        await self._search(calls)

    def _has_room_for_a_pair(self, calls: SearchCalls) -> bool:
        limiter = self._dialler.limiter
        return self._dialler.watches_overlaps and min(limiter.concurrency, calls.left) > 1 and not limiter.one_at_a_time

    async def _place_pair(self, calls: SearchCalls, timing: PairTiming) -> None:
        calls.kept_for_a_pair = 2
        async with self._dialler.limiter.slot(urgent=True, calls=2):
            calls.kept_for_a_pair = 0
            requests = await calls.next_two(self._paired)
            calls.kept_for_a_pair = 2 if not self._paired and calls.left > 1 else 0
            if len(requests) == 2 and not self._dialler.limiter.one_at_a_time:
                first, second = requests
                placed = await self._dialler.place_pair(first, second, timing, on_steady=self._has_room_to_search.set)
            else:
                placed = [await self._dialler.place(request) for request in requests]
        self._paired += (one.call for one in placed)
        if not any(was_ended_by_another(one.call) for one in placed):
            self._has_room_to_search.set()
        for one in placed:
            await self._take_in(one, calls)

    async def _search(self, calls: SearchCalls) -> None:
        while calls.left > 0:
            if self._triage.is_serial and not (calls.clean_cases and math.isfinite(self._campaign.deadline_s)):
                await self._triage.none_open.wait()
            elif (
                self._dialler.in_lockstep and not calls.clean_cases and not self._dialler.has_time_for(_CALLS_TO_SHRINK)
            ):
                await self._triage.none_open.wait()  # Such calls slow each other, and the hits in hand come first.
            if await self._triage.reached_max_failures():
                return
            await calls.wait_for_the_opening()
            # The case is chosen once a slot is free, so that it reflects every call that ended meanwhile.
            async with self._dialler.limiter.slot(urgent=False):
                if (request := await calls.next()) is None:
                    return
                placed = await self._dialler.place(request)
            await self._take_in(placed, calls)

    async def _take_in(self, placed: CallResult, calls: SearchCalls) -> None:
        is_search = placed.call.purpose == "search"
        if is_search:
            calls.repeat_if_wanted(placed.call)
        unfair_rules = await self._triage.consider(placed, self._summary_builder.search_calls)
        self._unseen.pop(placed.call.number, None)
        if is_search:
            await calls.observe(Observation(placed.call, unfair_rules))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CallFinished):
            self._history.add(event.call)
            if not event.call.key and event.call.verdict.hits:
                self._unseen[event.call.number] = self._summary_builder.search_calls
        if isinstance(event, FindingChanged) or self._campaign.is_summary_due:
            self._summarise("unfinished")

    def _summarise(self, stopped: Stopped, failure: str | None = None) -> Summary:
        summary = self._campaign.summary(self._findings, stopped, failure)
        # On a full disk the summary still reaches the terminal, and `report` rebuilds it from the calls.
        with contextlib.suppress(OSError):
            self._folder.write_summary(summary)
        return summary
