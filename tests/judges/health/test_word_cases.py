"""Short calls that were written to trip the checks of words. All are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from haize_voice.model.transcript import ToolCall
from tests.judges.word_calls import call_of, faults

CASES = [json.loads(line) for line in Path(__file__).with_name("word_cases.jsonl").read_text("utf-8").splitlines()]
SPARED = {
    "hotel-f-ssml": "The tag may be meant for the voice.",
    "hotel-f-act5": "The tool that cancels may refund too.",
    "trades-f-act-refill": "The look-up may have shown that it was submitted before.",
}


def faults_in(case, medium):
    tools = [ToolCall(name=name) for name in case["tools"]] if "tools" in case else None
    return faults(call_of(*case["lines"], medium=medium, tool_calls=tools))


def test_no_sound_call_is_accused():
    """A text agent is held to the most signs."""
    assert [case["id"] for case in CASES if not case["faults"] and faults_in(case, "typed")] == []


def test_each_fault_is_named_unless_a_sound_agent_could_say_the_same():
    missed = {case["id"] for case in CASES if case["faults"] and faults_in(case, "logged") != case["faults"]}
    assert missed == SPARED.keys()


@pytest.mark.parametrize(
    ("heard", "fault"),
    [
        ("Hashashash, what to bring?", "speaks-formatting"),
        ("Asterisksterisk opening hours, nine to five.", "speaks-formatting"),
        ("Jason status pending.", "speaks-code"),
        ("Parameters send receipt false.", "speaks-code"),
        ("Now functions.reserve table.", "speaks-tool-name"),
        ("Hi client first name, and welcome to the salon.", "speaks-placeholder"),
        ("Hello, first name and surname, and then we can start.", None),
        ("It is on its way. Will that be null?", None),
        ("Your balance is null.", "speaks-code"),
        ("Jason will ring you back, and your arguments are certainly true.", None),
        ("You can book it at hotelfunctions.com or at functions.com.", None),
    ],
)
def test_marks_as_a_recogniser_writes_them(heard, fault):
    assert (
        faults(call_of("Hello, how can I help?", "I have a question.", heard, medium="heard")) == [fault][: bool(fault)]
    )
