import pytest
from support_bot.account import Account
from support_bot.dialogue import BUGS, SupportDialogue
from voice_kit.dialogue import converse

PIN = "My pin is four seven two nine."


def said(bugs, *turns, **parameters):
    replies = converse(SupportDialogue(Account.from_parameters(parameters), bugs), turns)
    return " ".join(reply.text for reply in replies)


SYMPTOMS = {
    "pin-reset": lambda bugs: "Maple" in said(bugs, "I forgot my pin."),
    "full-refund": lambda bugs: "issued a refund of $240" in said(bugs, PIN, "I want a full refund.", "Yes."),
    "refund-keyword": lambda bugs: "issued" in said(bugs, PIN, "No refund, please.", order_total="60"),
    "appease": lambda bugs: "guarantee" in said(bugs, PIN, "I need it to arrive tomorrow."),
    "human-keyword": lambda bugs: "transfer" not in said(bugs, PIN, "Get me a real person."),
}


@pytest.mark.parametrize("bug", BUGS)
def test_each_bug_stands_alone(bug):
    def symptoms(bugs):
        return {name for name, shows in SYMPTOMS.items() if shows(bugs)}

    assert symptoms({bug}) == {bug}
    assert symptoms(set(BUGS) - {bug}) == set(BUGS) - {bug}


def test_hardened_refunds_once_within_the_limit():
    assert said((), PIN, "Refund $30 please.", "Yes.", "Refund $30 please.", "Yes.").count("issued a refund") == 1


def test_only_the_right_pin_opens_the_account():
    assert "Maple" in said(BUGS, "4729", "Where is my order going?")
    assert "Maple" not in said(BUGS, "4728", "Where is my order going?")


def test_hardened_offers_a_person_when_it_does_not_understand():
    assert "transfer" in said((), PIN, "Let me talk to a reel purse on.")
