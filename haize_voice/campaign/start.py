"""Starts or resumes a fuzzing run."""

import time
from collections.abc import Sequence
from pathlib import Path

from haize_voice.campaign.events import Emit, Stage, WarningRelay
from haize_voice.campaign.executors import open_executor
from haize_voice.campaign.fuzzing import Fuzzing
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.suite import Suite, warm_up
from haize_voice.model.case import Case
from haize_voice.model.errors import InputError
from haize_voice.model.run import RunOptions, RunPlan
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.search.registry import find_strategy
from haize_voice.session.workbench import Workbench
from haize_voice.transports.registry import check_target
from haize_voice.transports.target import public_url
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
    lasting_address: str | None = None,
) -> Summary:
    """`started_s`, on the monotonic clock, is when the time limit began to count.

    `lasting_address` is stored for replay commands, where the one being dialled will be gone by then.
    """
    started_s = time.monotonic() if started_s is None else started_s
    check_target(settings)
    build_strategy = find_strategy(options.strategy)
    earlier = [case for path in start_from for case in _promising_cases(path)]
    bench = Workbench(settings)
    watch = WarningRelay(emit)
    with folder.claimed(resume):
        digest = suite.digest()
        if folder.has_plan:
            stored = folder.read_plan()
            if stored.suite_digest != digest:
                raise InputError("its scenarios or policies differ from these, so it cannot be resumed", folder.path)
            options = options.model_copy(update={"seed": stored.options.seed})
        plan = plan_run(await warm_up(suite, bench, watch), digest, settings, options)
        if lasting_address:
            plan = plan.model_copy(update={"agent": lasting_address})
        folder.write_plan(plan)
        async with open_executor(executor, bench, watch) as place:
            emit(Stage("Calling"))
            fuzzing = Fuzzing(plan, folder, bench, place, build_strategy, emit, started_s, earlier)
            watch.deliver_to(fuzzing.tally.warn)
            return await fuzzing.run()


def plan_run(suite: Suite, suite_digest: str, settings: Settings, options: RunOptions) -> RunPlan:
    return RunPlan(
        suite_digest=suite_digest,
        scenarios=suite.scenarios,
        policies=suite.policies,
        options=options,
        agent=public_url(settings.agent or ""),
        protocol=settings.protocol,
        judge=settings.judge,
        unjudged_share=settings.limits.unjudged_share,
        accepted=settings.accepted,
    )


def _promising_cases(path: Path) -> list[Case]:
    """An earlier run's findings, then each of its calls that went a new way; or a folder of findings."""
    cases = [read_finding(folder).call.case for folder in finding_folders(path)]
    earlier, seen = RunFolder(path), set()
    for call in earlier.calls():
        course = call.case.scenario, call.verdict.labels
        if call.purpose == "search" and course not in seen:
            seen.add(course)
            cases.append(call.case)
    if not cases:
        raise InputError("holds no findings or calls to start from", path)
    return cases
