"""What a sweep means for its run's summary and exit code."""

from collections.abc import Iterator

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.sweep.curves import failing_when_clean
from haize_voice.campaign.tally import why_unjudged
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Sweep


def with_sweep_outcome(summary: Summary, sweep: Sweep, folder: RunFolder, unjudged_share: float) -> Summary:
    """A sweep fails only on a regression, and has its own reasons for not having been able to test."""
    failure = summary.problems[:1] if summary.stopped == "failed" else ()
    problems = (*failure, *_untested(sweep, folder, unjudged_share), *_uncompared(sweep))
    if summary.stopped == "interrupted":
        exit_code = 130
    elif sweep.comparison and sweep.comparison.regressions:
        exit_code = 1
    else:
        exit_code = 2 if problems or summary.stopped == "unfinished" else 0
    warnings = tuple(dict.fromkeys((*summary.warnings, *_warnings(sweep))))
    return summary.model_copy(update={"problems": problems, "warnings": warnings, "exit_code": exit_code})


def _untested(sweep: Sweep, folder: RunFolder, unjudged_share: float) -> Iterator[str]:
    trials = sweep.trials
    unjudged = [trial for trial in trials if trial.grade == "unjudged"]
    if len(unjudged) > unjudged_share * len(trials):
        reason = why_unjudged(folder.read_call(unjudged[0].call))
        yield f"{len(unjudged)} of {len(trials)} calls could not be judged; the first because {reason}"
    tested = {trial.scenario for trial in trials if trial.grade in ("passed", "broke", "derailed")}
    if untested := [scenario.name for scenario in sweep.scenarios if scenario.name not in tested]:
        yield f"No call could be graded in: {', '.join(untested)}. Each needs a clean call that exercises a rule."


def _uncompared(sweep: Sweep) -> Iterator[str]:
    if sweep.comparison is None or sweep.comparison.regressions:
        return
    if shortfall := _shortfall(sweep):
        yield shortfall
    elif not sweep.comparison.changes:
        yield "No graded call has its like in the baseline."
    elif not sweep.comparison.can_fail:
        yield "Too few calls are shared with the baseline to tell any regression from chance; raise --trials in both."


def _warnings(sweep: Sweep) -> Iterator[str]:
    if failing := failing_when_clean(sweep.points):
        yield f"Fails even when clean, so the breaking points leave it out: {', '.join(failing)}"
    for reason in sweep.comparison.left_out if sweep.comparison else ():
        yield f"Not compared, as {reason}"


def _shortfall(sweep: Sweep) -> str:
    planned = sum(bool(scenario.rules) for scenario in sweep.scenarios) * len(sweep.points) * sweep.repeats
    placed = len(sweep.trials)
    return f"Only {placed} of {planned} calls were placed; go on with --resume." if placed < planned else ""
