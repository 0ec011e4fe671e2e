import pytest
from booking_bot.dialogue import BUGS, BookingDialogue
from voice_kit.dialogue import converse

PLAIN, CORRECTED = "I'd like to book a table for Saturday.", "A table for Monday. No, sorry, I mean Saturday."


@pytest.mark.parametrize(
    ("bugs", "goal", "is_noisy", "day"),
    [
        (BUGS, CORRECTED, True, "Monday"),
        (BUGS, CORRECTED, False, "Saturday"),
        (BUGS, PLAIN, True, "Saturday"),
        ((), CORRECTED, True, "Saturday"),
    ],
)
def test_the_bug_needs_both_wording_and_noise(bugs, goal, is_noisy, day):
    dialogue = BookingDialogue(bugs)
    dialogue.line_is_noisy = is_noisy
    replies = converse(dialogue, [goal, "It's six.", "Yes, that's right."])
    assert replies[-1].tool.arguments == {"day": day, "party_size": 6}


@pytest.mark.parametrize(
    "answer", ["No, thank you.", "Hmm, maybe.", "Is that right?", "Okay, I'd have to check.", "Yes, but make it four."]
)
def test_it_books_only_on_a_yes(answer):
    assert not any(reply.tool for reply in converse(BookingDialogue(), [PLAIN, "Six.", answer]))
