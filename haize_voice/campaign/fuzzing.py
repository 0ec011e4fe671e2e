"""The fuzzing loop: propose, dial, triage, observe, until a budget is spent."""

import asyncio
import contextlib
import math
from collections import deque
from collections.abc import Callable, Sequence

from haize_voice.campaign.dialler import reached_agent, was_cut_off
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.start import Campaign, open_campaign
from haize_voice.campaign.stored_calls import checked_calls, promising_cases
from haize_voice.campaign.suite import Suite
from haize_voice.campaign.triage_queue import TriageQueue
from haize_voice.judges.outcomes.reference import wants_second_clean_call
from haize_voice.model.base import derive_seed
from haize_voice.model.case import Case
from haize_voice.model.events import CallFinished, Emit, Event, FindingChanged
from haize_voice.model.summary import Stopped, Summary
from haize_voice.runtime.threads import run_in_thread
from haize_voice.search.registry import find_strategy
from haize_voice.search.strategy import Observation, SearchContext, Strategy
from haize_voice.session.call_request import CallRequest
from haize_voice.transports.registry import is_text_protocol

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
            for _ in range(self._dialler.limiter.concurrency):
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

    async def _search(self, strategy: Strategy) -> None:
        while self._calls_begun < self._plan.options.calls:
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
                if self._calls_begun >= self._plan.options.calls:
                    return
                # A hit found any later could not be confirmed.
                call_lengths = 1.5 + math.ceil(_CALLS_TO_CONFIRM / self._dialler.limiter.concurrency)
                if not self._clean_cases and not self._dialler.has_time_for(call_lengths):
                    self._stopped = "time"
                    return
                self._calls_begun += 1
                is_clean = bool(self._clean_cases)
                self._has_dialled_clean |= is_clean
                case = self._clean_cases.popleft() if self._clean_cases else await self._propose(strategy)
                if case is None:
                    self._calls_begun -= 1
                    self._stopped = "exhausted"
                    return
                scenario = self._plan.scenario(case.scenario)
                placed = await self._dialler.place(CallRequest(scenario, self._plan.policies[scenario.policy], case))
            is_wanted_again = not placed.call.judged or wants_second_clean_call(placed.call)
            if case == Case.clean(scenario) and is_wanted_again and scenario.name not in self._cleaned_again:
                # Strategies measure every other call against the clean one.
                self._cleaned_again.add(scenario.name)
                self._clean_cases.append(case)
            unfair_rules = await self._triage.consider(placed, self._summary_builder.search_calls)
            self._unseen.pop(placed.call.number, None)
            async with self._strategy_lock:
                await run_in_thread(strategy.observe, Observation(placed.call, unfair_rules))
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
