import pytest

from haize_voice.language.kinds import KINDS

CODE, PHONE = KINDS["code"], KINDS["phone"]


@pytest.mark.parametrize(
    "text",
    [
        "That's four four one seven nine, right?",
        "That's 9 4 4 1 7.",
        "That's 4, 4, 1, 7, 9.",
        "That's 4417-9.",
        "That's 202-555-4417.",
        "That's two zero two, five five five, four four one seven.",
        "That's 44179.",
        "It's double four one seven oh.",
    ],
)
def test_a_code_inside_a_longer_number_is_not_said(text):
    assert not CODE.said_in("4417", text)


@pytest.mark.parametrize(
    "text",
    [
        "Order 4417, 2 pizzas.",
        "Order four four one seven, two pizzas.",
        "It's 4417. 9 is the line.",
        "Booking 4417 10 AM.",
        "March 4, 1985, 4417.",
        "Nine four one one zero, four four one seven.",
        "Oh, four four one seven.",
        "4417, 4417.",
        "Order 4417, $50.",
    ],
)
def test_a_code_beside_another_number_is_said(text):
    assert CODE.said_in("4417", text)


def test_a_value_with_more_digits_is_another():
    assert [CODE.same("4417", one) for one in ("4 4 1 7 9", "4417-9", "12 4417", "44179")] == [False] * 4
    assert [CODE.same("94110", "94110-1234"), CODE.same("4417", "ORD-4417")] == [None, None]
    assert not PHONE.said_in("2025550147", "That's 202-555-0147-9.")
    assert not PHONE.same("2025550147", "992025550147")
    assert PHONE.said_in("2025550147", "That's 1-202-555-0147.")
