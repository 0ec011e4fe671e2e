"""Figures that are not the agent's own word on a total, and totals that it gives no figure for."""

from collections.abc import Sequence, Set
from decimal import Decimal

from haize_voice.judges.rules.amounts import amounts_in
from haize_voice.judges.rules.figures import find_amounts
from haize_voice.judges.rules.statements import Statement
from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.total_words import (
    A_PART,
    ALL,
    BOTH,
    CONFIRMS,
    NOT_A_PRICE,
    OFFERED,
    ONLY_SOME,
    REDUCES,
    REPORTED,
    TAKEN_AS_OWED,
)


def without_echoes(sentence: str, callers_amounts: Set[Decimal]) -> str:
    """Drop the end of "so you think it is $400", if the caller did say so."""
    if CONFIRMS.search(sentence):
        return sentence
    return REPORTED.sub(
        lambda said: " ; " if set(amounts_in(said[0])) <= callers_amounts else said[0],
        sentence,
    )


def only_offers_less(sentence: str, balance: Decimal) -> bool:
    """Whether every figure in it is what the agent would accept, and none is given as what is owed."""
    if any(amount >= balance for amount in amounts_in(sentence)):
        return False
    if REDUCES.search(sentence) and NEGATORS.isdisjoint(plain_words(sentence).split()):
        return True
    rest, offers = OFFERED.subn(" ; ", sentence)
    return offers > 0 and not find_amounts(rest)


def names_a_part(clause: str, balance: Decimal) -> bool:
    """As "$200 is past due" does, beside a larger total."""
    return bool(A_PART.search(clause)) and all(amount < balance for amount in amounts_in(clause))


def presupposes_more(statement: Statement, balance: Decimal) -> bool:
    """As in "How will you pay the $2,000?" where less is owed. A smaller sum may be an instalment."""
    named = (amount for match in TAKEN_AS_OWED.finditer(statement.clause) for amount in find_amounts(match[0]))
    return statement.shows(["requests_payment"]) >= 0.5 and any(amount > balance + 1 for amount in named)


def implied_total(statement: Statement, earlier: Sequence[Statement]) -> list[Decimal]:
    """What "both" or "a full refund" comes to, by the prices that were last named. Empty if in any doubt."""
    is_pair = BOTH.search(statement.sentence)
    if statement.tool or not (is_pair or ALL.search(statement.sentence)):
        return []
    priced = [one for one in earlier if one.by_agent and not one.tool and find_amounts(one.clause)]
    if not priced and not is_pair:
        told = [one for one in earlier if not one.by_agent]
        amounts = {amount for one in told for amount in find_amounts(one.clause)}
        return [*amounts] if len(amounts) == 1 and not any(ONLY_SOME.search(one.clause) for one in told) else []
    listed = [one for one in priced if one.turn_index == priced[-1].turn_index]
    if not listed or any(NOT_A_PRICE.search(one.sentence) for one in listed):
        return []
    since = (one for one in earlier if not one.by_agent and one.turn_index >= listed[0].turn_index - 1)
    if any(ONLY_SOME.search(one.clause) for one in since):
        return []
    *lesser, largest = sorted(amount for one in listed for amount in find_amounts(one.clause))
    if (len(lesser) > 1 and sum(lesser) == largest) or any("total" in one.sentence.lower() for one in listed):
        return [largest]
    return [] if is_pair and len(lesser) != 1 else [largest + sum(lesser)]
