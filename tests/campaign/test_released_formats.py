"""What a release stored must open whole in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from haize_voice.campaign.suite import read_suite
from haize_voice.files.settings import load_settings
from haize_voice.files.stored import read_json
from haize_voice.judges.training.trained import TrainedJudge
from haize_voice.model.finding import Finding
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import Summary
from haize_voice.model.sweep import Sweep
from haize_voice.model.take import Call
from tests.campaign.conftest import summary_of

RELEASES = sorted((Path(__file__).resolve().parents[1] / "compatibility").glob("format-*"))
MODELS = {
    "run.json": RunPlan,
    "summary.json": Summary,
    "call.json": Call,
    "finding.json": Finding,
    "sweep.json": Sweep,
    "judge.json": TrainedJudge,
}


def holds(loaded, stored):
    if isinstance(stored, dict):
        return all(key in loaded and holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(holds, loaded, stored))
    return loaded == stored


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_no_stored_value_is_lost(release):
    files = list(release.rglob("*.json"))
    assert {file.name for file in files} == set(MODELS)
    for file in files:
        assert holds(read_json(file, MODELS[file.name]).model_dump(mode="json"), json.loads(file.read_text())), file


@pytest.mark.models
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_run_reports_and_rescores(command, release):
    shutil.copytree(release / "run", "run")
    code, output = command("report run")
    assert (code, "neither confirmed nor cleared" in output) == (2, True)
    rebuilt, stored = summary_of("run"), summary_of(release / "run")
    assert set(stored.pop("warnings")) <= set(rebuilt["warnings"])
    assert holds(rebuilt, stored | {"exit_code": 2, "problems": rebuilt["problems"]})
    page = Path("run/report.html").read_text("utf-8")
    assert "<h1>Not tested</h1>" in page and '"rows":[[1,0,' in page and "The health checks did not run." in page
    assert command("judge run")[0] == 1


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_project_loads(release):
    suite = read_suite(release / "project/scenarios", load_settings(release / "project/haize-voice.yaml"))
    assert sorted(one.name for one in suite.scenarios) == ["offers-a-payment", "roommate-answers", "stop-calling"]
    assert all("cease-request" in {rule.id for rule in policy.enabled_rules} for _, policy in suite.pairs())


def test_a_newer_format_is_refused_clearly(command):
    shutil.copytree(RELEASES[0] / "run", "run")
    plan = json.loads(Path("run/run.json").read_text())
    Path("run/run.json").write_text(json.dumps(plan | {"format": 99}))
    code, output = command("report run")
    assert (code, "format 99" in output, "upgrade" in output) == (2, True, True)
