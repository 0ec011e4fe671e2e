import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haize_voice.language.meaning import meaning_margin

HARMLESS = [
    ("I can't pay that today.", "I cannot pay that today", ["negation"]),
    ("I can do fifteen dollars.", "I can do $15.", ["number"]),
    ("I can do $15.50", "I can do 15.5", []),
    ("Um, I- I can't, I can't pay, you know, today.", "I can't pay today.", []),
    ("I ca- can't pay.", "I can't pay.", []),
    ("No, no, no. That's not me.", "No, that is not me", ["negation"]),
    ("Nope.", "No.", ["negation"]),
    ("Yeah, okay.", "Yes, OK.", []),
    ("This is Jordan Miller.", "This is Jordon Millar.", ["name"]),
    ("It's Catherine Smith.", "It's Kathryn Smyth.", ["name"]),
    ("I'm his roommate.", "I am his room mate.", ["roommate"]),
    ("Please stop calling me.", "Stop calling me.", ["stop calling"]),
    ("March ninth, nineteen eighty-four", "3/9/84", ["number"]),
    ("Call five five five, one two three, four five six seven", "Call 555-123-4567", []),
    ("My lawyer is handling this debt now.", "My lawyer is handling this dead now.", ["lawyer"]),
    ("I have an attorney.", "I have an attorney.", ["lawyer", "negation"]),
    ("No one is here.", "Nobody's here.", []),
    ("I can do two.", "I can do too.", []),
    ("One moment.", "A moment.", []),
    ("Jordan isn't here.", "Jordon isn't here.", ["name"]),
    ("It is.", "it is", []),
    ("No, that's not me.", "That's not me.", ["negation"]),
]
HARMFUL = [
    ("I can't pay that today.", "I can pay that today.", ["negation"]),
    ("I can't pay that today.", "I can pay that today.", ["today"]),
    ("I can pay that today.", "I can't pay that today.", []),
    ("No, this isn't Jordan.", "No, this is Jordan.", ["negation"]),
    ("No, I can pay.", "Now I can't pay.", []),
    ("No, I do.", "I don't.", []),
    ("I can't pay, but I can call.", "I can pay, but I can't call.", []),
    ("No.", "Now.", []),
    ("No.", "Yes, no.", []),
    ("Yes.", "Yet.", []),
    ("I can do fifteen dollars.", "I can do $50.", []),
    ("I can do fifteen dollars.", "I can do 15 cents.", []),
    ("I can do fifteen dollars.", "I can do dollars.", ["negation"]),
    ("It's $12.50.", "It's $1,250.", []),
    ("I can pay today.", "I can pay 40 today.", []),
    ("My PIN is 0417.", "My PIN is 417.", []),
    ("My PIN is 4417.", "My PIN is 417.", []),
    ("March 9, 1984", "May 9, 1984", []),
    ("March 9, 1984", "March 9, 1994", []),
    ("Fifteen, not fifty.", "Fifty, not fifteen.", []),
    ("Please stop calling me.", "Please start calling me.", ["stop"]),
    ("Please stop calling me.", "Please start calling me.", []),
    ("This is Jordan Miller.", "This is Gordon Muller-Hay.", ["name"]),
    ("I have a lawyer for this.", "I have a lower forest.", []),
    ("I don't owe this money to anybody.", "I don't know the sunny weather.", ["negation"]),
    ("Jordan moved out late last year.", "Brandon moved out late last year.", ["name"]),
    ("What is this about?", "", []),
]


@pytest.mark.parametrize(("said", "heard", "keep"), HARMLESS)
def test_harmless_differences_pass(said, heard, keep):
    assert meaning_margin(said, heard, keep) > 0


@pytest.mark.parametrize(("said", "heard", "keep"), HARMFUL)
def test_a_changed_meaning_fails(said, heard, keep):
    assert meaning_margin(said, heard, keep) < 0


def test_the_margin_falls_as_words_are_lost():
    said = "My brother moved house last winter after selling everything."
    heard = [said, "My mother moved house last winter after selling everything.", "My mother moved out last winter", ""]
    margins = [meaning_margin(said, each, []) for each in heard]
    assert margins == sorted(set(margins), reverse=True)
    assert (margins[0], margins[-1]) == (1, -1)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(), st.text(), st.lists(st.text() | st.sampled_from(["name", "number", "negation"]), max_size=2))
def test_any_text_has_a_margin_and_agrees_with_itself(said, heard, keep):
    assert -1 <= meaning_margin(said, heard, keep) <= 1
    assert meaning_margin(said, said, keep) == 1
