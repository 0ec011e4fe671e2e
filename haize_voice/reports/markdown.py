"""summary.md: a run in GitHub-flavoured Markdown, for a CI job's summary page."""

import re
from collections.abc import Iterable, Sequence

from haize_voice.model.sweep import Sweep
from haize_voice.reports.bugs import DistinctBug
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.markdown_blocks import bullets, escaped, section, table
from haize_voice.reports.overview import KeyFigure, latency_figure, not_covered, task_figure
from haize_voice.reports.survey import Survey
from haize_voice.reports.sweep import describe_comparison
from haize_voice.reports.voices import compared_voices
from haize_voice.reports.wording import full_note, open_question, pass_rate, standing, task_rate

# GitHub refuses a job summary over 1 MiB.
_MOST_BYTES = 900_000
_MOST_ACCOUNTS = 20
_MOVED = "Give the commands in your project. If the run was moved or downloaded, replay finds it anywhere under there."


def summary_markdown(contents: Contents, survey: Survey) -> str:
    summary, comparison = contents.summary, contents.sweep.comparison if contents.sweep else None
    told = [bug for bug in contents.bugs if contents.sweep or bug.state in ("failing", "review", "accepted")]
    evidence = contents.simplest_first(told)
    tasks = [(row.scenario, task_rate(row.calls), task_rate(row.clean)) for row in summary.tasks]
    voices = [(row.voice, task_rate(row.tasks), task_rate(row.clean)) for row in compared_voices(summary)]
    compared = [describe_comparison(comparison)] if comparison else []
    return _within_limit(
        [
            f"## haize-voice: {contents.verdict.advice}",
            escaped(contents.verdict.reason),
            bullets(
                [_figure("Task success", task_figure(summary)), _figure("Latency", latency_figure(survey.latencies))]
            ),
            escaped(contents.effort) + ("" if evidence else " That says nothing of calls that were not tried."),
            *section("This is not a full test", bullets(contents.obstacles)),
            *section("Not covered", bullets(not_covered(contents, survey))),
            *section("Against the baseline", bullets([*filter(None, compared), *contents.changes])),
            *(_sweep_sections(contents.sweep) if contents.sweep else ()),
            *section("Bugs", _bugs_table([bug for bug in contents.bugs if bug.state in ("failing", "accepted")])),
            *section("Hits that are not confirmed", _others_table(contents.other_hits)),
            *section("Task success", table(("Scenario", "All calls", "Clean calls"), tasks)),
            *section("Task success by voice", table(("Voice", "All calls", "Only the voice changed"), voices)),
            *section("Questions that our caller could not answer", bullets([*map(open_question, summary.questions)])),
            *section("Rules never exercised", bullets(summary.never_exercised)),
            *section("Warnings", bullets(summary.warnings)),
            *(["### Evidence", _MOVED] if evidence else ()),
            *map(_account, evidence[:_MOST_ACCOUNTS]),
        ]
    )


def _figure(name: str, figure: KeyFigure) -> str:
    return f"{name}: {figure.value or 'not measured'}. {figure.words}"


def _sweep_sections(sweep: Sweep) -> list[str]:
    curves = [(curve.title, curve.words) for curve in sweep.curves]
    heads = ("Condition", "Calls", "Tasks") if sweep.has_tasks else ("Condition", "Calls")
    points = [(one.condition.label, pass_rate(one.counts), task_rate(one.tasks))[: len(heads)] for one in sweep.points]
    return [
        *section("Breaking points", table(("Effect", "Result"), curves)),
        *section("Pass rates", table(heads, points)),
    ]


def _within_limit(blocks: Iterable[str]) -> str:
    kept, size = [], 0
    for block in blocks:
        size += len(block.encode()) + 2
        if size > _MOST_BYTES:
            kept.append("The rest was left out for its size.")
            break
        kept.append(block)
    return "\n\n".join([*kept, "`report.html`, in the run folder, has the full report."]) + "\n"


def _bugs_table(bugs: Sequence[DistinctBug]) -> str:
    rows = [
        (
            bug.severity + (", accepted" if bug.state == "accepted" else ""),
            bug.name,
            ", ".join(bug.scenarios),
            bug.findings[0].cause,
            f"{bug.findings[0].replay.violations} of {bug.findings[0].replay.trials}",
            ", ".join(finding.id for finding in bug.findings),
        )
        for bug in bugs
    ]
    return table(("Severity", "Rule", "Scenarios", "Simplest cause", "Replays that failed", "Findings"), rows)


def _others_table(others: Sequence[ReportedFinding]) -> str:
    rows = [(standing(hit.finding), *_names(hit), full_note(hit.finding)) for hit in others]
    return table(("Status", "Id", "Rule", "Scenario", "Why"), rows)


def _names(hit: ReportedFinding) -> tuple[str, str, str]:
    return hit.finding.id, hit.finding.result.rule, hit.finding.scenario.name


def _account(hit: ReportedFinding) -> str:
    account = hit.account()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", account))])
    title = escaped(f"{hit.finding.result.rule} in {hit.finding.scenario.name}")
    return f"#### {title}\n\n{fence}text\n{account}\n{fence}"
