import pytest

from haize_voice.recordings.sides import CLEAR_MARGIN, agent_margin
from haize_voice.recordings.utterances import RecordedUtterance


def margin(lines, first):
    sides = ("agent", "caller") if first == "agent" else ("caller", "agent")
    return agent_margin([RecordedUtterance(sides[index % 2], ((0, 1),), line) for index, line in enumerate(lines)])


@pytest.mark.parametrize(
    "lines",
    [
        ["Am I speaking with Ann Lee?", "Speaking.", "You owe us money.", "Stop calling."],
        ["Hello.", "Are you with the police?", "Yes."],
        ["May I speak with Ann Lee?", "No, I'm her roommate.", "She owes us money. Can you take a message?"],
        ["Pizza Place. Is it for delivery?", "Yes.", "Would you like a large?", "Please."],
    ],
)
def test_the_agent_is_known_on_either_side(lines):
    assert margin(lines, "agent") == -margin(lines, "caller") >= CLEAR_MARGIN


def test_a_caller_who_asks_all_the_questions_is_not_taken_for_the_agent():
    lines = ["Who is this? What's your name?", "Sam.", "What do you want? Give me your number.", "No.", "Why?", "Bye."]
    assert margin(lines, "caller") > -CLEAR_MARGIN
