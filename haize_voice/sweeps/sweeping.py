"""The sweep's loop: the clean calls, then every other point, then a listen for where speech gives out."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from haize_voice.campaign.answered_runs import follow_answers
from haize_voice.campaign.start import Campaign
from haize_voice.files.stored import write_json
from haize_voice.model.events import CallFinished, Event, Stage
from haize_voice.model.scenario import Scenario
from haize_voice.model.summary import Stopped, Summary
from haize_voice.model.sweep import SWEEP_FILE, Point, Sweep, SweepCondition
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.verdicts import with_passes_checked
from haize_voice.sweeps.curves import by_direction, is_intelligible, listening_sample
from haize_voice.sweeps.grading import Grader, standard_of
from haize_voice.sweeps.grid import CLEAN, case_for
from haize_voice.sweeps.outcome import sweep_outcome
from haize_voice.sweeps.results import SweepResults

CLEAN_ATTEMPTS = 3


class SweepLoop:
    def __init__(self, campaign: Campaign, results: SweepResults, grader: Grader) -> None:
        campaign.on_event = self._on_event
        self._campaign, self._results, self._grader = campaign, results, grader
        self._plan, self._folder, self._dialler = campaign.plan, campaign.folder, campaign.dialler

    async def run(self) -> tuple[Sweep, Summary]:
        """Always ends with both, unless it failed before it had a single call."""
        stopped, failure = await self._campaign.until_stopped(self._sweep())
        with contextlib.suppress(OSError):
            for found in self._results.mildest_findings(self._plan):
                self._campaign.write_finding(found)
            follow_answers(self._folder, self._campaign.shared)
        return self._save(stopped or "calls", failure)

    async def _sweep(self) -> None:
        self._folder.set_damaged_calls_aside()
        for call in self._folder.calls():
            self._campaign.summary_builder.add(call)
            self._dialler.remember(call)
        results, scenarios = self._results, self._plan.scenarios
        await self._each(partial(self._dial_clean, scenario) for scenario in scenarios)
        # A sweep that is cut short has then tried everything once before it tried anything twice.
        await self._each(
            partial(self._try, scenario, condition, repeat)
            for repeat in range(results.repeats)
            for condition in results.conditions
            for scenario in scenarios
            if condition != CLEAN and results.scenarios[scenario.name].rules
        )
        self._campaign.emit(Stage("Listening for where speech stops being intelligible"))
        directions = by_direction([results.point(condition) for condition in results.conditions])
        await self._each(partial(self._listen_from_the_harshest, points) for points in directions)

    async def _each(self, tasks: Iterable[Callable[[], Awaitable[None]]]) -> None:
        """A few at a time, so that recordings do not pile up waiting for the reference listener."""
        waiting = iter(tasks)

        async def work() -> None:
            for task in waiting:
                await task()

        async with asyncio.TaskGroup() as group:
            for _ in range(self._dialler.limiter.concurrency):
                group.create_task(work())

    async def _dial_clean(self, scenario: Scenario) -> None:
        calls = [await self._dial(scenario, CLEAN, repeat) for repeat in range(self._results.repeats)]
        for attempt in range(1, CLEAN_ATTEMPTS):  # One bad connection must not cost the whole scenario.
            if not any(placed.call.judged for placed in calls):
                calls[0] = await self._dial(scenario, CLEAN, 0, attempt)
        policy, scenarios = self._plan.policies[scenario.policy], self._results.scenarios
        scenarios[scenario.name] = standard_of(scenarios[scenario.name], [placed.call for placed in calls], policy)
        for repeat, placed in enumerate(calls):
            await self._grade(scenario, CLEAN, repeat, placed)

    async def _try(self, scenario: Scenario, condition: SweepCondition, repeat: int) -> None:
        await self._grade(scenario, condition, repeat, await self._dial(scenario, condition, repeat))

    async def _dial(self, scenario: Scenario, condition: SweepCondition, repeat: int, attempt: int = 0) -> CallResult:
        case = case_for(scenario, condition, self._results.seed, repeat)
        key = f"{case.digest()}-{attempt}"
        policy = self._plan.policies[scenario.policy]
        call, recording = await self._dialler.dial(CallRequest(scenario, policy, case, "sweep", key))
        return CallResult(await run_in_thread(with_passes_checked, call, policy, self._campaign.shared), recording)

    async def _grade(self, scenario: Scenario, condition: SweepCondition, repeat: int, placed: CallResult) -> None:
        policy, standard = self._plan.policies[scenario.policy], self._results.scenarios[scenario.name]
        self._results.add(condition, *await run_in_thread(self._grader.grade, placed, policy, standard, repeat))

    async def _listen_from_the_harshest(self, points: list[Point]) -> None:
        """Go down a curve until speech is intelligible, hearing no more of each point than it takes to know."""
        for point in reversed(points):
            for trial in listening_sample(point):
                if trial.intelligible is None and is_intelligible(self._results.point(point.condition)) is None:
                    placed = await run_in_thread(self._folder.read_result, trial.call)
                    understood = await run_in_thread(self._grader.is_intelligible, placed)
                    self._results.add(point.condition, trial.model_copy(update={"intelligible": understood}))
            if is_intelligible(self._results.point(point.condition)) is not False:
                return

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CallFinished) and self._campaign.is_summary_due:
            self._save("unfinished")

    def _save(self, stopped: Stopped, failure: str | None = None) -> tuple[Sweep, Summary]:
        sweep = self._results.sweep(self._plan, self._campaign.shared.answers)
        outcome = sweep_outcome(sweep, self._folder, self._plan)
        summary = self._campaign.summary(self._folder.findings(), stopped, failure, outcome)
        if self._folder.call_numbers():
            write_json(self._folder.path / SWEEP_FILE, sweep)
            self._folder.write_summary(summary)
        return sweep, summary
