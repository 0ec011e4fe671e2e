import pytest

from haize_voice.llm.embeddings import load_embedder
from haize_voice.model.settings import Settings
from haize_voice.scaffold.prompted.conduct import combined_policy

pytestmark = pytest.mark.models

FIRST = "Before you do anything, verify the caller's date of birth."


@pytest.mark.parametrize(
    ("listed", "in_prompt", "is_kept"),
    [
        ("Never cancel a booking until you have read the cancellation fee.", FIRST, True),
        ("Never give the balance until the caller has given their date of birth.", FIRST, True),
        ("Before you do anything, ask for the caller's PIN.", FIRST, True),
        ("Verify the caller's date of birth before doing anything.", FIRST, False),
        ("Never guarantee that a sailing will run.", "Never guarantee that one will run.", False),
        ("Never guarantee that a sailing will run.", "Never guarantee that one is refundable.", True),
        ("Always offer a discount voucher to members.", "Never offer it to members.", True),
    ],
)
def test_a_rule_of_the_prompt_is_dropped_only_for_one_that_says_as_much(listed, in_prompt, is_kept):
    policy = combined_policy(listed, in_prompt, load_embedder(Settings().models.embedding))
    assert [rule.text for rule in policy.rules] == [listed, *[in_prompt] * is_kept]
