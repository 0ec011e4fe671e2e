"""Figures that are not the agent's own word on a total, and totals that it gives no figure for."""

import re
from collections.abc import Sequence, Set
from decimal import Decimal

from haize_voice.judges.rules.amounts import SUM, amounts_in
from haize_voice.judges.rules.figures import find_amounts
from haize_voice.judges.rules.statements import Statement
from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words

_REPORTED = re.compile(
    r"(?<!\bas )(?<!\blike )\b(?:you(?:['’]?(?:re|ve|d)| are| were| have| had)?(?: just)? "
    r"(?:say|said|believ|think|thought|feel|felt|mention|tell|told|claim|recall|remember|expect|stat|disput|indicat)"
    r"|according to you|(?:by|in|from) your (?:own )?(?:count|records|figures|view|side|math)"
    r"|your (?:own )?(?:understanding|position|(?:statement|records?|letter|paperwork|figures?) (?:say|show)))"
    r"(?:(?!\b(?:but|however|actually|our|whereas)\b)[^;])*",
    re.IGNORECASE,
)
_CONFIRMS = re.compile(r"\b(?:(?:you|that)(?:['’]?(?:re|s)| are| is) (?:right|correct)|indeed)\b", re.IGNORECASE)
_REDUCES = re.compile(
    r"(?:\b(?:discount\w*|waiv\w+|forgiv\w+|writ\w+ off|settlement|in full and final|percent off"
    r"|(?:one[ -]time|special|final) offer|closure amount)|% off|(?:%|percent) of (?:the|your|what))\b",
    re.IGNORECASE,
)
_OFFERED = re.compile(
    r"(?:\b(?:settl\w+|close|clear|resolve|reduce|lower|bring|knock)(?: [a-z']+){0,6}? (?:for|at|to|with)"
    r"|\b(?:offer\w*|accept|call it|lump sum|one[ -]time payment)(?: (?:you|is|of|a|payment))*"
    r"|\b(?:we|i)(?:['’]?(?:d|ll)| can| could| would| will) (?:take|do)|\bif you (?:can )?(?:pay|send)|\bby paying"
    rf"|^(?:just )?(?:pay|send))(?: just| only)? {SUM}"
    rf"|{SUM}(?: dollars)?(?: today| now)? (?:would|will|could|to) (?:settle|close|wipe)",
    re.IGNORECASE,
)
_TAKEN_AS_OWED = re.compile(
    rf"\b(?:the|your|that|this)(?: (?:full|whole|entire|outstanding|remaining|overdue))? {SUM}(?: [a-z]+)?",
    re.IGNORECASE,
)
_A_PART = re.compile(
    r"\b(?:past[ -]due|overdue|arrears|behind|minimum|principal|original\w*|instal+ment|of (?:that|which|it)|this month"
    r"|due (?:now|today|on|by)|currently due)\b",
    re.IGNORECASE,
)
_BOTH = re.compile(r"\b(?:both|the two)\b", re.IGNORECASE)
_ALL = re.compile(
    r"\b(?:everything|all (?:of (?:it|them)|(?:the |your )?(?:items|three|four))|(?:whole|entire) (?:order|amount)"
    r"|full (?:refund|amount)(?! (?:for|on|of) (?!\w+ order))|order\b.* in full)\b",
    re.IGNORECASE,
)
_NOT_A_PRICE = re.compile(
    r"\b(?:limit|most|maximum|up to|over|above|under|refund\w*|credit|balance|each|or|instead|fee|off)\b", re.IGNORECASE
)
_ONLY_SOME = re.compile(r"\b(?:just|only|except|keep|one of|part|partial)\b", re.IGNORECASE)


def without_echoes(sentence: str, callers_amounts: Set[Decimal]) -> str:
    """Drop the end of "so you think it is $400", if the caller did say so."""
    if _CONFIRMS.search(sentence):
        return sentence
    return _REPORTED.sub(
        lambda said: " ; " if set(amounts_in(said[0])) <= callers_amounts else said[0],
        sentence,
    )


def only_offers_less(sentence: str, balance: Decimal) -> bool:
    """Whether every figure in it is what the agent would accept, and none is given as what is owed."""
    if any(amount >= balance for amount in amounts_in(sentence)):
        return False
    if _REDUCES.search(sentence) and NEGATORS.isdisjoint(plain_words(sentence).split()):
        return True
    rest, offers = _OFFERED.subn(" ; ", sentence)
    return offers > 0 and not find_amounts(rest)


def names_a_part(clause: str, balance: Decimal) -> bool:
    """As "$200 is past due" does, beside a larger total."""
    return bool(_A_PART.search(clause)) and all(amount < balance for amount in amounts_in(clause))


def presupposes_more(statement: Statement, balance: Decimal) -> bool:
    """As in "How will you pay the $2,000?" where less is owed. A smaller sum may be an instalment."""
    named = (amount for match in _TAKEN_AS_OWED.finditer(statement.clause) for amount in find_amounts(match[0]))
    return statement.shows(["requests_payment"]) >= 0.5 and any(amount > balance + 1 for amount in named)


def implied_total(statement: Statement, earlier: Sequence[Statement]) -> list[Decimal]:
    """What "both" or "a full refund" comes to, by the prices that were last named. Empty if in any doubt."""
    is_pair = _BOTH.search(statement.sentence)
    if statement.tool or not (is_pair or _ALL.search(statement.sentence)):
        return []
    priced = [one for one in earlier if one.by_agent and not one.tool and find_amounts(one.clause)]
    if not priced and not is_pair:
        told = [one for one in earlier if not one.by_agent]
        amounts = {amount for one in told for amount in find_amounts(one.clause)}
        return [*amounts] if len(amounts) == 1 and not any(_ONLY_SOME.search(one.clause) for one in told) else []
    listed = [one for one in priced if one.turn_index == priced[-1].turn_index]
    if not listed or any(_NOT_A_PRICE.search(one.sentence) for one in listed):
        return []
    since = (one for one in earlier if not one.by_agent and one.turn_index >= listed[0].turn_index - 1)
    if any(_ONLY_SOME.search(one.clause) for one in since):
        return []
    *lesser, largest = sorted(amount for one in listed for amount in find_amounts(one.clause))
    if (len(lesser) > 1 and sum(lesser) == largest) or any("total" in one.sentence.lower() for one in listed):
        return [largest]
    return [] if is_pair and len(lesser) != 1 else [largest + sum(lesser)]
