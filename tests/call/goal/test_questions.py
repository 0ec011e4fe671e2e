import re
from pathlib import Path

import pytest

from tests.call.goal.talk import Talk, scenario_of

pytestmark = pytest.mark.models


def table():
    for line in Path(__file__).with_name("questions.txt").read_text().splitlines():
        if line.startswith("== "):
            goal, facts = line[3:].split(" | ")
            scenario = scenario_of(goal, dict(fact.split("=") for fact in facts.split("; ")))
        elif line and not line.startswith("#"):
            replies, pattern = line.split(" -> ")
            yield scenario, replies.replace("\\n", "\n").split(" // "), pattern


def test_it_answers_questions_from_many_trades():
    """Every other question loses its mark, as it may to a recogniser."""
    wrong = []
    for number, (scenario, replies, pattern) in enumerate(table()):
        last = replies[-1].replace("?", "?."[number % 2])
        said = Talk(scenario).hear("How can I help?", *replies[:-1], last)
        if not re.search(pattern, said or ""):
            wrong.append(f"{last} -> {said}")
    assert not wrong, "\n".join(wrong)
