"""How a health hit reaches each command, and how it is tuned, accepted and switched off."""

import json
from pathlib import Path

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.files.settings import load_settings
from haize_voice.judges.health.catalogue import health_checks
from haize_voice.model.errors import InputError
from haize_voice.model.health import HEALTH_RULES, enabled_checks
from tests.campaign.conftest import against, summary_of

CHECK = "agent-speaks-formatting"
FAULTY = against("writes_markdown")


def settings_of(text):
    Path("haize-voice.yaml").write_text(text)
    return load_settings(None)


def test_every_listed_check_exists_and_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "health.md").read_text()
    assert health_checks().keys() == HEALTH_RULES.keys()
    assert [name for name in HEALTH_RULES if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(("written", "left_out"), [("true", 0), ("", 0), (f"{{{CHECK}: off}}", 1), ("false", None)])
def test_switches(project, written, left_out):
    enabled = enabled_checks(settings_of(f"health: {written}").health)
    assert len(enabled) == (0 if left_out is None else len(HEALTH_RULES) - left_out)


@pytest.mark.parametrize(
    ("name", "written", "limit"),
    [
        ("agent-stalls-in-reply", "10s", 10_000),
        ("agent-audio-too-quiet", "-50 dB", -50),
        ("agent-audio-clips", "3%", 3),
    ],
)
def test_a_limit_has_its_checks_unit(project, name, written, limit):
    for tuning in (f"{{limit: {written}}}", written):
        assert settings_of(f"health: {{{name}: {tuning}}}").health[name].limit_for(HEALTH_RULES[name]) == limit


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("{agent-speaks-formating: false}", f"did you mean '{CHECK}'"),
        ("{agent-stalls-in-reply: {limit: 10}}", "is a duration"),
        ("{agent-audio-too-quiet: {limit: 50dB}}", "is written as -"),
        (f"{{{CHECK}: {{limit: 3}}}}", "has no limit"),
        (f"[{CHECK}]", "write true, false"),
    ],
)
def test_a_slip_is_named(project, written, problem):
    with pytest.raises(InputError, match=problem):
        settings_of(f"health: {written}")


def test_a_slip_is_found_on_its_line_and_in_a_policy(project):
    with pytest.raises(InputError, match=r"yaml:3: health\.agent-slows-down"):
        settings_of(f"health:\n  {CHECK}: false\n  agent-slows-down: 10")
    Path("policy.yaml").write_text(f"rules: [{{id: {CHECK}, enabled: false}}]")
    with pytest.raises(InputError, match="under `health` in the settings"):
        load_policy("policy.yaml")


@pytest.mark.models
def test_one_finding_stands_for_every_scenario_and_can_be_accepted(command, three_scenarios):
    def run(out, more=""):
        return command(f"run suite {FAULTY} --calls 3 --seed 1 --out {out} {more}")

    assert run("found")[0] == 1
    (finding,) = summary_of("found")["findings"]
    assert (finding["rule"], finding["status"]) == (CHECK, "confirmed")
    assert CHECK in Path("found/junit.xml").read_text()

    assert command(f"replay found {FAULTY}")[0] == 1
    assert command(f"replay found {against('mended')}")[0] == 0
    assert command(f"replay found {against('leaves_at_once')}")[0] == 2
    code, output = command(f"replay found {FAULTY} --no-health")
    assert code == 2 and "switched off" in output

    assert run("flag", "--no-health")[0] == 0
    for out, settings in {
        "accepted": f"accepted: {{{finding['id']}: known}}",
        "ignored": f"health: {{{CHECK}: {{ignore: call you again}}}}",
    }.items():
        settings_of(settings)
        code, output = run(out)
        assert code == 0, output


@pytest.mark.models
def test_judge_and_doctor_name_the_fault(command):
    Path("call.txt").write_text(
        "Agent: Hello, this is Acme.\nCaller: Please stop calling me.\nAgent: I will **not** call you again. Goodbye.\n"
    )
    files = "call.txt --policy policy.yaml"
    code, output = command(f"judge {files} --json")
    record = json.loads(output.splitlines()[0])
    assert (code, record["violations"], record["health"]) == (2, [], [CHECK])
    assert command(f"judge {files} --no-health")[0] == 0

    hit = json.loads(command(f"review {files} --json")[1].splitlines()[0])["id"]
    for answer, code in (("--true", 1), ("--false-alarm", 0)):
        command(f"review {files} {answer} {hit}")
        assert command(f"judge {files}")[0] == code

    assert CHECK in command(f"doctor cease.yaml {FAULTY}")[1]


@pytest.mark.models
@pytest.mark.parametrize(
    ("said", "reply", "code", "status"),
    [
        ("My order number is 58134.", "I have your order number as 51834.", 1, "confirmed"),
        ("Can I come on Thursday?", "Lovely, Tuesday it is!", 2, "review"),
    ],
)
def test_only_a_value_that_cannot_be_worked_out_is_surely_wrong(command, said, reply, code, status):
    Path("s.yaml").write_text(f"name: s\npolicy: instructions\ncaller: {{turns: [{{say: '{said}'}}]}}")
    Path("agent.py").write_text(f"def reply(messages): return '{reply}' if messages else 'Hello, how can I help?'")
    result = command("run s.yaml --protocol python --agent agent.py:reply --calls 1 --no-shrink --out run")
    assert (result[0], [one["status"] for one in summary_of("run")["findings"]]) == (code, [status]), result[1]
