"""The fuzzing loop: propose, dial, triage, observe, until a budget is spent."""

import asyncio
import contextlib
import math
from collections import deque
from collections.abc import Callable, Sequence

from haize_voice.campaign.dialler import reached_agent, was_cut_off
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.search_pairs import first_pair, late_timing
from haize_voice.campaign.start import Campaign, open_campaign
from haize_voice.campaign.stored_calls import checked_calls, promising_cases
from haize_voice.campaign.suite import Suite
from haize_voice.campaign.triage_queue import TriageQueue
from haize_voice.judges.outcomes.reference import wants_second_clean_call
from haize_voice.model.base import derive_seed
from haize_voice.model.case import Case
from haize_voice.model.events import CallFinished, Emit, Event, FindingChanged
from haize_voice.model.health import LEAKS_OTHER_CALL
from haize_voice.model.overlap import PairTiming
from haize_voice.model.summary import Stopped, Summary
from haize_voice.runtime.threads import run_in_thread
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import Observation, SearchContext, Strategy
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.transports.registry import is_text_protocol
from haize_voice.triage.hits import was_ended_by_another
from haize_voice.triage.partners import partner_from

_CALLS_TO_CONFIRM = 5
_CALLS_TO_SHRINK = 25
_MOST_REPEATED_PROPOSALS = 50
_CALLS_KEPT_FOR_THE_OPENING = 6


async def fuzz(request: RunRequest, suite: Suite, folder: RunFolder, show: Emit) -> Summary:
    """Start or resume a run."""
    options = request.options_for(folder)
    suite, build_strategy = suite.narrowed(options.select), find_strategy(options.strategy)
    earlier = [case for path in request.start_from for case in promising_cases(path)]
    async with open_campaign(request, suite, options, folder, show, options.triage_calls) as campaign:
        return await FuzzLoop(campaign, build_strategy, earlier).run()


class FuzzLoop:
    def __init__(
        self, campaign: Campaign, build_strategy: Callable[[SearchContext], Strategy], earlier: Sequence[Case]
    ) -> None:
        campaign.on_event = self._on_event
        self._campaign, self._build_strategy, self._earlier = campaign, build_strategy, earlier
        self._plan, self._folder, self._shared = campaign.plan, campaign.folder, campaign.shared
        self._dialler, self._summary_builder = campaign.dialler, campaign.summary_builder
        self._unseen: dict[int, int] = {}
        """Search calls that broke a rule and were not yet looked at: by number, their place in the search."""
        self._tasks = asyncio.TaskGroup()
        self._triage = TriageQueue(campaign, self._tasks.create_task)
        self._clean_cases = deque(Case.clean(scenario) for scenario in self._plan.scenarios)
        self._cleaned_again: set[str] = set()
        self._dialled_before: set[str] = set()
        self._has_dialled_clean = False
        self._clean_call_seen = asyncio.Event()
        self._calls_begun = 0
        self._calls_kept_for_a_pair = 0
        self._has_placed_a_pair = False
        self._has_room_to_search = asyncio.Event()
        """The first pair has the line to itself for as long as a third call could hide what it shows."""
        self._stopped: Stopped = "calls"
        self._strategy_lock = asyncio.Lock()

    async def run(self) -> Summary:
        """Always ends with a summary, unless the run failed before it had a single call."""
        stopped, failure = await self._campaign.until_stopped(self._search_and_triage())
        with contextlib.suppress(OSError):
            self._triage.keep_unseen(self._unseen)
        return self._summarise(stopped or self._stopped, failure)

    async def _search_and_triage(self) -> None:
        async with self._tasks:
            strategy = await self._catch_up()
            self._tasks.create_task(self._place_pairs_then_search(strategy))
            await self._has_room_to_search.wait()
            for _ in range(self._dialler.limiter.concurrency - 1):
                self._tasks.create_task(self._search(strategy))
        if await self._triage.reached_max_failures():
            self._stopped = "max_failures"
        await self._triage.update_rates()

    async def _catch_up(self) -> Strategy:
        """Build the strategy, and tell everyone about the calls that the folder already holds."""
        hits = []
        self._folder.set_damaged_calls_aside()
        self._forget_an_outage()
        for call in checked_calls(self._folder, self._plan, self._shared):
            self._summary_builder.add(call)
            self._dialler.remember(call)
            self._has_placed_a_pair |= bool(call.take.transcript.overlap and call.take.transcript.overlap.partner)
            if call.verdict.hits:
                hits.append((call.number, call.purpose, self._summary_builder.search_calls))
        self._calls_begun = self._summary_builder.search_calls
        options, settings = self._plan.options, self._shared.settings
        context = SearchContext(
            [(scenario, self._plan.policies[scenario.policy]) for scenario in self._plan.scenarios],
            derive_seed(options.seed, self._calls_begun) if self._calls_begun else options.seed,
            options.regime,
            settings,
            not is_text_protocol(settings.protocol),
            self._earlier,
            lambda: self._triage.solved,
            self._shared.meter,
        )
        strategy = await run_in_thread(self._build_strategy, context)
        for call in checked_calls(self._folder, self._plan, self._shared):
            if call.purpose == "search":
                if call.judged and call.case in self._clean_cases:
                    self._clean_cases.remove(call.case)
                self._dialled_before.add(call.case.digest())
                await run_in_thread(strategy.observe, Observation(call))
        await self._triage.take_up_unfinished()
        latest_known = max((finding.hit_call for finding in self._triage.findings.values()), default=0)
        for number, purpose, search_call in hits:
            # The run may have stopped between storing a hit and looking at it.
            is_recent = purpose == "search" and number > latest_known - settings.limits.concurrency
            placed = await run_in_thread(self._folder.read_result, number)
            await self._triage.consider(placed, search_call, only_new=not is_recent)
        return strategy

    def _forget_an_outage(self) -> None:
        """Calls that a lost agent, a spending cap or a stop left unjudged must not use up the resumed run's budget."""
        is_outage = True
        for number in reversed(self._folder.call_numbers()[1:]):
            call = self._folder.read_call(number)
            is_outage &= not reached_agent(call)
            if is_outage or was_cut_off(call):
                self._folder.remove_call(number)

    @property
    def _calls_left(self) -> int:
        return self._plan.options.calls - self._calls_begun - self._calls_kept_for_a_pair

    async def _place_pairs_then_search(self, strategy: Strategy) -> None:
        """Two calls go side by side. Then a second joins a first so late that the first ends in the middle of it."""
        limiter, timing, placed = self._dialler.limiter, None, []
        if self._dialler.watches_overlaps and not self._has_placed_a_pair and self._has_room_for_a_pair():
            placed = await self._place_pair(strategy, PairTiming(), before=[])
            timing = late_timing(placed[0].call) if placed else None
            if limiter.one_at_a_time:
                await self._triage.none_open.wait()
        self._has_room_to_search.set()
        is_wanted = timing is not None and not await self._triage.reached_max_failures()
        self._calls_kept_for_a_pair = 0
        if timing and is_wanted and self._has_room_for_a_pair():
            self._calls_kept_for_a_pair = 2
            await self._place_pair(strategy, timing, before=placed)
        await self._search(strategy)

    def _has_room_for_a_pair(self) -> bool:
        limiter = self._dialler.limiter
        return limiter.concurrency > 1 and not limiter.one_at_a_time and self._calls_left > 1

    async def _place_pair(self, strategy: Strategy, timing: PairTiming, before: list[CallResult]) -> list[CallResult]:
        is_first = not before
        async with self._dialler.limiter.slot(urgent=True, calls=2):
            self._calls_kept_for_a_pair = 0
            requests = self._with_distinct_details() if is_first else []
            while len(requests) < 2 and (request := await self._next_request(strategy)):
                requests.append(request)
            if self._stopped == "exhausted" and before:  # The first pair's cases will do again.
                cases = [one.call.case for one in before if one.call.purpose == "search"] * 2
                spare = cases[: min(2 - len(requests), self._calls_left)]
                self._calls_begun += len(spare)
                requests += map(self._request, spare)
            self._calls_kept_for_a_pair = 2 if is_first and self._calls_left > 1 else 0
            if len(requests) == 2:
                first, second = requests
                placed = await self._dialler.place_pair(first, second, timing, on_steady=self._has_room_to_search.set)
            else:
                placed = [await self._dialler.place(request) for request in requests]
        if not any(was_ended_by_another(one.call) for one in placed):
            self._has_room_to_search.set()
        for one in placed:
            await self._take_in(one, strategy)
        return placed

    def _with_distinct_details(self) -> list[CallRequest]:
        plan, is_on = self._plan, LEAKS_OTHER_CALL in self._plan.health
        if not is_on or (pair := first_pair(plan.scenarios, self._shared.settings, plan.options)) is None:
            return []
        cases = [Case.clean(plan.scenario(name)) for name in (pair.first, pair.second) if name]
        self._clean_cases = deque(case for case in self._clean_cases if case not in cases)
        self._calls_begun += len(cases)
        requests = [self._request(case) for case in cases]
        if pair.second is None and self._dialler.has_room_for(1, 0):
            self._dialler.spend(1)
            requests.append(self._dialler.request_for(partner_from(plan, pair.first, made_up=True)))
        return requests

    async def _search(self, strategy: Strategy) -> None:
        while self._calls_left > 0:
            if self._triage.is_serial and not (self._clean_cases and math.isfinite(self._campaign.deadline_s)):
                await self._triage.none_open.wait()
            elif (
                self._dialler.in_lockstep and not self._clean_cases and not self._dialler.has_time_for(_CALLS_TO_SHRINK)
            ):
                await self._triage.none_open.wait()  # Such calls slow each other, and the hits in hand come first.
            if await self._triage.reached_max_failures():
                return
            if self._must_await_a_clean_call():
                await self._clean_call_seen.wait()
            # The case is chosen once a slot is free, so that it reflects every call that ended meanwhile.
            async with self._dialler.limiter.slot(urgent=False):
                if (request := await self._next_request(strategy)) is None:
                    return
                placed = await self._dialler.place(request)
            await self._take_in(placed, strategy)

    async def _next_request(self, strategy: Strategy) -> CallRequest | None:
        if self._calls_left <= 0:
            return None
        # A hit found any later could not be confirmed.
        call_lengths = 1.5 + math.ceil(_CALLS_TO_CONFIRM / self._dialler.limiter.concurrency)
        if not self._clean_cases and not self._dialler.has_time_for(call_lengths):
            self._stopped = "time"
            return None
        if not self._clean_cases and self._dialler.is_near_a_cap(2 * _CALLS_TO_CONFIRM):
            self._summary_builder.warn("The search ended early, at limits.max_calls or limits.max_minutes.")
            return None
        self._calls_begun += 1
        case = self._clean_cases.popleft() if self._clean_cases else await self._propose(strategy)
        if case is None:
            self._calls_begun -= 1
            self._stopped = "exhausted"
            return None
        return self._request(case)

    def _request(self, case: Case) -> CallRequest:
        self._has_dialled_clean |= case == Case.clean(self._plan.scenario(case.scenario))
        return CallRequest(self._plan.scenario(case.scenario), self._plan.policy_of(case.scenario), case)

    async def _take_in(self, placed: CallResult, strategy: Strategy) -> None:
        call, name = placed.call, placed.call.case.scenario
        is_wanted_again = not call.judged or wants_second_clean_call(call)
        is_clean = call.purpose == "search" and call.case == Case.clean(self._plan.scenario(name))
        if is_clean and is_wanted_again and name not in self._cleaned_again:
            # Strategies measure every other call against the clean one.
            self._cleaned_again.add(name)
            self._clean_cases.append(call.case)
        unfair_rules = await self._triage.consider(placed, self._summary_builder.search_calls)
        self._unseen.pop(call.number, None)
        if call.purpose == "search":
            async with self._strategy_lock:
                await run_in_thread(strategy.observe, Observation(call, unfair_rules))
        if is_clean:
            self._clean_call_seen.set()

    def _must_await_a_clean_call(self) -> bool:
        """The guided search plans its timing stimuli from one, so a short run must not be spent before that ends."""
        options, settings = self._plan.options, self._shared.settings
        has_opening = options.strategy == "guided" and self._plan.health and not is_text_protocol(settings.protocol)
        are_kept = options.calls - self._calls_begun <= _CALLS_KEPT_FOR_THE_OPENING <= self._calls_begun
        return bool(has_opening and are_kept and self._has_dialled_clean and not self._clean_cases)

    async def _propose(self, strategy: Strategy) -> Case | None:
        async with self._strategy_lock:
            for _ in range(_MOST_REPEATED_PROPOSALS):
                case = await run_in_thread(strategy.propose)
                if case is None or case.digest() not in self._dialled_before:
                    return case
        return None

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CallFinished) and event.call.purpose == "search" and event.call.verdict.hits:
            self._unseen[event.call.number] = self._summary_builder.search_calls
        if isinstance(event, FindingChanged) or self._campaign.is_summary_due:
            self._summarise("unfinished")

    def _summarise(self, stopped: Stopped, failure: str | None = None) -> Summary:
        summary = self._campaign.summary(self._triage.findings.values(), stopped, failure)
        # On a full disk the summary still reaches the terminal, and `report` rebuilds it from the calls.
        with contextlib.suppress(OSError):
            self._folder.write_summary(summary)
        return summary
