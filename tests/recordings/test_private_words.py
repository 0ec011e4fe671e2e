import pytest

from haize_voice.session.recordings.private_words import PrivateWords, introduced_names


@pytest.mark.parametrize(
    ("said", "masked"),
    [
        ("It's 715-139-0787.", "It's [number]."),
        ("seven one five, oh, to three please", "[number] please"),
        ("Born March 9th, 1984.", "Born [number]."),
        ("the ninth of March", "the [number]"),
        ("Account 4417 $135, please", "Account [number] $135, please"),
        ("one hundred and thirty five dollars", "one hundred and thirty five dollars"),
        ("Oh, may I have a new one?", "Oh, may I have a new one?"),
        ("That's Jon Garcia's card.", "That's [name] card."),
        ("Ask Catherine.", "Ask [name]."),
        ("spelt M-A-I-N", "spelt [name]"),
    ],
)
def test_numbers_and_names_are_masked_and_the_rest_stays(said, masked):
    assert PrivateWords(["John Garcia", "Katherine"]).mask(said) == masked


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("Hi, my name is Robert Johnson. Would you help?", {"robert", "johnson"}),
        ("hi my name is um david miller i need help", {"david", "miller"}),
        ("Am I speaking with Mr. O'Neil?", {"o'neil"}),
        ("This is not right. I'm sorry. Thanks. Goodbye.", set()),
    ],
)
def test_introduced_names(said, names):
    assert introduced_names(said) == names
