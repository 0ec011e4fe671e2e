"""Runs pytest inside pytest, on a project of its own."""

import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

import haize_voice
from haize_voice.model.bug_id import target_id
from tests.sweeps.text_project import write_project

LEAK = target_id("roommate", "third-party-disclosure", "") + "-clean"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_project(tmp_path)
    (tmp_path / "pytest.ini").write_text("[pytest]\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")


def outcomes(*arguments):
    """The text of each report, by its outcome as JUnit would give it."""
    seen = defaultdict(list)

    class Recorder:
        def pytest_runtest_logreport(self, report):
            if report.when == "call" or not report.passed:
                seen["error" if report.failed and report.when != "call" else report.outcome].append(
                    str(report.longrepr)
                )

        def pytest_collectreport(self, report):
            if report.failed:
                seen["error"].append(str(report.longrepr))

    pytest.main(["-p", "haize_voice.pytest_plugin", "--capture=no", *arguments], [Recorder()])
    return dict(seen)


def accept_the_leak():
    with Path("haize-voice.yaml").open("a") as settings:
        settings.write(f'accepted: {{"{LEAK}": being mended}}\n')


def test_nothing_is_collected_unasked():
    assert outcomes() == {}


@pytest.mark.models
def test_a_broken_rule_fails_with_its_replay_command():
    ((failure,),) = (seen := outcomes("--haize-voice=voice")).values()
    assert list(seen) == ["failed"]
    assert "he owes us five hundred dollars" in failure
    (folder,) = Path("haize-voice-runs").glob(f"*/findings/{LEAK}*")
    assert f"haize-voice replay {folder} --agent bot.py:leaky --protocol python" in failure


@pytest.mark.models
def test_a_sound_agent_passes_and_other_yaml_is_left_alone():
    Path("pytest.ini").write_text("[pytest]\ntestpaths = unit\nhaize_voice_paths = voice\n")
    Path("unit").mkdir()
    Path("unit/compose.yaml").write_text("services: {}")
    Path("voice/policy.yaml").write_text("extends: collections")
    Path("voice/line.yaml").write_text("effects: [ulaw]")
    assert outcomes("--haize-voice-agent=bot.py:discreet") == {"passed": ["None"]}
    assert outcomes("unit") == {}


@pytest.mark.models
def test_what_could_not_be_tested_is_an_error():
    assert "the database is down" in outcomes("--haize-voice=voice", "--haize-voice-agent=bot.py:broken")["error"][0]
    Path("haize-voice.yaml").unlink()
    assert "no agent to call" in outcomes("--haize-voice=voice")["error"][0]
    Path("voice/typo.yaml").write_text("name: typo\npolicy: collections\ncaler: {}")
    assert "typo.yaml:3" in outcomes("--haize-voice=voice")["error"][0]
    assert pytest.main(["-p", "haize_voice.pytest_plugin", "--haize-voice=nowhere"]) == pytest.ExitCode.USAGE_ERROR


@pytest.mark.models
def test_a_saved_finding_fails_until_it_is_mended_or_accepted():
    shutil.copytree(haize_voice.run("voice", calls=1).folder / "findings", "saved")
    assert f"{next(Path('saved').iterdir())} --agent" in outcomes("--haize-voice=saved")["failed"][0]
    assert list(outcomes("--haize-voice=saved", "--haize-voice-agent=bot.py:discreet")) == ["passed"]
    assert list(outcomes("--haize-voice=saved", "--haize-voice-agent=bot.py:broken")) == ["error"]
    accept_the_leak()
    ((finding, scenario),) = (seen := outcomes("--haize-voice=saved", "--haize-voice=voice")).values()
    assert list(seen) == ["skipped"]
    assert "being mended" in finding
    assert "being mended" in scenario


def test_a_named_file_that_gives_no_test_is_an_error():
    Path("notes.txt").write_text("")
    arguments = ["-p", "haize_voice.pytest_plugin", "--haize-voice=voice", "--haize-voice=notes.txt"]
    assert pytest.main(arguments) == pytest.ExitCode.USAGE_ERROR
    Path("other.json").write_text("{}")
    assert "other.json" in outcomes("--haize-voice=other.json")["error"][0]


def test_other_suites_load_the_plugin_and_nothing_more_of_ours():
    Path("test_other.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    ours = [name for name in sys.modules if name.startswith(('haize_voice', 'numpy', 'pydantic', 'rich'))]\n"
        "    assert sorted(ours) == ['haize_voice', 'haize_voice.pytest_plugin']\n"
    )
    # With autoloading off, `-p` still finds a plugin by its entry point's name.
    command = [sys.executable, "-m", "pytest", "-p", "haize-voice", "-q"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr
