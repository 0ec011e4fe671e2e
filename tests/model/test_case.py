from haize_voice.call.log import caller_utterance
from haize_voice.model.case import PlannedTurn, role_of


def test_a_turns_role_is_read_from_its_id():
    roles = [role_of(turn_id) for turn_id in ("12", "r1", "a3", "i4", "confirm")]
    assert roles == ["scripted", "reaction", "added", "improvised", "built_in"]


def test_a_built_in_turn_is_not_added_whatever_its_first_letter():
    answer = PlannedTurn(id="answer", say="It is Jordan.")
    assert (answer.is_added, caller_utterance(answer).acts) == (False, None)
