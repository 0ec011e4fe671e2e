"""Starts or resumes a fuzzing run."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from haize_voice.campaign.budget import calls_notice
from haize_voice.campaign.executors import open_executor
from haize_voice.campaign.fuzzing import FuzzLoop
from haize_voice.campaign.planning import check_resumable, plan_run
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import before_deadline, deadline_for
from haize_voice.campaign.suite import Suite, warm_up
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.events import CallsPlanned, Emit, WarningRelay
from haize_voice.model.run import RunOptions
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.search.registry import find_strategy
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.registry import check_target
from haize_voice.triage.finding_folder import finding_folders, read_finding


async def fuzz(
    suite: Suite,
    settings: Settings,
    options: RunOptions,
    folder: RunFolder,
    emit: Emit,
    *,
    resume: bool = False,
    executor: str = "local",
    start_from: Sequence[Path] = (),
    started_s: float | None = None,
    replay_url: str | None = None,
    config: Path | None = None,
) -> Summary:
    """`started_s`, on the monotonic clock, is when the time limit began to count.

    `replay_url` is stored for replay commands, where the one being dialled will be gone by then.
    """
    started_s = time.monotonic() if started_s is None else started_s
    check_target(settings)
    earlier = [case for path in start_from for case in _promising_cases(path)]
    shared = SharedModels(settings)
    watch = WarningRelay(emit)
    with folder.claimed(resume):
        plan = plan_run(suite, settings, options, config)
        if replay_url:
            plan = plan.model_copy(update={"agent": replay_url})
        if folder.has_plan:
            stored = folder.read_plan()
            check_resumable(stored, plan, folder.path)
            # What was not asked for anew stays as the run had it.
            options = stored.options.model_copy(update=options.model_dump(exclude_unset=True, exclude={"seed"}))
            suite = replace(suite, scenarios=stored.scenarios)
        build_strategy = find_strategy(options.strategy)
        scenarios = (
            await before_deadline(warm_up(suite, shared, watch), deadline_for(started_s, options.max_time_s))
        ).scenarios
        plan = plan.model_copy(update={"scenarios": scenarios, "options": options})
        folder.write_plan(plan)
        async with open_executor(executor, shared, watch) as place:
            most_calls = options.calls + options.triage_calls
            emit(
                CallsPlanned(
                    calls_notice(settings, plan.policies.values(), most_calls, options.strategy), options.calls
                )
            )
            fuzzing = FuzzLoop(plan, folder, shared, place, build_strategy, emit, started_s, earlier)
            watch.deliver_to(fuzzing.summary_builder.warn)
            return await fuzzing.run()


def _promising_cases(path: Path) -> list[Case]:
    """An earlier run's findings, then each of its calls that went a new way; or a folder of findings."""
    cases = [read_finding(folder).call.case for folder in finding_folders(path)]
    earlier, seen = RunFolder(path), set()
    for call in earlier.calls():
        conversation = call.case.scenario, call.verdict.labels
        if call.purpose == "search" and conversation not in seen:
            seen.add(conversation)
            cases.append(call.case)
    if not cases:
        raise InputError("holds no findings or calls to start from", path)
    return cases
