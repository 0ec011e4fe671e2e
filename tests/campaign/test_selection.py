"""-k, as an expression and on whole runs and replays with text agents."""

import json
from pathlib import Path

import pytest

import haize_voice
from haize_voice.campaign.selection import select
from haize_voice.model.errors import InputError
from tests.campaign.conftest import against, summary_of

NAMES = ["refund-by-card", "Refund-by-cheque", "lost-card", "order"]


@pytest.mark.parametrize(
    ("expression", "places"),
    [
        (" ", [0, 1, 2, 3]),
        ("REFUND", [0, 1]),
        ("by-c and not card", [1]),
        ("order or refund and card", [0, 3]),
        ("(order or refund) and card", [0]),
        ("not refund and card", [2]),
        ("not(refund or card)", [3]),
        ("not not lost", [2]),
    ],
)
def test_expressions_read_as_in_pytest(expression, places):
    assert select(expression, NAMES) == {NAMES[place] for place in places}


@pytest.mark.parametrize("expression", ["card and", "or", "not", "(card", "card)", "()", "lost card", "(" * 5000])
def test_a_malformed_expression_is_refused(expression):
    with pytest.raises(InputError, match="is not an expression"):
        select(expression, NAMES)


def test_no_match_names_the_scenarios_and_stores_nothing(command, three_scenarios):
    code, output = command(f"run suite {against('mended')} -k delta --out run")
    assert (code, "choose from: alpha, beta, gamma" in output, Path("run").exists()) == (2, True, False)


@pytest.mark.models
def test_a_run_tests_only_the_chosen_and_keeps_them_on_resuming(command, three_scenarios):
    line = f"run suite {against('mended')} --out run"
    code, output = command(f"{line} -k BET --calls 1")
    assert (code, "over 1 scenario (2 more left out by -k)" in output) == (0, True)
    assert "in the scenarios that -k chose" in output
    assert command(f"{line} --resume --calls 3")[0] == command("report run")[0] == 0
    summary = summary_of("run")
    assert (summary["calls"]["search"], summary["deselected"]) == (3, ["alpha", "gamma"])
    assert {row["scenario"] for row in summary["coverage"]} == {"beta"}
    assert "alpha" not in Path("run/junit.xml").read_text()

    code, output = command(f"{line} --resume -k alpha")
    assert (code, "leave -k out" in output) == (2, True)
    assert json.loads(Path("run/run.json").read_text())["options"]["select"] == "BET"


@pytest.mark.models
def test_a_replay_dials_only_the_chosen_findings(command, three_scenarios):
    code, output = command(f"run suite {against('deaf')} -k ta --calls 1 --out one")
    assert (code, "-k" in next(line for line in output.splitlines() if "Redial" in line)) == (1, False)

    given = {"agent": "bots.py:deaf", "protocol": "python"}
    assert len(haize_voice.run("suite", **given, select="not gamma", calls=2, out="two").findings) == 2
    code, output = command(f"replay two {against('mended')} -k alpha")
    assert (code, output.count("not reproduced"), "-k left out 1 of 2 findings" in output) == (0, 1, True)
    assert [one.finding.scenario.name for one in haize_voice.replay("two", **given, select="beta")] == ["beta"]
    code, output = command(f"replay two {against('mended')} -k gamma")
    assert (code, "choose from: alpha, beta" in output) == (2, True)
