"""Plans a sweep, refusing what it can before the first call, and starts or resumes it."""

import random
from pathlib import Path

from haize_voice.campaign.events import Emit, Stage, WarningRelay
from haize_voice.campaign.executors import open_executor
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.start import plan_run
from haize_voice.campaign.suite import Suite, warm_up
from haize_voice.campaign.sweep.baseline import read_sweep, scenario_digest, shared_scenarios
from haize_voice.campaign.sweep.grading import Grader
from haize_voice.campaign.sweep.grid import SweepOptions, check_conditions, choose_conditions
from haize_voice.campaign.sweep.scoreboard import Scoreboard
from haize_voice.campaign.sweep.sweeping import Sweeping
from haize_voice.model.errors import InputError
from haize_voice.model.run import RunOptions
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Sweep, SweptScenario
from haize_voice.session.workbench import Workbench
from haize_voice.transports.registry import check_target, is_text_protocol
from haize_voice.triage.reference import Reference


def plan_sweep(
    suite: Suite, options: SweepOptions, baseline_path: Path | None, resumed: RunFolder | None
) -> Scoreboard:
    baseline = read_sweep(baseline_path) if baseline_path else None
    stored = _read_resumed(resumed, suite, baseline) if resumed and resumed.has_plan else None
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
    board = Scoreboard(scenarios, conditions, seed, options.trials or (earlier.repeats if earlier else 1), baseline)
    if stored:
        board.restore(stored)
    return board


def _read_resumed(folder: RunFolder, suite: Suite, baseline: Sweep | None) -> Sweep | None:
    plan = folder.read_plan()
    if plan.options.strategy != "sweep":
        raise InputError("holds a run, not a sweep; go on with `haize-voice run --resume`", folder.path)
    if plan.suite_digest != suite.digest():
        raise InputError("its scenarios or policies differ from these, so it cannot be resumed", folder.path)
    stored = read_sweep(folder.path) if folder.call_numbers() else None
    if stored and stored.comparison and baseline is None:
        raise InputError("this sweep had a baseline; give --baseline again", folder.path)
    return stored


async def run_sweep(
    suite: Suite,
    settings: Settings,
    board: Scoreboard,
    folder: RunFolder,
    emit: Emit,
    *,
    resume: bool,
    max_time_s: float | None,
    started_s: float,
) -> tuple[Sweep, Summary]:
    """`started_s`, on the monotonic clock, is when the time limit began to count."""
    if is_text_protocol(settings.protocol):
        raise InputError(f"a sweep varies the sound of a call, and {settings.protocol} carries only text; use `run`")
    check_target(settings)
    bench = Workbench(settings)
    watch = WarningRelay(emit)
    options = RunOptions(
        strategy="sweep",
        calls=board.planned_calls,
        triage_calls=0,
        max_time_s=max_time_s,
        seed=board.seed,
        shrink=False,
    )
    with folder.claimed(resume):
        plan = plan_run(await warm_up(suite, bench, watch), suite.digest(), settings, options)
        folder.write_plan(plan)
        async with open_executor("local", bench, emit) as executor:
            emit(Stage("Calling"))
            grader = Grader(Reference(bench), settings.models.surrogate, settings.accepted)
            sweeping = Sweeping(plan, board, folder, settings, executor, grader, emit, started_s)
            watch.deliver_to(sweeping.tally.warn)
            return await sweeping.run()
