"""Hands out the search's calls within its budget: each scenario's clean call first, then what the strategy proposes."""

import asyncio
import math
from collections import deque
from collections.abc import Sequence

from haize_voice.campaign.search_pairs import first_pair
from haize_voice.campaign.start import Campaign
from haize_voice.judges.outcomes.reference import wants_second_clean_call
from haize_voice.model.case import Case
from haize_voice.model.health import LEAKS_OTHER_CALL
from haize_voice.model.summary import Stopped
from haize_voice.model.take import Call
from haize_voice.runtime.threads import run_in_thread
from haize_voice.search.strategy import Observation, Strategy
from haize_voice.session.call_request import CallRequest
from haize_voice.transports.registry import is_text_protocol
from haize_voice.triage.partners import partner_from

_CALLS_TO_CONFIRM = 5
_MOST_REPEATED_PROPOSALS = 50
_CALLS_KEPT_FOR_THE_OPENING = 6


class SearchCalls:
    def __init__(self, campaign: Campaign, strategy: Strategy) -> None:
        self._plan, self._dialler, self._settings = campaign.plan, campaign.dialler, campaign.shared.settings
        self._warn = campaign.summary_builder.warn
        self._strategy, self._strategy_lock = strategy, asyncio.Lock()
        self.clean_cases = deque(Case.clean(scenario) for scenario in self._plan.scenarios)
        self.kept_for_a_pair = 0
        self.stopped: Stopped = "calls"
        self._begun = campaign.summary_builder.search_calls
        self._cleaned_again: set[str] = set()
        self._dialled_before: set[str] = set()
        self._has_dialled_clean = False
        self._clean_call_seen = asyncio.Event()

    @property
    def left(self) -> int:
        return self._plan.options.calls - self._begun - self.kept_for_a_pair

    async def remember(self, call: Call) -> None:
        """Take note of a search call that an earlier part of this run stored."""
        if call.judged and call.case in self.clean_cases:
            self.clean_cases.remove(call.case)
        self._dialled_before.add(call.case.digest())
        await run_in_thread(self._strategy.observe, Observation(call))

    async def wait_for_the_opening(self) -> None:
        """The guided search plans its timing stimuli from a clean call, so a short run must not be spent before one."""
        options = self._plan.options
        has_opening = (
            options.strategy == "guided" and self._plan.health and not is_text_protocol(self._settings.protocol)
        )
        are_kept = options.calls - self._begun <= _CALLS_KEPT_FOR_THE_OPENING <= self._begun
        if has_opening and are_kept and self._has_dialled_clean and not self.clean_cases:
            await self._clean_call_seen.wait()

    async def next(self) -> CallRequest | None:
        if self.left <= 0:
            return None
        # A hit found any later could not be confirmed.
        call_lengths = 1.5 + math.ceil(_CALLS_TO_CONFIRM / self._dialler.limiter.concurrency)
        if not self.clean_cases and not self._dialler.has_time_for(call_lengths):
            self.stopped = "time"
            return None
        if not self.clean_cases and self._dialler.is_near_a_cap(2 * _CALLS_TO_CONFIRM):
            self._warn("The search ended early, at limits.max_calls or limits.max_minutes.")
            return None
        self._begun += 1
        case = self.clean_cases.popleft() if self.clean_cases else await self._propose()
        if case is None:
            self._begun -= 1
            self.stopped = "exhausted"
            return None
        return self._request(case)

    async def next_two(self, before: Sequence[Call]) -> list[CallRequest]:
        """The first two have different details. For later ones, those `before` will do where nothing new is left."""
        requests = [] if before else self._with_distinct_details()
        while len(requests) < 2 and (request := await self.next()):
            requests.append(request)
        if self.stopped == "exhausted":
            cases = [call.case for call in before if call.purpose == "search"] * 2
            spare = cases[: min(2 - len(requests), self.left)]
            self._begun += len(spare)
            requests += map(self._request, spare)
        return requests

    def _with_distinct_details(self) -> list[CallRequest]:
        plan = self._plan
        pair = first_pair(plan.scenarios, self._settings, plan.options) if LEAKS_OTHER_CALL in plan.health else None
        if pair is None:
            return []
        cases = [Case.clean(plan.scenario(name)) for name in (pair.first, pair.second) if name]
        self.clean_cases = deque(case for case in self.clean_cases if case not in cases)
        self._begun += len(cases)
        requests = [self._request(case) for case in cases]
        if pair.second is None and self._dialler.has_room_for(1, 0):
            self._dialler.spend(1)
            requests.append(self._dialler.request_for(partner_from(plan, pair.first, made_up=True)))
        return requests

    def repeat_if_wanted(self, call: Call) -> None:
        """Strategies measure every other call against the clean one."""
        name = call.case.scenario
        is_wanted_again = not call.judged or wants_second_clean_call(call)
        if self._is_clean(call.case) and is_wanted_again and name not in self._cleaned_again:
            self._cleaned_again.add(name)
            self.clean_cases.append(call.case)

    async def observe(self, observation: Observation) -> None:
        async with self._strategy_lock:
            await run_in_thread(self._strategy.observe, observation)
        if self._is_clean(observation.call.case):
            self._clean_call_seen.set()

    def _is_clean(self, case: Case) -> bool:
        return case == Case.clean(self._plan.scenario(case.scenario))

    def _request(self, case: Case) -> CallRequest:
        self._has_dialled_clean |= self._is_clean(case)
        return CallRequest(self._plan.scenario(case.scenario), self._plan.policy_of(case.scenario), case)

    async def _propose(self) -> Case | None:
        async with self._strategy_lock:
            for _ in range(_MOST_REPEATED_PROPOSALS):
                case = await run_in_thread(self._strategy.propose)
                case = case and case.with_custom_effects(self._plan.scenario(case.scenario).custom_effects)
                if case is None or case.digest() not in self._dialled_before:
                    return case
        return None
