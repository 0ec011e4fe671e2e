"""What follows the verdict in every report: task success, latency, and what was not covered."""

from collections.abc import Iterator
from typing import NamedTuple

from haize_voice.model.health import HEALTH_RULES
from haize_voice.model.name_lists import some_of
from haize_voice.model.rate import wilson_interval
from haize_voice.model.summary import Summary
from haize_voice.reports.contents import Contents
from haize_voice.reports.latency import Latencies, percentile
from haize_voice.reports.survey import Survey
from haize_voice.reports.voices import voice_gaps
from haize_voice.reports.wording import count_of

_MOST_NAMES = 4


class KeyFigure(NamedTuple):
    value: str
    """Empty where it was not measured."""
    words: str


def task_figure(summary: Summary) -> KeyFigure:
    if not summary.tasks:
        return KeyFigure("", "No call had a task. Give a scenario a goal, or say what to expect.")
    total = summary.task_total
    if not total.counted:
        return KeyFigure("", "No call's task could be judged.")
    low, high = wilson_interval(total.succeeded, total.counted)
    words = f"{total.succeeded} of {count_of(total.counted, 'task')} succeeded (95% interval {low:.0%} to {high:.0%})."
    clean = [row.clean for row in summary.tasks]
    if 0 < (counted := sum(one.counted for one in clean)) < total.counted:
        words += f" That includes calls made hard on purpose; of the clean ones, {sum(one.succeeded for one in clean)}"
        words += f" of {counted} did."
    return KeyFigure(f"{total.succeeded * 100 // total.counted}%", words)


def latency_figure(latencies: Latencies) -> KeyFigure:
    if not (replies_ms := latencies.replies_ms):
        return KeyFigure("", latencies.why_unmeasured)
    median_ms, p95_ms = percentile(replies_ms, 0.5), percentile(replies_ms, 0.95)
    words = f"The median wait for a reply, of {len(replies_ms)} timed. 95% began within {p95_ms / 1000:.2f} s."
    return KeyFigure(f"{median_ms / 1000:.2f} s", words)


def not_covered(contents: Contents, survey: Survey) -> list[str]:
    """What the verdict does not speak for."""
    return [*_suite_gaps(contents.summary), *_call_gaps(contents, survey), *_health_gaps(contents.summary)]


def _suite_gaps(summary: Summary) -> Iterator[str]:
    if never := summary.never_exercised:
        rules = count_of(len({row.rule for row in summary.coverage}), "rule")
        yield f"No call tested {len(never)} of {rules}: {some_of(never)}."
    if partly := [*dict.fromkeys(row.rule for row in summary.coverage if row.untested and row.rule not in never)]:
        yield f"Not tested in every scenario that sets it up: {some_of(partly)}."
    if summary.deselected:
        yield f"-k left out {count_of(len(summary.deselected), 'scenario')}: {some_of(summary.deselected)}."


def _call_gaps(contents: Contents, survey: Survey) -> Iterator[str]:
    calls, sweep = contents.summary.calls, contents.sweep
    if calls.unjudged:
        yield f"{calls.unjudged} of {count_of(calls.total, 'call')} could not be judged."
    if questions := contents.summary.questions:
        yield f"Our caller could not answer {count_of(len(questions), 'question')}."
    yield from voice_gaps(contents.summary)
    if sweep:
        yield "Other words from the caller, and effects in combination: a sweep changes one thing at a time."
        if sweep.comparison and sweep.comparison.stale:
            yield f"Not in the baseline as written now: {some_of(sweep.comparison.stale)}."
        yield from (f"Not compared, as {reason}." for reason in (sweep.comparison.left_out if sweep.comparison else ()))
        return
    if calls.derailed:
        yield f"{count_of(calls.derailed, 'call')} derailed before coming to the rule."
    if survey.clocks == {"text"}:
        yield "Hearing, voice and timing: every call was in text."
    elif survey.clocks and not survey.effects:
        yield "Noise, bad lines and interruptions: the search tried none on a judged call."


def _health_gaps(summary: Summary) -> Iterator[str]:
    if not summary.health:
        yield "The health checks did not run."
        return
    if off := [name for name in HEALTH_RULES if all(row.rule != name for row in summary.health)]:
        yield f"Health checks that were off: {some_of(off)}."
    yield from explained_health_gaps(summary)
    if idle := [row.rule for row in summary.health if not (row.passed or row.violated or row.why_not_covered)]:
        names = f": {some_of(idle)}" if len(idle) <= _MOST_NAMES else ""
        checks = count_of(len(summary.health), "health check")
        yield f"{len(idle)} of {checks} had no call that could show the fault{names}."


def explained_health_gaps(summary: Summary) -> Iterator[str]:
    """The checks that no call could have failed, where the run knows what to change."""
    for reason in dict.fromkeys(row.why_not_covered for row in summary.health if row.why_not_covered):
        yield f"{some_of([row.rule for row in summary.health if row.why_not_covered == reason])}: {reason}"
