"""A run's findings and lesser hits, with what the report files say about each."""

from dataclasses import dataclass
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.finding import Finding
from haize_voice.model.summary import Summary
from haize_voice.reports.wording import (
    as_heard,
    clipped,
    clock_time,
    exchange,
    printable,
    rates,
    replay_command,
    standing,
)


@dataclass(frozen=True)
class ReportedFinding:
    finding: Finding
    folder: Path
    command: str
    """Redials it."""
    accepted: str | None

    @property
    def confirmed(self) -> bool:
        return self.finding.status == "confirmed"

    @property
    def fails_run(self) -> bool:
        return self.confirmed and self.accepted is None

    def account(self) -> str:
        """The whole story as plain text, one labelled line a fact."""
        finding, rule = self.finding, self.finding.rule
        fields = [
            ("Finding", f"{finding.id} ({standing(finding)}, {rule.severity} severity)"),
            ("Rule", rule.text),
            ("Source", rule.cite),
            *_conversation(finding),
            ("Why", finding.result.reason),
            ("Cause", finding.cause),
            ("Fails", "; ".join(f"{name} {rate}" for name, rate in rates(finding))),
            ("Note", finding.note),
            ("Accepted", self.accepted or ""),
        ]
        lines = [f"{label:<9}{clipped(text)}" for label, text in fields if text]
        return "\n".join([*lines, f"{'Redial':<9}{printable(self.command)}"])


def read_findings(folder: RunFolder, summary: Summary) -> list[ReportedFinding]:
    """In the summary's order, which is worst first."""
    stored = {finding.id: finding for finding in folder.findings()}
    paths = {row.id: folder.finding_folder(row.id) for row in summary.findings if row.id in stored}
    return [
        ReportedFinding(
            stored[row.id],
            paths[row.id],
            replay_command(paths[row.id], summary.agent, summary.protocol, summary.replay_flags),
            row.accepted,
        )
        for row in summary.findings
        if row.id in stored
    ]


def _conversation(finding: Finding) -> list[tuple[str, str]]:
    turns = [(turn.speaker.capitalize(), turn.start_ms, as_heard(turn)) for turn, _ in exchange(finding)]
    quotes = [("Evidence", evidence.at_ms, evidence.quote) for evidence in finding.result.evidence]
    return [(label, f"{clock_time(at_ms)} {text}".strip()) for label, at_ms, text in turns + quotes]
