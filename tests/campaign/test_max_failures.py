"""-x and --max-failures, on whole runs with text agents."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import haize_voice
from tests.campaign.conftest import against, summary_of

pytestmark = [pytest.mark.usefixtures("three_scenarios"), pytest.mark.models]
RUN = f"run suite {against('deaf')} --calls 30 --seed 1 --concurrency 1"


def failing(folder):
    return [one["scenario"] for one in summary_of(folder)["findings"] if one["accepted"] is None]


def test_the_first_finding_is_shrunk_and_what_was_not_reached_is_no_error(command):
    code, output = command(f"{RUN} -x --out run")
    summary = summary_of("run")
    assert (code, summary["stopped"], summary["problems"], summary["calls"]["search"]) == (1, "max_failures", [], 1)
    assert [(one["status"], one["shrunk"]) for one in summary["findings"]] == [("confirmed", True)]
    assert "Stopped because it reached the limit of -x" in output and "error:" not in output
    totals = ElementTree.parse("run/junit.xml").getroot().attrib
    assert (totals["failures"], totals["errors"], Path("run/report.html").is_file()) == ("1", "0", True)
    assert (command("report run")[0], summary_of("run")) == (1, summary)


def test_a_resumed_run_keeps_its_limit_until_it_is_given_another(command):
    command(f"{RUN} -x --out run")
    for flags, found in (("", 1), ("--max-failures 2", 2), ("--max-failures 0 --calls 4", 3)):
        assert (command(f"{RUN} --out run --resume {flags}")[0], len(failing("run"))) == (1, found)
    assert summary_of("run")["stopped"] != "max_failures"


def test_an_accepted_finding_does_not_count(command, project):
    command(f"{RUN} -x --out first")
    (project / "haize-voice.yaml").write_text(f"accepted: {{'{summary_of('first')['findings'][0]['id']}': Known}}")
    assert (command(f"{RUN} -x --out second")[0], failing("second")) == (1, ["beta"])


def test_overlapping_calls_give_no_more_findings_and_their_hits_wait_for_resuming():
    given = {"agent": "bots.py:deaf", "protocol": "python", "out": "run"}
    result = haize_voice.run("suite", **given, max_failures=1)
    assert (result.exit_code, result.summary.stopped, result.summary.problems) == (1, "max_failures", ())
    assert [finding.shrunk for finding in result.findings] == [True]
    assert sum(row.open for row in result.summary.findings) == 2
    assert ElementTree.parse("run/junit.xml").getroot().attrib["errors"] == "0"
    assert len(haize_voice.run("suite", **given, resume=True, max_failures=0, calls=4).findings) == 3


def test_without_a_finding_the_limit_excuses_nothing(command):
    code, output = command(f"run suite {against('mended')} -x --calls 1 --out run")
    assert (code, "No call exercised any rule in: beta, gamma" in output) == (2, True)
