"""The sweep's loop: the clean calls, then every other point, then a listen for where speech gives out."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.planning import has_hooks
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import deadline_for, until_stopped
from haize_voice.campaign.summary_builder import SummaryBuilder
from haize_voice.files.stored import write_json
from haize_voice.model.events import CallFinished, Emit, Event, Stage, Warned
from haize_voice.model.run import RunPlan
from haize_voice.model.scenario import Scenario
from haize_voice.model.summary import Stopped, Summary
from haize_voice.model.sweep import SWEEP_FILE, Point, Sweep, SweepCondition
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest, CallResult, Executor
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import with_course_checked
from haize_voice.sweeps.curves import by_direction, is_intelligible, listening_sample
from haize_voice.sweeps.grading import Grader, standard_of
from haize_voice.sweeps.grid import CLEAN, case_for
from haize_voice.sweeps.outcome import sweep_summary
from haize_voice.sweeps.results import SweepResults
from haize_voice.triage.finding_folder import write_finding

_SAVE_EVERY_S = 10
CLEAN_ATTEMPTS = 3


class SweepLoop:
    def __init__(
        self,
        plan: RunPlan,
        results: SweepResults,
        folder: RunFolder,
        shared: SharedModels,
        executor: Executor,
        grader: Grader,
        emit: Emit,
        started_s: float,
    ) -> None:
        self.summary_builder = SummaryBuilder(plan)
        self._plan, self._results, self._folder, self._grader, self._watcher = plan, results, folder, grader, emit
        self._deadline_s = deadline_for(started_s, plan.options.max_time_s)
        previous = folder.read_summary()
        self._started_s = started_s - (previous.seconds if previous else 0)
        if previous:
            shared.meter.resume(previous.usage)
        self._saved_s = 0.0
        self._shared, self._keeps_all_facts = shared, has_hooks(shared.settings)
        self._dialler = Dialler(executor, shared.settings, self._emit, folder)

    async def run(self) -> tuple[Sweep, Summary]:
        """Always ends with both, unless it failed before it had a single call."""
        stopped, failure = await until_stopped(self._sweep(), self._deadline_s, self._folder, self._shared.meter)
        self._save_findings()
        return self._save(stopped or "calls", failure)

    async def _sweep(self) -> None:
        self._folder.set_damaged_calls_aside()
        for call in self._folder.calls():
            self.summary_builder.add(call)
            self._dialler.remember(call)
        results, scenarios = self._results, self._plan.scenarios
        await self._each(partial(self._set_the_standard, scenario) for scenario in scenarios)
        # A sweep that is cut short has then tried everything once before it tried anything twice.
        await self._each(
            partial(self._try, scenario, condition, repeat)
            for repeat in range(results.repeats)
            for condition in results.conditions
            for scenario in scenarios
            if condition != CLEAN and results.scenarios[scenario.name].rules
        )
        self._watcher(Stage("Listening for where speech stops being intelligible"))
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

    async def _set_the_standard(self, scenario: Scenario) -> None:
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
        return CallResult(await run_in_thread(with_course_checked, call, policy, self._shared), recording)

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

    def _emit(self, event: Event) -> None:
        if isinstance(event, CallFinished):
            self.summary_builder.add(event.call)
            if time.monotonic() - self._saved_s > _SAVE_EVERY_S:
                self._save("unfinished")
        elif isinstance(event, Warned):
            self.summary_builder.warn(event.text)
        self._watcher(event)

    def _save_findings(self) -> None:
        with contextlib.suppress(OSError):
            for scenario in self._plan.scenarios:
                for found in self._results.mildest_findings(scenario, self._plan):
                    write_finding(self._folder.finding_folder(found.finding.id), found, self._keeps_all_facts)

    def _save(self, stopped: Stopped, failure: str | None = None) -> tuple[Sweep, Summary]:
        self._saved_s = time.monotonic()
        sweep = self._results.sweep(self._plan.accepted)
        self.summary_builder.metered = self._shared.meter.usage
        counts = self.summary_builder.counts(self._folder.findings(), self._saved_s - self._started_s, stopped, failure)
        summary = sweep_summary(counts, sweep, self._folder, self._plan)
        if self._folder.call_numbers():
            write_json(self._folder.path / SWEEP_FILE, sweep)
            self._folder.write_summary(summary)
        return sweep, summary
