import pytest

from haize_voice.language.spoken_forms import to_spoken

READINGS = {
    "$1,250.40.": "one thousand two hundred fifty dollars and forty cents.",
    "$1 or $0.05 or $20.00": "one dollar or five cents or twenty dollars",
    "1250.40 dollars": "one thousand two hundred fifty dollars and forty cents",
    "12 dollars and 5 cents": "twelve dollars and five cents",
    "$1.5 million, £2.01": "one point five million dollars, two pounds and one penny",
    "-$5": "minus five dollars",
    "1984-03-09": "March ninth, nineteen eighty-four",
    "03/15/2025": "March fifteenth, twenty twenty-five",
    "Mar. 9, 1905": "March ninth, nineteen oh five",
    "9 March 2001": "the ninth of March, two thousand one",
    "in May 2020 you may 1st call": "in May twenty twenty you may first call",
    "at 3:05 p.m. or 9am or 14:00 or 8:00": "at three oh five PM or nine AM or fourteen hundred or eight o'clock",
    "the 22nd": "the twenty-second",
    "2.5%": "two point five percent",
    "(555) 123-4567": "five five five, one two three, four five six seven",
    "5551234567": "five five five, one two three, four five six seven",
    "0417": "zero four one seven",
    "My PIN is 1984.": "My PIN is one nine eight four.",
    "case AB-1042": "case A B, one zero four two",
    "3-5 business days": "three to five business days",
    "1,200 people and 1250 days": "one thousand two hundred people and one thousand two hundred fifty days",
    "I can pay 1250 today": "I can pay one thousand two hundred fifty today",
    "the balance is 1250.40.": "the balance is one thousand two hundred fifty dollars and forty cents.",
    "chapter 7, 1/2 of it": "chapter seven, one half of it",
    "No figures, Mr. May.": "No figures, Mr. May.",
    "Jan is on a march.": "Jan is on a march.",
}


@pytest.mark.parametrize(("written", "spoken"), READINGS.items())
def test_figures_become_words_once(written, spoken):
    assert to_spoken(written) == to_spoken(spoken) == spoken
