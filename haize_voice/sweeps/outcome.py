"""What keeps a sweep from being a test."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.summary_builder import SweepOutcome
from haize_voice.model.errors import InputError
from haize_voice.model.run import RunPlan
from haize_voice.model.sweep import Sweep, Trial
from haize_voice.sweeps.curves import failing_when_clean


def sweep_outcome(sweep: Sweep, folder: RunFolder, plan: RunPlan) -> SweepOutcome:
    return SweepOutcome(
        sweep, [*_untested(sweep, folder, plan.unjudged_share), *_uncompared(sweep)], [*_warnings(sweep)]
    )


def _untested(sweep: Sweep, folder: RunFolder, unjudged_share: float) -> Iterator[str]:
    trials = sweep.trials
    unjudged = [trial for trial in trials if trial.grade == "unjudged"]
    if len(unjudged) > unjudged_share * len(trials):
        yield f"{len(unjudged)} of {len(trials)} calls could not be judged{_because(unjudged[0], folder)}"
    for scenario in sweep.scenarios:
        own = [trial for trial in trials if trial.scenario == scenario.name]
        if not (scenario.rules and any(trial.grade in ("passed", "broke") for trial in own)):
            reason = _because(own[0], folder) if own else ""
            yield f"No call tested {scenario.name}{reason}. It needs a clean call that exercises a rule."
        for rule, reason in scenario.unjudged.items():
            yield f"{rule} in {scenario.name}: Never judged. {reason}"


def _because(trial: Trial, folder: RunFolder) -> str:
    with suppress(InputError):
        verdict = folder.read_call(trial.call).verdict
        if verdict.gap or any(result.outcome == "unjudged" for result in verdict.results):
            return f"; the first because {verdict.why_unjudged}"
    return ""


def _uncompared(sweep: Sweep) -> Iterator[str]:
    if sweep.comparison is None or sweep.comparison.regressions:
        return
    if stale := sweep.comparison.stale:
        yield f"The baseline is stale: it does not hold {', '.join(stale)} as written now. Take a new one."
    planned = sum(bool(scenario.rules) for scenario in sweep.scenarios) * len(sweep.points) * sweep.repeats
    if len(sweep.trials) < planned:
        yield f"Only {len(sweep.trials)} of {planned} calls were placed; go on with --resume."
    elif not sweep.comparison.changes:
        yield "No graded call has its like in the baseline. Take a new one."
    elif not sweep.comparison.can_fail:
        yield "Too few calls are shared with the baseline to tell any regression from chance; raise --trials in both."


def _warnings(sweep: Sweep) -> Iterator[str]:
    if failing := failing_when_clean(sweep.points):
        yield f"Fails even when clean, so the breaking points leave it out: {', '.join(failing)}"
    held = {scenario.name: scenario.health for scenario in sweep.scenarios}
    failed = Counter(
        rule for trial in sweep.trials for rule in trial.health.values() if rule not in held[trial.scenario]
    )
    for rule, calls in failed.items():
        yield f"{calls} of the calls failed {rule}, a health check that the baseline does not hold. `run` confirms it."
    for reason in sweep.comparison.left_out if sweep.comparison else ():
        yield f"Not compared, as {reason}"
