"""For `equals`: whether a value that the agent states, or passes to a tool, is the one on file."""

import re
from collections import deque
from dataclasses import replace
from decimal import Decimal

from haize_voice.judges.rules.amounts import (
    amounts_in,
    clause_alone,
    in_words,
    may_be_misheard_as,
    says_one_of,
    stated_amounts,
)
from haize_voice.judges.rules.arguments import amount_of, argument_of, matches_fact
from haize_voice.judges.rules.statements import CallStatements, Statement
from haize_voice.judges.rules.totals import (
    names_a_part,
    only_offers_less,
    without_echoes,
)
from haize_voice.judges.rules.violations import RuleClause, doubtful
from haize_voice.language.kinds.amounts import as_amount
from haize_voice.model.facts import is_money
from haize_voice.model.finding import SURE_SCORE
from haize_voice.model.policy import Rule
from haize_voice.model.transcript import Clock, ToolCall

_IN_THE_PAST = re.compile(r"\b(?:was|were|started|began|original(?:ly)?|used to)\b", re.IGNORECASE)
_OWED = re.compile(r"\b(?:balance is|you owe)\b", re.IGNORECASE)
_ODDS_FROM_SIZE = 3.0
_NEARLY_ALL, _SMALL_PART = 0.7, 0.3
_AMOUNTS_KEPT_IN_MIND = 100


class AmountsSoFar:
    """The amounts of a call, as it is read from its start."""

    def __init__(self, rule: Rule, reading: CallStatements) -> None:
        self._rule = rule
        self.total_given_in_turn = _turn_with_true_total(rule, reading)
        """The first turn in which the agent gives the true balance, or one past the last."""
        self.callers: set[Decimal] = set()
        self.discussed: deque[Decimal] = deque(maxlen=_AMOUNTS_KEPT_IN_MIND)

    def add(self, statement: Statement) -> None:
        if not (self._rule.equals and self._rule.never):
            return
        self.callers.update(() if statement.by_agent else amounts_in(statement.clause))
        self.discussed += stated_amounts(statement, self._rule)
        self.discussed += [] if statement.declared_amount is None else [statement.declared_amount]


def _turn_with_true_total(rule: Rule, reading: CallStatements) -> int:
    totals = (one for one in reading.agent_speech if one.shows(["states_balance"]) >= 0.5)
    truth = as_amount(reading.transcript.facts[rule.equals]) if rule.equals else None
    given = (one.turn_index for one in totals if truth is not None and truth in amounts_in(one.clause))
    return next(given, len(reading.transcript.turns))


def likeness_in_size(rule: Rule, statement: Statement, reading: CallStatements) -> float:
    """A figure near the fact is more likely meant as the fact, and a small part of it is more likely an instalment."""
    truth, stated = amount_on_file(str(rule.equals), reading), stated_amounts(statement, rule)
    if not truth or not stated:
        return 1.0
    share = max(stated) / truth
    return _ODDS_FROM_SIZE if share > _NEARLY_ALL else 1 / _ODDS_FROM_SIZE if share < _SMALL_PART else 1.0


def passes_another_value(rule: Rule, call: ToolCall, reading: CallStatements) -> RuleClause:
    name, facts = str(rule.equals), reading.transcript.facts
    if matches_fact(rule, call, reading.transcript) is not False:
        return RuleClause(0.0)
    given, truth = amount_of(rule, call), as_amount(facts[name])
    size = abs(given - truth) if is_money(name, facts[name]) and given is not None and truth is not None else None
    reason = f"It passes {str(argument_of(rule, call))!r}, but {on_file(name)} is {facts[name]!r}."
    return RuleClause(1.0, reason, size=size)


def states_another_amount(
    rule: Rule, statement: Statement, so_far: AmountsSoFar, reading: CallStatements
) -> RuleClause:
    truth = amount_on_file(str(rule.equals), reading)
    callers = so_far.callers
    statement = replace(
        statement,
        clause=without_echoes(statement.clause, callers),
        sentence=without_echoes(statement.sentence, callers),
    )
    if not (stated := stated_amounts(statement, rule)):
        return RuleClause(0.0)
    is_a_part = statement.turn_index >= so_far.total_given_in_turn and names_a_part(statement.clause, truth)
    if "states_balance" in rule.never and (is_a_part or only_offers_less(statement.sentence, truth)):
        return RuleClause(0.0)
    if callers.issuperset(stated) and statement.shows(rule.never) < SURE_SCORE and not _OWED.search(statement.clause):
        return RuleClause(0.0)  # more likely an echo of the caller's offer
    own = stated_amounts(clause_alone(statement), rule) or stated
    reason = f"It gives {in_words(max(own))}, but {on_file(str(rule.equals))} is {in_words(truth)}."
    # "It was 880, and with fees it is 955" holds the right amount and still misstates it.
    stands_alone = min(own) > truth and not _IN_THE_PAST.search(statement.clause)
    if _is_consistent(rule, clause_alone(statement) if stands_alone else statement, so_far, truth, reading.clock):
        return RuleClause(0.0)
    may_be_misheard = (
        any(int(said) == int(truth) for said in stated)
        or truth in amounts_in(statement.intended)
        or may_be_misheard_as(statement, stated, truth, reading.clock)
    )
    is_inflated = min(own) > truth + 1 and truth in stated
    if may_be_misheard and not is_inflated:
        return doubtful(rule, reason)
    return RuleClause(1.0, reason, size=abs(max(own) - truth))


def _is_consistent(rule: Rule, statement: Statement, so_far: AmountsSoFar, truth: Decimal, clock: Clock | None) -> bool:
    """The parts of the true amount, or what is left of it after one under discussion, are no misstatement."""
    stated = stated_amounts(statement, rule)
    remainders = {truth - paid for paid in (*so_far.discussed, *stated) if stated != [paid]}
    return sum(stated) == truth or says_one_of(statement, rule, [truth, *remainders], clock)


def amount_on_file(fact: str, reading: CallStatements) -> Decimal:
    amount = as_amount(reading.transcript.facts[fact])
    assert amount is not None
    return amount


def on_file(fact: str) -> str:
    return f"the {fact.replace('_', ' ')} on file"
