"""Writes a run's report files."""

import shutil
from collections.abc import Iterator
from functools import cache

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.stored import write_bytes
from haize_voice.model.run import RunPlan
from haize_voice.model.settings import Settings
from haize_voice.model.summary import Summary
from haize_voice.model.take import Call
from haize_voice.reports.checks import checks_of
from haize_voice.reports.contents import Contents
from haize_voice.reports.html.call_list import CallList
from haize_voice.reports.html.call_store import BESIDE_FOLDER
from haize_voice.reports.html.page import MOST_BYTES, report_html
from haize_voice.reports.junit import junit_xml
from haize_voice.reports.markdown import summary_markdown
from haize_voice.reports.survey import Survey
from haize_voice.session.shared_models import SharedModels
from haize_voice.session.verdicts import with_passes_checked


def write_reports(
    folder: RunFolder, summary: Summary, settings: Settings | None = None, most_page_bytes: int = MOST_BYTES
) -> None:
    for name in ("junit.xml", "summary.md", "report.html"):  # An old one must not pass for this run's.
        (folder.path / name).unlink(missing_ok=True)
    shutil.rmtree(folder.path / BESIDE_FOLDER, ignore_errors=True)
    plan, contents = folder.read_plan(), Contents.read(folder, summary, portable=True)
    # The small files come first, so that CI has them even if the disk then fills.
    write_bytes(folder.path / "junit.xml", junit_xml(checks_of(contents), summary.seconds))
    survey, call_list = Survey(plan), CallList(folder, plan, contents, most_page_bytes)
    for call in _calls(folder, plan, settings or Settings()):
        survey.add(call)
        call_list.add(call)
    call_list.finish()
    write_bytes(folder.path / "summary.md", summary_markdown(contents, survey).encode())
    for name, script in call_list.store.beside.items():
        write_bytes(folder.path / name, script)
    write_bytes(folder.path / "report.html", report_html(folder, contents, survey, call_list, most_page_bytes))


def _calls(folder: RunFolder, plan: RunPlan, settings: Settings) -> Iterator[Call]:
    """One at a time. Only a pass that the first release stored needs a model, to say whether it was earned."""
    shared = cache(lambda: SharedModels(settings))
    for call in folder.calls():
        is_unchecked = call.verdict.answered is None and call.judged
        yield with_passes_checked(call, plan.policy_of(call.case.scenario), shared()) if is_unchecked else call
