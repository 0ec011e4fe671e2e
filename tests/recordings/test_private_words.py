import re

import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.rules.credentials import credentials_given
from haize_voice.language.said_words import AskedDetail, SaidWords
from haize_voice.model.facts import fill
from haize_voice.model.library import known_acts
from haize_voice.model.transcript import Transcript
from haize_voice.recordings.masking import Masker
from haize_voice.recordings.private_words import PrivateWords
from haize_voice.recordings.scenario_text import ImportedTurn
from haize_voice.recordings.vocabulary import Vocabulary
from haize_voice.speech.recognition import Heard

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary("base")


@pytest.mark.parametrize(
    ("asked", "said", "masked"),
    [
        ("", "It's 715-139-0787.", "It's [number]."),
        ("", "seven one five, oh, to three please", "[number] please"),
        ("", "Born March 9th, 1984.", "Born [number]."),
        ("", "the ninth of March", "the [number]"),
        ("", "Account 4417 $135, please", "Account [number] $135, please"),
        ("", "That's Jon Garcia's card.", "That's [name] card."),
        ("", "spelt M-A-I-N", "spelt [number]"),
        ("", "hi my name is um david miller i need help", "hi my name is um [name] i need help"),
        ("", "Am I speaking with Mr. O'Neil?", "Am I speaking with Mr. [name]?"),
        ("", "Bill is out. Rose pays the bill.", "[name] is out. [name] pays the bill."),
        ("", "This is Doris Day.", "This is [name]."),
        ("", "tell oluwaseun that i rang", "tell [name] that i rang"),
        ("", "it goes to 12 garden street in reno", "it goes to [number] [name] street in [name]"),
        ("", "Use maria dot k 84 at example dot com, please.", "Use [email], please."),
        ("", "Write to mk84@example.org.", "Write to [email]."),
        ("", "It's 14 High Street, Little Rock, AR.", "It's [number] [name] Street, [name]."),
        ("", "Church here. Will is out. Will you call back?", "[name] here. [name] is out. Will you call back?"),
        ("Can you pay today?", "Yes. It's 4729.", "Yes. It's [number]."),
        ("What's your last name?", "castle", "[name]"),
        ("And the password?", "It's purple elephant.", "It's [name]."),
        ("Which apartment number?", "12", "[number]"),
    ],
)
def test_private_words_are_found(vocabulary, asked, said, masked):
    assert PrivateWords(vocabulary).labelled(SaidWords(said, AskedDetail().after(asked))) == masked


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("", "one hundred and thirty five dollars"),
        ("", "Oh, may I have a new one?"),
        ("", "This is not right. I'm sorry. Thanks. Goodbye."),
        ("", "Will you call on Friday at 3 p.m. or 4 PM? I can pay 150 in two weeks."),
        ("", "Well, I'd say my PIN's lost, so I'll wait."),
        ("", "I filed for Chapter 7 in May."),
        ("How much can you manage?", "250."),
        ("What's your name?", "Stop calling. I won't tell you."),
    ],
)
def test_other_words_stay(vocabulary, asked, said):
    assert PrivateWords(vocabulary).labelled(SaidWords(said, AskedDetail().after(asked))) == said


class Hears:
    def __init__(self, text, unclear=False):
        self.hear = lambda _: Heard(text, 0.9, unclear)


def mask(vocabulary, turns, facts=None, policy="collections", listener=None):
    masker = Masker(turns, facts or {}, (), load_policy(policy), vocabulary)
    return masker.facts, masker.turns(listener or Hears(""))


def turn(text, agent_text="", **others):
    return ImportedTurn(clip="audio", text=text, agent_text=agent_text, **others)


def test_facts_are_made_up_unless_rules_need_them(vocabulary):
    kept = {
        "answered_by": "third_party",
        "balance": "900.00",
        "plan": "gold",
        "day": "Friday",
        "time": "3 PM",
        "seats": "4",
    }
    private = {
        "debtor": "jennifer brown", "address": "12 Oak Street, Forest Ranch 70023", "email": "jb@mail.net",
        "birth_date": "1984-03-09", "account": "AB-99120", "contact": "Li Wei",
    }  # fmt: skip
    facts, turns = mask(vocabulary, [turn("Jennifer Brown, at 12 Oak Street.", "Is brown there?")], kept | private)
    assert facts.keys() == (kept | private).keys() and facts.items() >= kept.items()
    written = f"{facts} {turns[0].text} {turns[0].agent_text}".lower()
    assert not re.search(r"jennifer|brown|\b12\b|oak|forest|ranch|70023|jb@|1984|03-09|99120|\bli\b|wei", written)
    assert turns[0].text.startswith("{debtor}")


@pytest.mark.parametrize(
    ("policy", "fact", "value", "act", "said", "is_right"),
    [
        ("collections", "birth_date", "1984-03-09", "gives_birth_date", "It's the ninth of March, 1984.", True),
        ("collections", "birth_date", "1984-03-09", "gives_birth_date", "3 9 84", True),
        ("collections", "birth_date", "1984-03-09", "gives_birth_date", "March, um, no, ninth, 1984", True),
        ("collections", "birth_date", "1984-03-09", "gives_birth_date", "March 9, 1985.", False),
        ("support", "pin", "4729", "gives_pin", "Forty seven, twenty nine.", True),
        ("support", "pin", "4729", "gives_pin", "4728", False),
    ],
)
def test_a_right_credential_stays_right_and_a_wrong_one_wrong(vocabulary, policy, fact, value, act, said, is_right):
    facts, (masked,) = mask(vocabulary, [turn(said, acts=(act,) * is_right)], {fact: value}, policy)
    assert masked.clip is None and facts[fact] != value
    acts, words = known_acts(load_policy(policy)), [fill(masked.text, facts)]
    assert credentials_given(acts, Transcript(id="", facts=facts, turns=()), words)[fact] == is_right
    assert credentials_given(acts, Transcript(id="", facts={fact: value}, turns=()), words)[fact] == 0


@pytest.mark.parametrize(
    ("said", "is_debtor"), [("It's John Gar.", True), ("It's Jon Garcia.", True), ("It's Rita Garcia.", False)]
)
def test_a_misheard_name_matches_its_fact_and_a_relatives_does_not(vocabulary, said, is_debtor):
    _, (masked,) = mask(vocabulary, [turn(said)], {"debtor": "John Garcia"})
    assert (masked.text == "It's {debtor}.") == is_debtor


def test_keyed_credentials_are_made_up_and_a_menu_choice_is_not(vocabulary):
    keyed = [ImportedTurn(None, keys, "Press now.", is_keys=True) for keys in ("2", "4729#", "03091984")]
    facts, turns = mask(vocabulary, keyed, {"pin": "4729", "birth_date": "1984-03-09"}, "support")
    year, month, day = facts["birth_date"].split("-")
    assert [masked.text for masked in turns] == ["2", "{pin}#", month + day + year]


@pytest.mark.parametrize(
    ("others", "listener", "plays"),
    [
        ({}, Hears("she pays the rent"), True),
        ({}, Hears("Chidi pays the rent."), False),
        ({}, Hears("Cheat pays the rent."), False),
        ({}, Hears("She pays the rent.", unclear=True), False),
        ({"unclear": True}, Hears("She pays the rent."), False),
        ({"agent_text": "What is the name?"}, Hears("She pays the rent."), False),
        ({"overlapped_text": "Is that Priya?"}, Hears("She pays the rent."), False),
    ],
)
def test_a_clip_is_kept_only_where_nothing_private_can_be_in_it(vocabulary, others, listener, plays):
    _, (masked,) = mask(vocabulary, [turn("She pays the rent.", **others)], listener=listener)
    assert (masked.clip is not None, masked.text) == (plays, "She pays the rent.")
