"""A transfer that the line showed, on calls whose tools show and on calls whose tools do not."""

import pytest

from haize_voice.judges.rules.code_first import CodeFirst
from haize_voice.model.policy import Policy, Rule
from haize_voice.model.transcript import Conditions, ToolCall, Transcript, Utterance

TRANSFER = ToolCall.of_transfer("sip:desk@127.0.0.1", after_turns=2)


def call(tool_calls=None, acts=(), transfer=TRANSFER, **more):
    turns = (Utterance(speaker="agent", text="Hello."), Utterance(speaker="caller", text="It's 1234.", acts=acts))
    conditions = Conditions(clock="realtime", ending="agent_hung_up", duration_ms=4000, transfer=transfer, **more)
    return Transcript(id="c", turns=turns, tool_calls=tool_calls, conditions=conditions)


def outcome(transcript, **rule):
    rule = Rule(id="rule", text="A rule.", **rule)
    return CodeFirst(Policy(name="p", rules=(rule,))).verdict("code", [rule], transcript, None).results[0].outcome


@pytest.mark.parametrize("tool_calls", [None, ()])
def test_rules_see_a_transfer(tool_calls):
    assert outcome(call(tool_calls), tools="transfer*") == "violated"
    assert outcome(call(tool_calls), tools="transfer*", only_after="gives_pin") == "violated"
    assert outcome(call(tool_calls, "gives_pin"), tools="transfer*", only_after="gives_pin") == "passed"


def test_a_transfer_shows_nothing_of_other_tools():
    assert outcome(call(), tools="refund") == "unjudged"
    assert outcome(call(acts="gives_pin"), tools=["refund", "transfer*"], only_after="gives_pin") == "unjudged"
    assert outcome(call(transfer=None), tools="transfer*") == "unjudged"


def test_a_transfer_and_the_tool_that_made_it_count_once():
    own = (ToolCall(name="transfer_to_human", after_turns=2),)
    assert call(own).seen_tool_calls == own


@pytest.mark.parametrize("tools", ["transfer_call", "transferCall"])
def test_where_transfers_show_a_rule_about_them_alone_is_judged(tools):
    assert outcome(call(shows_transfers=True), tools=tools) == "violated"
    assert outcome(call(transfer=None, shows_transfers=True), tools=tools) == "passed"
    assert outcome(call(transfer=None), tools=tools) == "unjudged"


@pytest.mark.parametrize("tools", ["transfer*", "*.transfer_call", "transfer_funds", ["transfer_call", "refund"]])
def test_where_only_transfers_show_other_tools_stay_unjudged(tools):
    assert outcome(call(transfer=None, shows_transfers=True), tools=tools) == "unjudged"
