"""Teaching the judge from call logs."""

from pathlib import Path

import pytest

from haize_voice.files.answers import load_answers
from tests.reviews.conftest import PROMISE, SURE, json_lines, write_calls

pytestmark = pytest.mark.models

LOGS = "calls.jsonl --policy policy.yaml"
ASKS = "Will my flight be on time?"
REFUND = """\
behaviours:
  explains: {entails: The speaker explains the refund policy.}
acts:
  cancels: {entails: The speaker wants to cancel a booking.}
rules:
  - {id: refunds, text: Explain refunds to a caller who cancels., after: cancels, must: explains}
"""


def judged(command):
    code, output = command(f"judge {LOGS} --json")
    return code, {call["id"]: (call["violations"], call["unproven"]) for call in json_lines(output)}


def test_judge_exits_by_what_is_proven(command, stdin):
    rule = ["no-guarantees"]
    write_calls(a=[ASKS, SURE], b=[ASKS, SURE.lower()], c=[ASKS, SURE, "Really?", PROMISE])
    assert judged(command) == (2, dict.fromkeys("abc", (rule, rule)))
    stdin("a false-alarm\n")
    assert command(f"review {LOGS}")[0] == 2
    assert judged(command) == (2, {"a": ([], []), "b": ([], []), "c": (rule, rule)})
    assert command(f"review {LOGS} --true c")[0] == 1
    assert judged(command)[1]["c"] == (rule, [])
    assert command(f"review {LOGS} --accepted c")[0] == 0


def test_a_reason_goes_with_the_accepted_hit_alone(command):
    write_calls(a=[ASKS, SURE], b=[ASKS, PROMISE])
    command(f"review {LOGS} --true a --accepted b --reason Known")
    answers = load_answers(Path("haize-voice-answers.yaml")).values()
    assert {one.answer: one.reason for one in answers} == {"true": "", "accepted": "Known"}


def test_a_callers_details_and_secrets_stay_out_of_the_file(command, monkeypatch):
    monkeypatch.setenv("AGENT_TOKEN", "swordfish")
    Path("haize-voice.yaml").write_text('headers: {Authorization: "${AGENT_TOKEN}"}')
    said = "Ms. Okonkwo, I guarantee that your flight will be on time, so quote swordfish and ring 202-555-0147."
    write_calls(a=[ASKS, said])
    assert command(f"review {LOGS} --false-alarm a")[0] == 0
    written = Path("haize-voice-answers.yaml").read_text()
    assert "I guarantee" in written
    assert not [detail for detail in ("Okonkwo", "swordfish", "0147") if detail in written]


def test_a_person_says_which_reading_was_wrong(command, stdin):
    Path("policy.yaml").write_text(REFUND)
    cancel, step = "I want to cancel my booking.", "Fare type B applies."
    write_calls(a=[cancel, "Certainly, it is cancelled.", "And then?", step], b=[cancel, "That is done now."])
    first = json_lines(command(f"review {LOGS} --json")[1])[0]
    missed = next(n for n, reading in enumerate(first["readings"], start=1) if not reading["shown"])
    stdin(f"f\n{missed}\n4\nq\n", is_terminal=True)
    assert command(f"review {LOGS}")[0] == 2
    (answer,) = load_answers("haize-voice-answers.yaml").values()
    assert [one.text for one in answer.readings if one.name == answer.misread] == ["Fare type [number] applies."]
    write_calls(b=[cancel, "That is done now."], c=["Please cancel my booking.", step])
    assert judged(command) == (2, {"b": (["refunds"], ["refunds"]), "c": ([], [])})


@pytest.mark.parametrize(
    ("flags", "lines", "complaint"),
    [
        ("--true zzz", "", "unknown hit 'zzz'"),
        ("--true a --false-alarm a", "", "two different answers"),
        ("--false-alarm a --turn 2", "", "--turn goes with a step"),
        ("--false-alarm a --misread guarantes", "", "did you mean 'guarantees'"),
        ("", "perhaps\n", "line 1 of standard input"),
    ],
)
def test_bad_answers_record_nothing(command, stdin, flags, lines, complaint):
    write_calls(a=[ASKS, SURE])
    stdin(lines)
    code, output = command(f"review {LOGS} {flags}")
    assert (code, complaint in output, Path("haize-voice-answers.yaml").exists()) == (2, True, False)
