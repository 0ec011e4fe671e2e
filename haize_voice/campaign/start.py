"""What a run and a sweep both do: claim a folder, plan or resume, load the models, then count and sum up calls."""

import contextlib
import math
import os
import time
from collections.abc import AsyncIterator, Awaitable, Iterable
from dataclasses import replace
from pathlib import Path

from haize_voice.campaign.answered_runs import follow_answers, rules_of, with_acceptances
from haize_voice.campaign.budget import calls_notice
from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.executors import RunExecutor, open_executor
from haize_voice.campaign.planning import check_resumable, plan_run
from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.screener import Screener
from haize_voice.campaign.stopping import before_deadline, deadline_for, until_stopped
from haize_voice.campaign.suite import Suite, warm_up
from haize_voice.campaign.summary_builder import SummaryBuilder, SweepOutcome
from haize_voice.campaign.voice_choice import check_chosen_voices
from haize_voice.judges.reviewed.judge import unused_answers
from haize_voice.model.events import CallFinished, CallsPlanned, Emit, Event, Warned, ignore
from haize_voice.model.finding import Finding
from haize_voice.model.health import BETWEEN_CALLS
from haize_voice.model.run import RunOptions
from haize_voice.model.summary import Stopped, Summary
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.registry import check_target
from haize_voice.triage.finding_folder import write_finding
from haize_voice.triage.hit_triage import FindingWithAudio
from haize_voice.triage.reference import ReferenceListener

_SUMMARY_EVERY_S = 10


class Campaign:
    """A run or a sweep that is ready to dial. Its loop chooses the calls."""

    def __init__(
        self,
        builder: SummaryBuilder,
        folder: RunFolder,
        shared: SharedModels,
        executor: RunExecutor,
        show: Emit,
        started_s: float,
    ) -> None:
        self.summary_builder, self.plan, self.folder, self.shared = builder, builder.plan, folder, shared
        options = self.plan.options
        self.deadline_s = deadline_for(started_s, options.max_time_s)
        call_budget = math.inf if options.is_sweep else options.triage_calls
        watches = isinstance(executor, LocalExecutor) and not options.is_sweep
        watches &= any(rule in self.plan.health for rule in BETWEEN_CALLS)
        self.dialler = Dialler(executor, shared.settings, self.emit, folder, call_budget, self.deadline_s, watches)
        self.screener = Screener(executor, self.dialler, shared)
        self.reference = ReferenceListener(shared, None if isinstance(executor, LocalExecutor) else executor)
        self.keeps_all_facts = bool(shared.settings.hooks.commands)
        """Hooks may read any fact, so findings must hold them all."""
        self.on_event: Emit = ignore
        """The loop's. It hears of each event before the user does."""
        previous = folder.read_summary()
        if previous:
            shared.meter.resume(previous.usage)
        self._started_s = started_s - (previous.seconds if previous else 0)
        self._show, self._summarised_s = show, 0.0

    def emit(self, event: Event) -> None:
        if isinstance(event, CallFinished):
            self.summary_builder.add(event.call)
            event = CallFinished(event.call, self.summary_builder.call_counts)
        self.on_event(event)
        self._show(event)

    async def until_stopped(self, work: Awaitable[None]) -> tuple[Stopped | None, str | None]:
        return await until_stopped(work, self.deadline_s, self.folder, self.shared.meter)

    def write_finding(self, found: FindingWithAudio) -> None:
        write_finding(self.folder.finding_folder(found.finding.id), found, self.keeps_all_facts)

    @property
    def is_summary_due(self) -> bool:
        return time.monotonic() - self._summarised_s > _SUMMARY_EVERY_S

    def summary(
        self, findings: Iterable[Finding], stopped: Stopped, failure: str | None, sweep: SweepOutcome | None = None
    ) -> Summary:
        self._summarised_s = time.monotonic()
        self.summary_builder.metered = self.shared.meter.usage
        return self.summary_builder.summary(findings, self._summarised_s - self._started_s, stopped, failure, sweep)


@contextlib.asynccontextmanager
async def open_campaign(
    request: RunRequest, suite: Suite, options: RunOptions, folder: RunFolder, show: Emit, extra_calls: int
) -> AsyncIterator[Campaign]:
    """`extra_calls` is the most that it may place beyond `options.calls`."""
    check_target(request.settings)
    if options.voices is None and not options.is_sweep:
        options = options.model_copy(update={"voices": request.settings.voices})
    check_chosen_voices(options.voices or (), suite.scenarios)
    shared = SharedModels(request.settings.model_copy(update={"voices": options.voices}))
    with folder.claimed(request.resume):
        plan = plan_run(request, suite, options)
        if folder.has_plan:
            check_resumable(stored := folder.read_plan(), plan, folder.path)
            suite = replace(suite, scenarios=stored.scenarios)
        unused = unused_answers(shared.answers, rules_of(suite.policies.values()), request.settings.answers)
        suite = replace(suite, warnings=(*suite.warnings, *unused))
        suite = await before_deadline(warm_up(suite, shared, show), deadline_for(request.started_s, options.max_time_s))
        answers_file = os.path.relpath(Path(request.settings.answers).resolve(), folder.path.resolve())
        plan = plan.model_copy(update={"scenarios": suite.scenarios, "answers_file": answers_file})
        folder.write_plan(plan := with_acceptances(plan, shared.answers))
        await run_in_thread(follow_answers, folder, shared)
        builder = SummaryBuilder(plan, suite.warnings)

        def emit(event: Event) -> None:
            if isinstance(event, Warned):
                builder.warn(event.text)
            show(event)

        if request.executor == "ray" and (left_out := plan.health_not_covered):
            show(Warned(f"{' and '.join(left_out)} will not be checked. {next(iter(left_out.values()))}"))
        async with open_executor(request.executor, shared, emit) as executor:
            notice = calls_notice(
                shared.settings, plan.policies.values(), options.calls + extra_calls, options.strategy
            )
            show(CallsPlanned(notice, options.calls))
            campaign = Campaign(builder, folder, shared, executor, emit, request.started_s)
            with contextlib.closing(campaign.screener):
                yield campaign
