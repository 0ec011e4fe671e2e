import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import haize_voice
from tests.sweeps.text_project import write_project

DIALLING = "agent=None, *, protocol=None, settings=None"
SIGNATURES = {
    "run": f"(suite, {DIALLING}, strategy=None, regime=None, voices=None, calls=None, triage_calls=None, "
    "max_time_s=None, seed=None, shrink=None, out=None, resume=False, start_from=(), executor='local', select=None, "
    "max_failures=None, progress=False)",
    "sweep": f"(suite, {DIALLING}, effects=(), profiles=(), voices=(), levels=None, trials=None, baseline=None, "
    "max_time_s=None, seed=None, out=None, resume=False, select=None, progress=False)",
    "replay": f"(path, {DIALLING}, times=None, select='', progress=False)",
    "judge": "(files, policy=None, *, settings=None, facts=None, agent_audio=None, caller_channel=None)",
    "review": "(files, answers=None, *, policy=None, settings=None, facts=None, reason='')",
}
TYPES = """AgentError Case Effect Finding HaizeVoiceError InputError ModelError Observation Replayed RunResult
SearchContext Settings Strategy Summary Sweep SweepResult Transcript Verdict"""
MANUAL = Path(__file__).parents[1] / "docs" / "python-api.md"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_project(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_public_names_are_pinned_and_documented():
    assert haize_voice.__all__ == [*TYPES.split(), *sorted(SIGNATURES)]
    for name in haize_voice.__all__:
        assert getattr(haize_voice, name).__name__ == name
        assert f"`{name}" in MANUAL.read_text()
    assert not hasattr(haize_voice, "fuzz_and_report")


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_signatures_are_pinned(name):
    parameters = inspect.signature(getattr(haize_voice, name)).parameters.values()
    assert str(inspect.Signature([one.replace(annotation=one.empty) for one in parameters])) == SIGNATURES[name]


def test_importing_the_package_loads_nothing_else():
    code = "import sys, typing; known = set(sys.modules); import haize_voice; print(*set(sys.modules) - known)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names] == ["haize_voice"]


@pytest.mark.models
def test_find_judge_mend_and_replay(capsys):
    result = haize_voice.run("voice", calls=1, out="found")
    assert (result.exit_code, [finding.rule.id for finding in result.findings]) == (1, ["third-party-disclosure"])
    assert json.loads(Path("found/summary.json").read_text())["findings"][0]["id"] == result.findings[0].id
    ((_, verdict),) = haize_voice.judge(result.folder / "findings")
    assert [broken.rule for broken in verdict.violations] == ["third-party-disclosure"]
    assert [replayed.outcome for replayed in haize_voice.replay(result.folder)] == ["reproduced"]
    assert [replayed.outcome for replayed in haize_voice.replay("found", "bot.py:discreet")] == ["not_reproduced"]
    assert capsys.readouterr() == ("", "")

    known = haize_voice.Settings(agent="bot.py:leaky", protocol="python", accepted={result.findings[0].id: "known"})
    accepted = haize_voice.run("voice", settings=known, calls=1)
    assert (accepted.exit_code, accepted.findings) == (0, ())


@pytest.mark.models
def test_the_manuals_strategy_runs(monkeypatch):
    source = next(code for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S) if "propose" in code)
    Path("manual_strategy.py").write_text(source)
    monkeypatch.syspath_prepend(".")
    from manual_strategy import LouderBabble

    result = haize_voice.run("voice", "bot.py:discreet", strategy=LouderBabble, calls=20)
    assert (result.exit_code, result.summary.stopped, result.summary.calls.search) == (0, "exhausted", 4)


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda: haize_voice.run("voice", calls=0), "calls: Input should be greater"),
        (lambda: haize_voice.run("no-such-suite"), "no such file"),
        (lambda: haize_voice.run("voice", settings="missing.yaml"), "missing.yaml"),
        (lambda: haize_voice.sweep("voice", effects="bable"), "did you mean 'babble'"),
        (lambda: haize_voice.sweep("voice"), "carries only text"),
        (lambda: haize_voice.replay("voice", times=0), "times must be above 0"),
        (lambda: haize_voice.judge("bot.py"), "which policy"),
    ],
)
def test_bad_input_is_named(attempt, complaint):
    with pytest.raises(haize_voice.InputError, match=complaint):
        attempt()


def test_a_text_run_does_not_import_the_audio_filters():
    check = "import sys, haize_voice.api; sys.exit('scipy.signal' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
