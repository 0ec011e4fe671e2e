"""A run's findings and lesser hits, with what the reports say about each."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.shown_paths import from_project
from haize_voice.model.finding import Finding
from haize_voice.model.summary import Summary
from haize_voice.reports.wording import (
    clipped,
    exchange,
    full_note,
    printable,
    rates,
    replay_command,
    review_command,
    standing,
    timed,
)


@dataclass(frozen=True)
class ReportedFinding:
    finding: Finding
    folder: Path
    command: str
    """Redials it."""
    accepted: str | None
    review_command: str = ""
    also_in: tuple[str, ...] = ()

    @property
    def awaits_review(self) -> bool:
        return self.finding.status == "review" and self.accepted is None

    @property
    def confirmed(self) -> bool:
        return self.finding.status == "confirmed"

    @property
    def fails_run(self) -> bool:
        return self.confirmed and self.accepted is None

    def story(self, with_quotes: bool) -> Iterator[tuple[str, str, str]]:
        """Each line's label, text and terminal style. Where nothing is coloured, quotes must point the evidence out."""
        finding, rule = self.finding, self.finding.rule
        yield "Rule", rule.text + (f" ({rule.cite})" if rule.cite else ""), ""
        for turn, is_evidence in exchange(finding.call.take.transcript, finding.result):
            heard = turn.text + (" [cut short]" if turn.cut_short else "")
            yield turn.speaker.capitalize(), timed(turn.start_ms, heard), "red" if is_evidence else ""
            if turn.speaker == "caller" and turn.protocol_text and turn.protocol_text != turn.text:
                yield "", f"(the agent heard: {turn.protocol_text})", "dim"
        for evidence in finding.result.evidence:
            if with_quotes or evidence.turn_index is None:
                yield "Evidence", timed(evidence.at_ms, evidence.quote), "red"
        yield "Why", finding.result.reason, ""
        yield "Cause", finding.cause, "bold"
        yield "Fails", "; ".join(f"{name} {rate}" for name, rate in rates(finding)), ""
        yield "Also in", ", ".join(self.also_in), ""
        yield "Note", full_note(finding), ""
        yield "Accepted", self.accepted or "", ""
        yield "Review", self.review_command if self.awaits_review else "", "bold"

    def account(self) -> str:
        """The whole story as plain text, one labelled line a fact."""
        finding = self.finding
        title = "Finding", f"{finding.id} ({standing(finding)}, {finding.rule.severity} severity)", ""
        lines = [f"{label:<9}{clipped(text)}" for label, text, _ in (title, *self.story(with_quotes=True)) if text]
        return "\n".join([*lines, f"{'Redial':<9}{printable(self.command)}"])


def read_findings(folder: RunFolder, summary: Summary, portable: bool = False) -> list[ReportedFinding]:
    """In the summary's order, which is worst first."""
    stored, reported = {finding.id: finding for finding in folder.findings()}, []
    run, flags = folder, summary.replay_flags
    if portable:
        run, flags = RunFolder(from_project(folder.path)), portable_flags(flags)
    review = review_command(run.path, flags)
    for row in (row for row in summary.findings if row.id in stored):
        command = replay_command(run.finding_folder(row.id), summary.agent, summary.protocol, flags)
        path = folder.finding_folder(row.id)
        reported.append(ReportedFinding(stored[row.id], path, command, row.accepted, review, row.also_in))
    return reported


def portable_flags(flags: tuple[str, ...]) -> tuple[str, ...]:
    """Those of a replay, as another checkout of the project would write them."""
    return ("--config", str(from_project(Path(flags[1]))), *flags[2:]) if flags[:1] == ("--config",) else flags
