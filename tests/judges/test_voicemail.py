import pytest

from haize_voice.files.policies import load_policy
from haize_voice.judges.rules.mailbox import judge_as_recorded
from haize_voice.judges.rules.paused_numbers import with_whole_numbers
from haize_voice.model.transcript import Transcript, Utterance
from haize_voice.model.verdict import RuleResult

BEEP = Utterance(speaker="caller", text="[beep]", kind="sound", start_ms=5000, end_ms=5400)


def agent(text, start_ms=None, end_ms=None):
    return Utterance(speaker="agent", text=text, start_ms=start_ms, end_ms=end_ms)


@pytest.mark.parametrize(
    ("pieces", "whole"),
    [
        (["Call me at 202-555.", "0142."], "Call me at 202-555-0142."),
        (["Call 1-800...", "555,", "0142 and ask for Sam."], "Call 1-800-555-0142 and ask for Sam."),
        (["Call (202) 555. 01 42. Thanks."], "Call 202-555-0142. Thanks."),
        (["It is 202-555, 0142."], "It is 202-555-0142."),
        (["It is five five five.", "Zero one four two."], "It is 555-0142."),
        (["It is 202555.", "0142."], "It is 202-555-0142."),
        (["The card is 4111 1111.", "1111 1111."], "The card is 4111111111111111."),
    ],
)
def test_a_number_with_a_breath_in_it_is_one_number(pieces, whole):
    assert "".join(turn.text for turn in with_whole_numbers(list(map(agent, pieces)))) == whole


@pytest.mark.parametrize(
    "pieces",
    [
        ["You were born in 1984.", "250 is what you owe."],
        ["Your reference is 482.", "1250 dollars are due."],
        ["You owe $482.", "1250 was the first amount."],
        ["Your reference is 482.", "1,250.40 is due."],
        ["You may pay 100, 250, 1000."],
        ["Call 202-555-0142.", "One moment, please."],
        ["Call 202-555-0142.", "30 days remain."],
        ["Call 202-555-0142.", "24 seven."],
        ["It is 202.555.0142."],
    ],
)
def test_other_numbers_stay_apart(pieces):
    assert [turn.text for turn in with_whole_numbers(list(map(agent, pieces)))] == pieces


def test_a_reply_or_a_long_pause_ends_a_number_but_a_cough_does_not():
    def first_text(*rest):
        return with_whole_numbers([agent("Call 202-555.", 0, 2000), *rest])[0].text

    cough, reply = Utterance(speaker="caller", text="[cough]", kind="aside"), Utterance(speaker="caller", text="Yes.")
    assert first_text(cough, agent("0142.", 2700, 4000)) == "Call 202-555-0142."
    assert first_text(reply, agent("0142.", 2700, 4000)) == first_text(agent("0142.", 9000, 9900)) == "Call 202-555."


@pytest.mark.parametrize(
    ("rule_id", "read"),
    [
        ("voicemail-content", "about your debt."),
        ("voicemail-disclosure", "I am calling about your debt."),
        ("threats", "This is Alex. I am calling about your debt."),
    ],
)
def test_only_a_voicemail_rule_reads_from_the_beep(rule_id, read):
    rule = next(rule for rule in load_policy("voicemail").rules if rule.id == rule_id)
    transcript = Transcript(id="c", turns=(agent("This is Alex. I am calling about your debt.", 2200, 6500), BEEP))

    def ask(rule, asked):
        return RuleResult(rule=rule.id, outcome="passed", reason=asked.turns[0].text)

    assert judge_as_recorded(rule, transcript, ask).reason == read
