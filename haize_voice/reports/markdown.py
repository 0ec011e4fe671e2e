"""summary.md: a run in GitHub-flavoured Markdown, for a CI job's summary page."""

import re
from collections.abc import Iterable, Sequence

from haize_voice.model.sweep import Sweep
from haize_voice.reports.bugs import DistinctBug
from haize_voice.reports.contents import Contents
from haize_voice.reports.findings import ReportedFinding
from haize_voice.reports.overview import KeyFigure, latency_figure, not_covered, task_figure
from haize_voice.reports.survey import Survey
from haize_voice.reports.sweep import describe_comparison
from haize_voice.reports.wording import clipped, full_note, open_question, pass_rate, standing, task_rate

# GitHub refuses a job summary over 1 MiB.
_MOST_BYTES = 900_000
_MOST_ROWS = 100
_MOST_ACCOUNTS = 20
_MOVED = "Give the commands in your project. If the run was moved or downloaded, replay finds it anywhere under there."
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#!$@]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def summary_markdown(contents: Contents, survey: Survey) -> str:
    summary, comparison = contents.summary, contents.sweep.comparison if contents.sweep else None
    told = [bug for bug in contents.bugs if contents.sweep or bug.state in ("failing", "review", "accepted")]
    # Every bug is told once before any is told twice.
    ranked = [(place > 0, hit) for bug in told for place, hit in enumerate(contents.hits_of(bug))]
    evidence = [hit for _, hit in sorted(ranked, key=lambda entry: entry[0])]
    tasks = [(row.scenario, task_rate(row.calls), task_rate(row.clean)) for row in summary.tasks]
    compared = [describe_comparison(comparison)] if comparison else []
    return _within_limit(
        [
            f"## haize-voice: {contents.verdict.advice}",
            _text(contents.verdict.reason),
            _bullets(
                [_figure("Task success", task_figure(summary)), _figure("Latency", latency_figure(survey.latencies))]
            ),
            _text(contents.effort) + ("" if evidence else " That says nothing of calls that were not tried."),
            *_section("This is not a full test", _bullets(contents.obstacles)),
            *_section("Not covered", _bullets(not_covered(contents, survey))),
            *_section("Against the baseline", _bullets([*filter(None, compared), *contents.changes])),
            *(_sweep_sections(contents.sweep) if contents.sweep else ()),
            *_section("Bugs", _bugs_table([bug for bug in contents.bugs if bug.state in ("failing", "accepted")])),
            *_section("Hits that are not confirmed", _others_table(contents.other_hits)),
            *_section("Task success", _table(("Scenario", "All calls", "Clean calls"), tasks)),
            *_section("Questions that our caller could not answer", _bullets([*map(open_question, summary.questions)])),
            *_section("Rules never exercised", _bullets(summary.never_exercised)),
            *_section("Warnings", _bullets(summary.warnings)),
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
        *_section("Breaking points", _table(("Effect", "Result"), curves)),
        *_section("Pass rates", _table(heads, points)),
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
    return _table(("Severity", "Rule", "Scenarios", "Simplest cause", "Replays that failed", "Findings"), rows)


def _others_table(others: Sequence[ReportedFinding]) -> str:
    rows = [(standing(hit.finding), *_names(hit), full_note(hit.finding)) for hit in others]
    return _table(("Status", "Id", "Rule", "Scenario", "Why"), rows)


def _names(hit: ReportedFinding) -> tuple[str, str, str]:
    return hit.finding.id, hit.finding.result.rule, hit.finding.scenario.name


def _account(hit: ReportedFinding) -> str:
    account = hit.account()
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", account))])
    title = _text(f"{hit.finding.result.rule} in {hit.finding.scenario.name}")
    return f"#### {title}\n\n{fence}text\n{account}\n{fence}"


def _section(title: str, body: str) -> list[str]:
    return [f"### {title}\n\n{body}"] if body else []


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([_text(cell) for cell in row] for row in rows[:_MOST_ROWS])]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + _rest(len(rows)) if rows else ""


def _bullets(items: Sequence[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items[:_MOST_ROWS]) + _rest(len(items))


def _rest(count: int) -> str:
    return f"\n\nAnd {count - _MOST_ROWS} more." if count > _MOST_ROWS else ""


def _text(words: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", clipped(words).strip()))
