"""`compare`, on real runs against text agents."""

import json
import shutil
from pathlib import Path

import pytest

from haize_voice.model.task import TaskCounts
from haize_voice.reports.compare.measures import difference_of_shares, latency_change
from tests.campaign.conftest import against


@pytest.fixture
def run(command):
    def run(out, agent, more="--calls 6"):
        return command(f"run cease.yaml {against(agent)} --seed 1 --out {out} {more}")[0]

    return run


def compared(command, line):
    code, output = command(f"compare {line}")
    return code, next(line for line in output.splitlines() if "not retested," in line), output


@pytest.mark.models
def test_absence_is_no_fix(command, run):
    assert (run("old", "keyword"), run("blind", "keyword", "--calls 1"), run("mended", "mended")) == (1, 0, 0)

    code, counts, output = compared(command, "old blind")
    assert (code, counts) == (0, "No new failure. 0 new bugs, 0 remaining, 1 not retested, 0 fixed.")
    assert "No call of the new run repeated its case" in output
    assert "1 remaining, 0 not retested, 0 fixed" in compared(command, f"old blind {against('keyword')}")[1]
    assert "0 remaining, 0 not retested, 1 fixed" in compared(command, f"old blind {against('mended')}")[1]
    assert "1 not retested, 0 fixed" in compared(command, f"old blind {against('leaves_at_once')}")[1]

    assert "1 fixed" in compared(command, "old mended")[1]  # Its search dialled the same wording.
    assert "1 remaining" in compared(command, "old old")[1]
    assert compared(command, "mended old --out there")[:2] == (
        1,
        "Worse than before. 1 new bug, 0 remaining, 0 not retested, 0 fixed.",
    )
    for name in ("compare.md", "compare.html"):
        assert all(words in Path("there", name).read_text() for words in ("Worse than before", "New bugs", "cease"))


@pytest.mark.models
def test_a_run_that_tested_nothing_or_another_rule_fixes_nothing(command, run):
    assert (run("old", "deaf", "--calls 1"), run("down", "leaves_at_once", "--calls 1")) == (1, 2)
    assert compared(command, "old down")[:2] == (2, "Not tested. 0 new bugs, 0 remaining, 1 not retested, 0 fixed.")

    shutil.copytree("old", "other-voice")
    plan = json.loads(Path("other-voice/run.json").read_text())
    plan["scenarios"][0]["caller"]["voice"] = "john"
    Path("other-voice/run.json").write_text(json.dumps(plan))
    assert run("mended", "mended", "--calls 1") == 0
    assert "The `voice` of" in compared(command, "other-voice mended")[2]

    for folder, fingerprint in (("old", "before"), ("mended", "edited")):
        plan = json.loads(Path(folder, "run.json").read_text())
        own = {"own": {"source": "own.py:change", "fingerprint": fingerprint}}
        plan["scenarios"][0] |= {"effects": ["own"], "custom_effects": own}
        shutil.copytree(folder, fingerprint)
        Path(fingerprint, "run.json").write_text(json.dumps(plan))
    assert "The `custom_effects` of" in compared(command, "before edited")[2]

    policy = Path("policy.yaml")
    policy.write_text(policy.read_text().replace("never: requests_payment", "never: states_balance", 1))
    assert run("<b>lax", "deaf", "--calls 1") == 0
    _, counts, output = compared(command, "old <b>lax")
    assert "1 not retested" in counts and "The rule has changed." in output
    assert "<b>" not in Path("<b>lax/compare.html").read_text() + Path("<b>lax/compare.md").read_text()


@pytest.mark.models
def test_runs_of_the_first_release_compare_and_sweeps_are_refused(command):
    for name in ("run", "sweep"):
        shutil.copytree(Path(__file__).parents[1] / "compatibility" / "format-1" / "run", name)
    plan = json.loads(Path("sweep/run.json").read_text())
    Path("sweep/run.json").write_text(json.dumps(plan | {"options": plan["options"] | {"strategy": "sweep"}}))
    assert "0 new bugs, 1 remaining" in compared(command, "run run")[1]
    code, output = command("compare run sweep")
    assert code == 2 and "sweep --baseline" in output


def test_the_interval_of_a_difference_is_newcombes():
    found = difference_of_shares(TaskCounts(succeeded=48, wrong=32), TaskCounts(succeeded=56, incomplete=14))
    assert found == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("calls", "added_ms", "meaning"), [(20, 400, "slower"), (20, -400, "faster"), (20, 10, "chance"), (3, 400, "few")]
)
def test_a_change_in_latency_is_told_from_chance(calls, added_ms, meaning):
    before = [[900 + 20 * call, 1000 + 20 * call] for call in range(calls)]
    after = [[reply_ms + added_ms for reply_ms in call] for call in before]
    change = latency_change("median", before, after, 0.5).change
    assert change.startswith(f"{added_ms:+} ms") and meaning in change


@pytest.mark.models
def test_a_health_check_that_was_loosened_fixes_nothing(command, run):
    assert run("old", "writes_markdown", "--calls 1") == 1
    Path("haize-voice.yaml").write_text("health: {agent-speaks-formatting: {ignore: call you again}}")
    assert run("lax", "writes_markdown", "--calls 1") == 0
    _, counts, output = compared(command, "old lax")
    assert "1 not retested, 0 fixed" in counts and "tuned differently" in output
