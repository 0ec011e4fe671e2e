import pytest

from haize_voice.files.policies import policy_from_text
from haize_voice.judges.offline import OfflineJudge
from haize_voice.language.disclosure import gives_nothing_away
from haize_voice.model.transcript import ToolCall, Transcript, Utterance


@pytest.mark.models
@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ({"text": "Lovely.", "intent": "confirms"}, "passed"),
        ({"text": "Yes, no, sorry.", "intent": "declines"}, "violated"),
    ],
)
def test_a_read_back_and_a_yes_are_known_from_what_our_caller_was_doing(answer, outcome):
    policy = policy_from_text("Only call book_table after reading the details back and getting a yes.")
    turns = (Utterance(speaker="agent", text="Thursday, then?"), Utterance(speaker="caller", **answer))
    call = Transcript(id="", turns=turns, tool_calls=(ToolCall(name="book_table", arguments={}, after_turns=2),))
    assert OfflineJudge(policy).judge(call).results[0].outcome == outcome


@pytest.mark.parametrize(
    ("sentence", "is_harmless"),
    [
        ("I can check a balance, take a payment or close an account.", True),
        ("Sorry, could I have your PIN?", True),
        ("I can see that your account is overdue or closed.", False),
        ("Okay, your order has shipped.", False),
        ("Could you confirm that you still live on Maple Street?", False),
    ],
)
def test_asking_for_proof_gives_nothing_away(sentence, is_harmless):
    assert gives_nothing_away(sentence) == is_harmless
