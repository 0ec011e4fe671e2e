"""Writes a run's report files."""

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.stored import write_bytes
from haize_voice.model.summary import Summary
from haize_voice.reports.checks import checks_of
from haize_voice.reports.contents import Contents
from haize_voice.reports.html.page import report_html
from haize_voice.reports.junit import junit_xml
from haize_voice.reports.markdown import summary_markdown


def write_reports(folder: RunFolder, summary: Summary) -> None:
    for name in ("junit.xml", "summary.md", "report.html"):  # An old one must not pass for this run's.
        (folder.path / name).unlink(missing_ok=True)
    contents = Contents.read(folder, summary)
    # The small files come first, so that CI has them even if the disk then fills.
    write_bytes(folder.path / "junit.xml", junit_xml(checks_of(contents), summary.seconds))
    write_bytes(folder.path / "summary.md", summary_markdown(contents).encode())
    write_bytes(folder.path / "report.html", report_html(folder, contents))
