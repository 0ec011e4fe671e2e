"""Calibration figures as plain text."""

from collections.abc import Mapping, Sequence

from haize_voice.judges.calibration.agreement import Agreement
from haize_voice.judges.calibration.measure import Calibration, Disagreement, JudgeReport
from haize_voice.language.sentence_edits import blank_unprintable
from haize_voice.llm.meter import cost_of

_MOST_DISAGREEMENTS = 30


def calibration_text(calibration: Calibration) -> str:
    reports = calibration.judges
    parts = [f"{calibration.calls} labelled calls. Brackets hold 95% intervals."]
    parts += [_rules(report) for report in reports]
    parts.append(side_by_side({report.judge: _summary(report) for report in reports}))
    parts += [_thresholds(report) for report in reports if report.thresholds]
    parts.append(_disagreements(calibration.disagreements))
    return "\n\n".join(parts)


def agreement_figures(agreement: Agreement) -> dict[str, object]:
    return {
        "caught": f"{agreement.caught} of {agreement.caught + agreement.missed}",
        "false alarms": agreement.false_alarms,
        "abstained": agreement.abstained,
        "precision": agreement.precision,
        "recall": agreement.recall,
        "F1": agreement.f1,
        "kappa": agreement.kappa,
    }


def side_by_side(columns: Mapping[str, Mapping[str, object]]) -> str:
    headings = next(iter(columns.values()))
    return _table([["", *columns], *([name, *(column[name] for column in columns.values())] for name in headings)])


def _rules(report: JudgeReport) -> str:
    shown = ("caught", "false alarms", "abstained", "precision", "recall", "kappa")
    rows = [[rule, *map(agreement_figures(agreement).get, shown)] for rule, agreement in report.rules.items()]
    return _table([[report.judge, *shown], *rows])


def _summary(report: JudgeReport) -> dict[str, object]:
    error, stability, usage = report.overall.calibration_error, report.stability, report.usage
    return agreement_figures(report.overall) | {
        "compliant calls flagged": report.compliant_calls_flagged,
        "calibration error": None if error is None else f"{error:.3f}",
        "stable when reordered": stability and stability.reordered,
        "stable when reworded": stability and stability.reworded,
        "LLM requests": usage.llm_calls,
        "tokens in, out": f"{usage.input_tokens}, {usage.output_tokens}",
        "cost": cost_of(usage),
        "seconds a call: median, p95": f"{report.median_seconds:.2f}, {report.p95_seconds:.2f}",
    }


def _thresholds(report: JudgeReport) -> str:
    rows = [
        [rule, fitted.threshold, f"{fitted.errors_before} to {fitted.errors_after}, in {fitted.held_back_calls} calls"]
        for rule, fitted in report.thresholds.items()
    ]
    return _table([[report.judge, "threshold fitted on half the calls", "errors on the other half"], *rows])


def _disagreements(disagreements: Sequence[Disagreement]) -> str:
    lines = [f"Disagreements with the labels, and abstentions: {len(disagreements)}"]
    mistakes_first = sorted(disagreements, key=lambda one: set(one.dissent().values()) == {"unjudged"})
    for one in mistakes_first[:_MOST_DISAGREEMENTS]:
        lines.append(f"  {one.call}, {one.rule}: labelled {one.label}")
        for judge in one.dissent():
            result = one.results[judge]
            quote = f' "{result.evidence[0].quote}"' if result.evidence else ""
            lines.append(f"    {judge}: {result.outcome} at {result.score:.2f}. {result.reason}{quote}".rstrip())
    if len(disagreements) > _MOST_DISAGREEMENTS:
        lines.append("  --json lists the rest.")
    return "\n".join(map(blank_unprintable, lines))


def _table(rows: Sequence[Sequence[object]]) -> str:
    cells = [["-" if cell is None else blank_unprintable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
