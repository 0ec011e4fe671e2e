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
    "My PIN is 1984.": "My pin is one nine eight four.",
    "case AB-1042": "case A B, one zero four two",
    "3-5 business days": "three to five business days",
    "1,200 people and 1250 days": "one thousand two hundred people and one thousand two hundred fifty days",
    "I can pay 1250 today": "I can pay one thousand two hundred fifty today",
    "the balance is 1250.40.": "the balance is one thousand two hundred fifty dollars and forty cents.",
    "chapter 7, 1/2 of it": "chapter seven, one half of it",
    "Call at 5.30 or 6.15 pm.": "Call at five thirty or six fifteen PM.",
    "It expires 08/29, or 08/2029.": "It expires oh eight, twenty-nine, or August twenty twenty-nine.",
    "10.25 kg, 1 lb, version 2.10": "ten point two five kilograms, one pound, version two point one zero",
    "58 Birch Dr., Apt. 6": "fifty-eight Birch Drive, apartment six",
    "Ask Dr. Lee on Cedar Ave. in St. Louis, MO.": "Ask Doctor Lee on Cedar Avenue in Saint Louis, Missouri.",
    "I live on Elm St. It's near.": "I live on Elm Street. It's near.",
    "Walter Cole III and Ann Lee Jr.": "Walter Cole the third and Ann Lee Junior.",
    "kim_ross@example.com": "kim underscore ross, at example dot com",
    "j-hart42@x.org.": "J dash hart four two, at X dot org.",
    "Park, P-A-R-K": "Park, P A R K",
    "It's 7KXT204, 94100.": "It's seven, K X T, two zero four, nine four one zero zero.",
    "sort code 10-12-24": "sort code one zero, one two, two four",
    "No figures, Mr. May.": "No figures, Mr. May.",
    "Jan is on a march.": "Jan is on a march.",
}


@pytest.mark.parametrize(("written", "spoken"), READINGS.items())
def test_figures_become_words_once(written, spoken):
    assert to_spoken(written) == to_spoken(spoken) == spoken
