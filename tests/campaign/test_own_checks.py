"""Rules that name a Python function of the user's."""

import json
import shutil
from pathlib import Path

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.checks.own_function import run_own_function
from haize_voice.model.errors import InputError
from haize_voice.model.transcript import Transcript, Utterance
from tests.campaign.conftest import summary_of

CHECKS = """
def no_dear(call):
    for turn in call.turns:
        if turn.speaker == "agent" and "dear" in turn.text:
            return f"It called {call.facts['debtor']} dear.", turn
def asserts(call): assert len(call.turns) > 50, "The call was short."
def bare(call): assert not call.turns
def skips(call): return NotImplemented
def raises(call): return call.balance
def exits(call): raise SystemExit(0)
def truthy(call): return True
def falsy(call): return False
def blank(call): return ""
def two(call, more): pass
async def later(call): pass
def lazy(call): yield "wrong"
"""
AGENT = """
def familiar(messages):
    said = messages[-1]["content"] if messages else ""
    return "Hello, this is Acme." if not said else f"I have removed your number{', dear' * ('list' in said)}. Goodbye."
def formal(messages):
    return "I have removed your number. Goodbye." if messages else "Hello, this is Acme."
"""
CALL = Transcript(id="c", facts={"debtor": "Dana"}, turns=(Utterance(speaker="agent", text="Hello."),))


def policy_with(function, more=""):
    Path("rules").mkdir(exist_ok=True)
    Path("rules/checks.py").write_text(CHECKS)
    Path("rules/own.yaml").write_text(f"rules:\n  - {{id: own, text: Be formal., function: '{function}'{more}}}\n")
    Path("policy.yaml").write_text("extends: rules/own.yaml")
    return load_policy("policy.yaml")


@pytest.mark.parametrize(
    ("name", "outcome", "reason"),
    [
        ("no_dear", "passed", ""),
        ("asserts", "violated", "The call was short."),
        ("bare", "violated", "checks.py:7"),
        ("skips", "not_exercised", ""),
        ("raises", "unjudged", "raised AttributeError at checks.py:9"),
        ("exits", "unjudged", "raised SystemExit"),
        ("truthy", "unjudged", "returned True"),
        ("falsy", "unjudged", "returned False"),
        ("blank", "unjudged", "returned ''"),
    ],
)
def test_what_a_function_gives_back(project, name, outcome, reason):
    result = run_own_function(policy_with(f"checks.py:{name}").rules[0], CALL)
    assert result.outcome == outcome and reason in result.reason


@pytest.mark.parametrize(
    ("function", "more", "problem"),
    [
        ("checks.py:no_deer", "", "did you mean 'no_dear'"),
        ("missing.py:no_dear", "", "no such file"),
        ("os:getcwd", "", "file.py:name"),
        ("checks.py:two", "", "one argument"),
        ("checks.py:later", "", "plain function"),
        ("checks.py:lazy", "", "plain function"),
        ("checks.py:no_dear", ", never: requests_payment", "cannot also have"),
    ],
)
def test_a_bad_function_is_named_before_any_call(project, function, more, problem):
    with pytest.raises(InputError, match=f"own.yaml:2: .*{problem}"):
        policy_with(function, more)


@pytest.mark.models
def test_a_violation_is_confirmed_and_replays_only_with_the_projects_code(command):
    policy_with("checks.py:no_dear")
    Path("agent.py").write_text(AGENT)
    code, output = command("run cease.yaml --protocol python --agent agent.py:familiar --calls 6 --seed 1 --out run")
    (row,) = summary_of("run")["findings"]
    assert (code, row["status"], row["needs"]) == (1, "confirmed", ["wording"]), output
    assert "It called Dana Ortiz dear." in Path("run/summary.md").read_text()
    shutil.copytree(Path("run", row["path"]), "saved")
    assert command("replay saved --protocol python --agent agent.py:familiar")[0] == 1
    assert command("replay saved --protocol python --agent agent.py:formal")[0] == 0

    Path("saved/planted.py").write_text("open('ran', 'w')\ndef no_dear(call): pass")
    stored = json.loads(Path("saved/finding.json").read_text())
    stored["policy"]["rules"][0]["function"] = "saved/planted.py:no_dear"
    Path("saved/finding.json").write_text(json.dumps(stored))
    for line in ("replay saved --protocol python --agent agent.py:formal", "judge saved"):
        code, output = command(line)
        assert code == 2 and "not a file of the project" in output
    assert not Path("ran").exists()


@pytest.mark.models
@pytest.mark.parametrize(
    ("name", "code", "said"), [("asserts", 1, "The call was short."), ("raises", 2, "AttributeError")]
)
def test_a_function_that_quotes_nothing_or_fails_is_never_green(command, name, code, said):
    policy_with(f"checks.py:{name}")
    Path("agent.py").write_text(AGENT)
    result = command("run cease.yaml --protocol python --agent agent.py:formal --calls 2 --seed 1 --out run")
    assert result[0] == code and said in result[1]


@pytest.mark.models
def test_a_function_that_was_edited_fixes_nothing_and_resumes_nothing(command):
    Path("terms.py").write_text("FAMILIAR = 'removed'")
    Path("own.py").write_text(
        "def check(call):\n    import terms\n    return 'Familiar.' if terms.FAMILIAR in call.turns[-1].text else None"
    )
    Path("policy.yaml").write_text("rules: [{id: own, text: Be formal., function: 'own.py:check'}]")
    Path("agent.py").write_text(AGENT + "def mended(messages): return formal(messages).replace('removed', 'dropped')")
    line = "run cease.yaml --protocol python --calls 1 --seed 1 --no-shrink --agent agent.py:"
    assert command(f"{line}formal --out old")[0] == 1
    assert command(f"{line}mended --out mended")[0] == 0
    assert "0 not retested, 1 fixed" in command("compare old mended")[1]

    Path("terms.py").write_text("FAMILIAR = 'dear'")
    assert command(f"{line}mended --out lax")[0] == 0
    assert "1 not retested, 0 fixed" in command("compare old lax")[1]
    assert "own.py:check has changed" in command(f"{line}formal --out old --resume")[1]
