from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.language.number_words import CARDINALS, MONTHS, ORDINALS, SCALES
from haize_voice.language.spoken_forms import to_spoken
from haize_voice.language.written_forms import find_amounts, find_dates, find_numbers, normalise

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

AMOUNTS = {
    "twelve fifty and forty cents": "1250.40",
    "Your balance is $1,250.40.": "1250.40",
    "one thousand ninety-five dollars and seventy-five cents": "1095.75",
    "one thousand, two hundred and fifty dollars, and forty cents": "1250.40",
    "twelve hundred fifty dollars forty": "1250.40",
    "twelve hundred and forty cents": "1200.40",
    "$1,250 and 40 cents": "1250.40",
    "$1,250.00 and $0.40": "1250.40",
    "$12.50 and 40 cents": "1250.40",
    "$1,250.40 cents": "1250.40",
    "that comes to 1,250.40": "1250.40",
    "fifteen bucks": "15",
    "a grand": "1000",
    "two and a half grand": "2500",
    "half a grand": "500",
    "a couple hundred dollars": "200",
    "$1.5k": "1500",
    "$2 million": "2000000",
    "a hundred and five dollars a month": "105",
    "one fifty dollars": "150",
    "one oh five dollars": "105",
    "two fifty-dollar payments": "50",
    "3 payments of $50": "50",
    "make 2 $50 payments": "50",
    "a dollar fifty": "1.50",
    "ninety-nine cents": "0.99",
    "USD 40": "40",
    "40 US dollars": "40",
    "£7.05": "7.05",
    "between one hundred and two hundred dollars": "200",
    "$50 and $20": "50 20",
    "fifty dollars, twenty dollars": "50 20",
    "on march ninth fifty dollars will be taken": "50",
    "fifty dollars thirty days from now": "50",
    "oh fifty dollars": "50",
    "card ending 4417 for $50": "50",
    "account 4417 fifty dollars": "50",
    "I can do fifty today": "50",
    "your balance is twelve fifty": "1250",
    "you owe twelve fifty forty": "1250.40",
    "I can pay in 30 days": "",
    "I can pay 30 percent": "",
    "we can do one thing": "",
    "a grand total": "",
    "call 555-123-4567 at 3.30 p.m. on March 9, 1984": "",
}
DATES = {
    (1984, 3, 9): [
        "the ninth of March, eighty-four", "3/9/84", "three nine nineteen eighty four", "March 9th, 1984.",
        "1984-03-09", "03/09/1984", "3.9.84", "3-9-1984", "9 March 1984", "Mar. 9, '84", "march the ninth of 84",
        "oh three oh nine eighty four", "zero three zero nine one nine eight four", "03091984", "3, 9, 1984",
        "born 391984", "march nine nineteen eighty-four", "March 9th. 1984", "three nine eighty four", "39 1984",
        "three slash nine slash eighty four", "march ninth nineteen hundred and eighty four", "March 9,1984",
        "it's march ninth one nine eight four", "1984, March 9th",
        "date of birth 3 9 84 zip 90210", "March 9th, 1984 is my birthday, 4417 my pin", "born 030984",
        "March, 9, 19, 84", "March ninth, um, nineteen eighty-four",
    ],
    (2001, 3, 20): ["march twenty two thousand one", "March twentieth two thousand and one", "3/20/01"],
    (1905, 12, 25): ["december twenty fifth nineteen oh five", "25/12/1905", "twelve twenty five nineteen oh five"],
    (1990, 11, 22): ["eleven twenty two ninety", "November twenty-second, ninety", "the 22nd of November 1990"],
    (2025, 5, 2): ["May second twenty twenty five", "the second of may 2025"],
    (None, 3, 9): ["March 9", "on 3/9", "on march ninth fifty dollars", "March 9th, 10 am", "the 9th of March."],
}  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), AMOUNTS.items())
def test_amounts(text, expected):
    assert find_amounts(text) == [Decimal(amount) for amount in expected.split()]


@pytest.mark.parametrize(("text", "expected"), [(text, date) for date, texts in DATES.items() for text in texts])
def test_dates(text, expected):
    assert find_dates(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "you may first want to check", "the first may be late", "one two three four", "my pin is 1234", "555-123-4567",
        "February 30, 1984", "March twenty twenty five", "in March 1984", "$12.10", "open 24/7", "1/2 of it",
        "twelve fifty and forty cents", "five five five one two three four", "account 121984", "born 1984",
    ],
)  # fmt: skip
def test_other_numbers_are_not_dates(text):
    assert find_dates(text) == []


@pytest.mark.parametrize(
    ("expected", "forms"),
    [
        ("0417", ["0417", "oh four one seven", "0-4-1-7", "zero, four, one, seven", "oh four seventeen"]),
        ("5550142", ["555-0142", "triple five oh one four two", "five five five, zero one four two"]),
        ("at 3:30 pm", ["at 3:30 p.m.", "At three thirty PM", "at 3.30pm"]),
        ("the 21st", ["the twenty-first", "The 21st."]),
        ("2.5 percent", ["2.5%", "two point five per cent", "two and a half percent"]),
        ("3 5 days", ["3-5 days"]),
        ("15 50", ["fifteen, fifty"]),
        ("oh i can't wait a second", ["Oh, I can’t wait a second!"]),
        ("jose", ["José"]),
    ],
)
def test_each_number_has_one_normal_form(expected, forms):
    assert [normalise(form) for form in forms] == [expected] * len(forms)


def test_numbers_come_in_order():
    found = find_numbers("Two payments of $7.50 by March 9, 2027, card four four one seven")
    assert found == [2, Decimal("7.50"), 9, 2027, 4417]


@seeded
@given(st.integers(1, 10**11), st.booleans())
def test_money_survives_being_spoken(cents, punctuated):
    amount = Decimal(cents) / 100
    spoken = to_spoken(f"It is ${amount:,.2f}, thanks.")
    assert find_amounts(spoken if punctuated else spoken.replace(",", "").replace("-", " ")) == [amount]


@seeded
@given(
    st.dates().map(lambda day: day.replace(year=1904 + day.year % 47 * 4)),
    st.sampled_from(["%F", "%m/%d/%Y", "%d %B %Y"]),
)
def test_dates_survive_being_spoken(day, layout):
    written = day.strftime(layout)
    unpunctuated = to_spoken(written).replace(",", "").replace("-", " ")
    assert find_dates(written) == find_dates(unpunctuated) == [(day.year, day.month, day.day)]


@seeded
@given(st.text("0123456789", min_size=3, max_size=5))
def test_a_pin_survives_being_spoken(pin):
    assert normalise(to_spoken(f"My PIN is {pin}.")) == f"my pin is {pin}"


PIECES = [*CARDINALS, *ORDINALS, *SCALES, *MONTHS, *"$,./-:%", "hundred", "and", "a", "half", "oh", "point", "cents"]
PIECES += ["dollars", "double", "pm", "0", "12", "1984", "3.5", "9" * 40, "1" * 5000, "of", "the", "pay", "born"]


@seeded
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_any_text_can_be_read_and_spoken(text):
    assert all(number >= 0 for number in find_numbers(text) + find_amounts(text))
    assert all(1 <= date.month <= 12 for date in find_dates(text))
    assert not set(to_spoken(text)) & set("0123456789")


@pytest.mark.timeout(5)
@pytest.mark.parametrize(("scale", "figure"), [("hundred", 100), ("thousand", 1000)])
def test_a_scale_word_after_an_ordinal_is_a_number_of_its_own(scale, figure):
    assert normalise(f"the first {scale} dollars") == f"the 1st {figure} dollars"
