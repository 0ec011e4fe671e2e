"""The replay command of a report finds its finding after the run has moved."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from haize_voice.model.errors import InputError
from haize_voice.triage.finding_folder import locate_finding
from tests.reports.runs import Run


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = Run(tmp_path / "reports/run", clock="text")
    run.finding()
    command = re.search("Redial +(.*)", (run.write() / "summary.md").read_text("utf-8"))[1]
    return Path(shlex.split(command)[2])


def test_no_report_holds_a_folder_of_this_machine(written, tmp_path):
    assert locate_finding(written) == written and written.is_dir()
    for name in ("junit.xml", "summary.md", "report.html"):
        assert str(tmp_path) not in Path("reports/run", name).read_text("utf-8")


def test_it_is_found_from_the_project_and_from_the_download(written, monkeypatch):
    Path("reports").rename("artifact")
    assert locate_finding(written) == locate_finding(Path(written.name)) == Path("artifact/run/findings", written.name)
    monkeypatch.chdir("artifact/run")
    assert locate_finding(written) == Path("findings", written.name)


def test_another_runs_finding_is_not_taken_for_it(written):
    other = Path(shutil.copytree("reports/run", "older")) / "findings" / written.name / "finding.json"
    other.write_text(other.read_text() + "\n")
    Path("reports").rename("artifact")
    assert locate_finding(written).parts[0] == "artifact"
    Path("artifact/run").rename("renamed")
    with pytest.raises(InputError, match="several runs have that finding"):
        locate_finding(written)
    with pytest.raises(InputError, match="no finding under the working folder has that id"):
        locate_finding(written.with_name("0badc0de"))
