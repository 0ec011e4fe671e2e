"""How long the reports take to write, and how large report.html is, for a real run copied up to a given size.

Usage: python benchmarks/report_size.py RUN [CALLS:FINDINGS ...]
"""

import itertools
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.files.stored import write_json
from haize_voice.model.settings import Settings
from haize_voice.reports.files import write_reports
from haize_voice.reports.stored_runs import summarise_stored
from haize_voice.session.call_request import CallResult
from haize_voice.session.shared_models import SharedModels
from haize_voice.triage.finding_folder import FINDING_FILE


def enlarge(source: RunFolder, target: RunFolder, calls: int, findings: int) -> None:
    target.write_plan(source.read_plan())
    for number, call in zip(range(1, calls + 1), itertools.cycle(source.calls())):
        target.write_call(CallResult(call.model_copy(update={"number": number}), None))
    confirmed = [finding for finding in source.findings() if finding.status == "confirmed"]
    for number, finding in zip(range(findings), itertools.cycle(confirmed)):
        copy = finding.model_copy(update={"id": f"{number:08x}"})
        folder = target.finding_folder(copy.id)
        shutil.copytree(source.finding_folder(finding.id), folder, ignore=shutil.ignore_patterns("clips"))
        write_json(folder / FINDING_FILE, copy)


def main(run: str, *sizes: str) -> None:
    for size in sizes or ("250:8", "2000:8", "1000:40", "1000:300"):
        calls, findings = map(int, size.split(":"))
        with tempfile.TemporaryDirectory() as scratch:
            folder = RunFolder(Path(scratch))
            enlarge(RunFolder(Path(run)), folder, calls, findings)
            summary, started_s = summarise_stored(folder, SharedModels(Settings())), time.process_time()
            write_reports(folder, summary)
            cpu_s, page = time.process_time() - started_s, (folder.path / "report.html").read_bytes()
        recordings = page.count(b'src="data:audio')
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        size = f"{len(page) / 1e6:.1f} MB, {recordings} recordings"
        print(
            f"{calls} calls, {findings} findings: {size}, {cpu_s:.1f} CPU s, at most {peak_mb:.0f} MB of memory so far"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
