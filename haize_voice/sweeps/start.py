"""Plans a sweep, refusing what it can before the first call, and starts or resumes it."""

import random
from collections.abc import Sequence
from dataclasses import replace

from haize_voice.campaign.request import RunRequest
from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.start import open_campaign
from haize_voice.campaign.suite import Suite
from haize_voice.campaign.voice_choice import check_chosen_voices
from haize_voice.model.errors import InputError
from haize_voice.model.events import Emit
from haize_voice.model.health import enabled_checks
from haize_voice.model.run_defaults import SWEEP_TRIALS
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Sweep, SweptScenario
from haize_voice.speech.voices.sets import expand_voices
from haize_voice.sweeps.baseline import baseline_source, read_sweep, scenario_digest, shared_scenarios
from haize_voice.sweeps.grading import Grader
from haize_voice.sweeps.grid import SweepOptions, check_conditions, check_same_effects, choose_conditions
from haize_voice.sweeps.results import SweepResults
from haize_voice.sweeps.sweeping import CLEAN_ATTEMPTS, SweepLoop
from haize_voice.transports.registry import is_text_protocol


async def run_sweep(
    request: RunRequest, grid: SweepOptions, suite: Suite, folder: RunFolder, show: Emit
) -> tuple[Sweep, Summary]:
    request = request.model_copy(update={"strategy": "sweep", "triage_calls": 0, "shrink": False})
    options, protocol = request.options_for(folder), request.settings.protocol
    suite = suite.narrowed(options.select)
    resumed, seed = folder if request.resume else None, request.given_options.get("seed")
    results = plan_sweep(
        suite, grid, resumed, seed, tuple(enabled_checks(request.settings.health)), request.settings.voices
    )
    if is_text_protocol(protocol):
        raise InputError(f"a sweep varies the sound of a call, and {protocol} carries only text; use `run`")
    voices = tuple(condition.voice for condition in results.conditions if condition.voice)
    planned = {"voices": voices, "calls": results.planned_calls, "seed": results.seed, "max_time_s": request.max_time_s}
    options = options.model_copy(update=planned)
    retries = (CLEAN_ATTEMPTS - 1) * len(suite.scenarios)
    async with open_campaign(request, suite, options, folder, show, retries) as campaign:
        grader = Grader(campaign.reference, request.settings.models.surrogate, campaign.plan.accepted)
        return await SweepLoop(campaign, results, grader).run()


def plan_sweep(
    suite: Suite,
    options: SweepOptions,
    resumed: RunFolder | None,
    seed: int | None,
    health: tuple[str, ...] = (),
    project_voices: Sequence[str] | None = None,
) -> SweepResults:
    baseline = read_sweep(options.baseline) if options.baseline else None
    stored = read_sweep(resumed.path) if resumed and resumed.has_plan and resumed.call_numbers() else None
    if resumed and stored and stored.comparison and baseline is None:
        raise InputError("this sweep had a baseline; give --baseline again", resumed.path)
    earlier = stored or baseline
    check_chosen_voices(options.voices or project_voices or (), suite.scenarios)
    options = replace(options, voices=expand_voices(options.voices, suite.scenarios))
    voices = project_voices and expand_voices(project_voices, suite.scenarios)
    conditions = choose_conditions(options, earlier, voices, suite.custom_effects)
    check_conditions(conditions, suite.scenarios)
    scenarios = [
        SweptScenario(name=one.name, digest=scenario_digest(one, policy), has_task=one.has_task, health=health)
        for one, policy in suite.pairs()
    ]
    if baseline:
        check_same_effects(conditions, baseline, options.baseline)
        shared = shared_scenarios(scenarios, baseline)
        if not shared:
            problem = "shares no scenario with this suite: their names, words, facts or rules differ. Take a new one"
            raise InputError(f"the baseline {problem}", options.baseline)
        if len(conditions) > 1 and not {c.label for c in conditions[1:]} & {p.condition.label for p in baseline.points}:
            raise InputError("the baseline has none of these profiles, voices or strengths", options.baseline)
        scenarios = [shared.get(scenario.name, scenario) for scenario in scenarios]
        scenarios = [
            one.model_copy(update={"health": tuple(name for name in one.health if name in health)}) for one in scenarios
        ]
    if stored or seed is None:
        seed = earlier.seed if earlier else random.randrange(1_000_000)
    repeats = options.trials or (earlier.repeats if earlier else SWEEP_TRIALS)
    source = baseline_source(options.baseline, baseline) if options.baseline and baseline else None
    results = SweepResults(scenarios, conditions, seed, repeats, baseline, source)
    if stored:
        results.restore(stored)
    return results
