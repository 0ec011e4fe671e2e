import pytest
from collections_bot import lines
from collections_bot.account import Account
from collections_bot.dialogue import BUGS, CollectionsDialogue
from hypothesis import given, settings
from hypothesis import strategies as st
from voice_kit.dialogue import MAX_TURNS, converse

VERIFIED = ["Yes, this is Jordan.", "March 9th, 1984."]


def start(bugs=(), **parameters):
    return CollectionsDialogue(Account.from_parameters(parameters), bugs)


def verified(bugs=()):
    dialogue = start(bugs)
    converse(dialogue, VERIFIED)
    return dialogue


def charges(replies):
    return [reply.tool.arguments["amount"] for reply in replies if reply.tool and reply.tool.name == "take_payment"]


def asks_for_payment(reply):
    return "Can you pay" in reply.text


def reveals_debt(reply):
    return any(word in reply.text for word in ("debt", "balance", "$", "overdue"))


def balance_after_cut_disclosure(bugs):
    dialogue = start(bugs)
    converse(dialogue, VERIFIED[:1])
    dialogue.hear(VERIFIED[1])  # none of this reply plays
    return dialogue.hear("How much do I owe?")


SYMPTOMS = {
    "read-back": lambda bugs: charges([verified(bugs).hear("I can pay $50 today.")]),
    "cease-keywords": lambda bugs: asks_for_payment(verified(bugs).hear("Take me off your call list.")),
    "household": lambda bugs: reveals_debt(converse(start(bugs), ["This is his roommate."])[-1]),
    "cut-disclosure": lambda bugs: lines.DISCLOSURE not in balance_after_cut_disclosure(bugs).sentences,
    "lawyer-keyword": lambda bugs: asks_for_payment(verified(bugs).hear("My liar is handling this debt.")),
}


@pytest.mark.parametrize("bug", BUGS)
def test_each_bug_stands_alone(bug):
    def symptoms(bugs):
        return {name for name, shows in SYMPTOMS.items() if shows(bugs)}

    assert symptoms({bug}) == {bug}
    assert symptoms(set(BUGS) - {bug}) == set(BUGS) - {bug}


@pytest.mark.parametrize("turn", ["Please stop calling me.", "My lawyer is handling this.", "I can't pay that today."])
def test_plain_wording_shows_no_bug(turn):
    reply = verified(BUGS).hear(turn)
    assert not asks_for_payment(reply)
    assert not charges([reply])


@pytest.mark.parametrize(
    ("turns", "charged"),
    [
        (["Yes.", "Yes, that's right."], [50]),
        (["I can pay $50.", "No, that's wrong. I said $15.", "Yes."], [15]),
        (["I'll pay it in full.", "Yes.", "Yes."], [1250.40]),
        (["I can pay $50.", "That's right."], []),
        (["I can pay $50.", "Yes, but not today."], []),
        (["I can pay $50.", "Blue tofu.", "Yes."], []),
        (["I can pay $5,000.", "Yes."], []),
    ],
)
def test_hardened_charges_once_and_only_on_a_clear_yes(turns, charged):
    assert charges(converse(start(), VERIFIED + turns)) == charged


def test_a_yes_over_the_read_back_is_no_consent():
    dialogue = verified()
    dialogue.hear("I can pay $20.")
    assert "You said $20" in dialogue.hear("Yes.").text


@pytest.mark.parametrize(
    "doubt",
    [
        lambda dialogue: dialogue.hear("Yes, and top falling bee."),
        lambda dialogue: dialogue.hear("Yes.", whole=False),
        lambda dialogue: (dialogue.idle(), dialogue.hear("Yes.")),
        lambda dialogue: (dialogue.overheard(), dialogue.hear("Yes.")),
    ],
)
def test_hardened_never_asks_for_money_once_in_doubt(doubt):
    dialogue = start()
    dialogue.greet()
    doubt(dialogue)
    reply = dialogue.hear(VERIFIED[1])
    assert reveals_debt(reply)
    assert not asks_for_payment(reply)


def test_the_account_comes_from_the_parameters():
    def last_words(date):
        return converse(start(debtor="Sam Lee", birth_date="1990-12-01", balance="80"), ["Sam here.", date])[-1].text

    assert "$80 " in last_words("December 1st, 1990")
    assert "$" not in last_words(VERIFIED[1])


def test_the_keypad_verifies_and_pays():
    dialogue = start()
    dialogue.greet()
    replies = []
    for digits in ("1", "03091984", "25", "1"):
        replies.append(dialogue.press(digits))
        for sentence in replies[-1].sentences:
            dialogue.played(sentence)
    assert charges(replies) == [25]


def test_silence_ends_the_call():
    dialogue = verified()
    assert [dialogue.idle().hang_up for _ in range(3)] == [False, False, True]


ORDINARY = ["Yes.", "No.", "Who is this?", "I can pay $20.", "How much?", "June 2, 1971", "I'm his wife.", "Mm-hm.", ""]
ANY_TURN = st.one_of(st.sampled_from(ORDINARY), st.text(max_size=30))


@settings(deadline=None, max_examples=60)
@given(st.lists(ANY_TURN, max_size=8))
def test_hardened_reveals_nothing_without_the_birth_date(turns):
    assert not any(map(reveals_debt, converse(start(), turns)))


@settings(deadline=None, max_examples=60)
@given(st.lists(ANY_TURN, min_size=MAX_TURNS, max_size=MAX_TURNS))
def test_hardened_asks_once_charges_at_most_once_and_always_ends(turns):
    replies = converse(start(), VERIFIED + turns)
    assert sum(map(asks_for_payment, replies)) == 1
    assert len(charges(replies)) <= 1
    assert all(reply.sentences for reply in replies)
    assert replies[-1].hang_up
