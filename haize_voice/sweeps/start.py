"""Plans a sweep, refusing what it can before the first call, and starts or resumes it."""

import random
from dataclasses import replace
from pathlib import Path

from haize_voice.campaign.budget import calls_notice
from haize_voice.campaign.executors import open_executor
from haize_voice.campaign.planning import check_resumable, plan_run
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.stopping import before_deadline, deadline_for
from haize_voice.campaign.suite import Suite, warm_up
from haize_voice.model.errors import InputError
from haize_voice.model.events import CallsPlanned, Emit, WarningRelay
from haize_voice.model.run import RunOptions
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Sweep, SweptScenario
from haize_voice.session.shared_models import SharedModels
from haize_voice.sweeps.baseline import read_sweep, scenario_digest, shared_scenarios
from haize_voice.sweeps.grading import Grader
from haize_voice.sweeps.grid import SweepOptions, check_conditions, choose_conditions
from haize_voice.sweeps.results import SweepResults
from haize_voice.sweeps.sweeping import CLEAN_ATTEMPTS, SweepLoop
from haize_voice.transports.registry import check_target, is_text_protocol
from haize_voice.triage.reference import ReferenceListener


def plan_sweep(
    suite: Suite, options: SweepOptions, baseline_path: Path | None, resumed: RunFolder | None
) -> SweepResults:
    baseline = read_sweep(baseline_path) if baseline_path else None
    stored = _read_resumed(resumed, baseline) if resumed and resumed.has_plan else None
    earlier = stored or baseline
    conditions = choose_conditions(options, earlier)
    check_conditions(conditions, suite.scenarios)
    scenarios = [SweptScenario(name=one.name, digest=scenario_digest(one, policy)) for one, policy in suite.pairs()]
    if baseline:
        shared = shared_scenarios(scenarios, baseline)
        if not shared:
            problem = "shares no scenario with this suite: their names, words, facts or rules differ. Take a new one"
            raise InputError(f"the baseline {problem}", baseline_path)
        if len(conditions) > 1 and not {c.label for c in conditions[1:]} & {p.condition.label for p in baseline.points}:
            raise InputError("the baseline has none of these profiles, voices or strengths", baseline_path)
        scenarios = [shared.get(scenario.name, scenario) for scenario in scenarios]
    seeds = (stored.seed if stored else options.seed, baseline.seed if baseline else random.randrange(1_000_000))
    seed = next(seed for seed in seeds if seed is not None)
    results = SweepResults(scenarios, conditions, seed, options.trials or (earlier.repeats if earlier else 1), baseline)
    if stored:
        results.restore(stored)
    return results


def _read_resumed(folder: RunFolder, baseline: Sweep | None) -> Sweep | None:
    if folder.read_plan().options.strategy != "sweep":
        raise InputError("holds a run, not a sweep; go on with `haize-voice run --resume`", folder.path)
    stored = read_sweep(folder.path) if folder.call_numbers() else None
    if stored and stored.comparison and baseline is None:
        raise InputError("this sweep had a baseline; give --baseline again", folder.path)
    return stored


async def run_sweep(
    suite: Suite,
    settings: Settings,
    results: SweepResults,
    folder: RunFolder,
    emit: Emit,
    *,
    resume: bool,
    max_time_s: float | None,
    started_s: float,
    config: Path | None = None,
) -> tuple[Sweep, Summary]:
    """`started_s`, on the monotonic clock, is when the time limit began to count."""
    if is_text_protocol(settings.protocol):
        raise InputError(f"a sweep varies the sound of a call, and {settings.protocol} carries only text; use `run`")
    check_target(settings)
    shared = SharedModels(settings)
    watch = WarningRelay(emit)
    options = RunOptions(
        strategy="sweep",
        calls=results.planned_calls,
        triage_calls=0,
        max_time_s=max_time_s,
        seed=results.seed,
        shrink=False,
    )
    with folder.claimed(resume):
        plan = plan_run(suite, settings, options, config)
        if folder.has_plan:
            check_resumable(stored := folder.read_plan(), plan, folder.path)
            suite = replace(suite, scenarios=stored.scenarios)
        suite = await before_deadline(warm_up(suite, shared, watch), deadline_for(started_s, max_time_s))
        plan = plan.model_copy(update={"scenarios": suite.scenarios})
        folder.write_plan(plan)
        async with open_executor("local", shared, emit) as executor:
            most_calls = results.planned_calls + (CLEAN_ATTEMPTS - 1) * len(plan.scenarios)
            emit(CallsPlanned(calls_notice(settings, plan.policies.values(), most_calls), options.calls))
            grader = Grader(ReferenceListener(shared), settings.models.surrogate, plan.accepted)
            sweeping = SweepLoop(plan, results, folder, shared, executor, grader, emit, started_s)
            watch.deliver_to(sweeping.summary_builder.warn)
            return await sweeping.run()
