"""Writes a run's report files."""

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.files.stored import write_bytes
from haize_voice.model.summary import Summary
from haize_voice.reports.checks import rule_checks, run_check
from haize_voice.reports.hits import read_hits
from haize_voice.reports.html.page import report_html
from haize_voice.reports.junit import junit_xml
from haize_voice.reports.markdown import summary_markdown


def write_reports(folder: RunFolder, summary: Summary, replay_agent: str | None = None) -> None:
    """`replay_agent` is the address for replay commands, where the run's own will not last."""
    hits = read_hits(folder, summary, replay_agent)
    checks = [run_check(summary), *rule_checks(summary, hits)]
    # The small files come first, so that CI has them even if the disk then fills.
    write_bytes(folder.path / "junit.xml", junit_xml(checks, summary.seconds))
    write_bytes(folder.path / "summary.md", summary_markdown(summary, hits).encode())
    write_bytes(folder.path / "report.html", report_html(folder, summary, hits))
