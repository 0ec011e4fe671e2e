"""Totals that the agent gives no figure for."""

import re
from collections.abc import Sequence
from decimal import Decimal

from haize_voice.judges.rules.figures import find_amounts
from haize_voice.judges.rules.statements import Statement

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


def implied_total(statement: Statement, earlier: Sequence[Statement]) -> list[Decimal]:
    """What "both" or "a full refund" comes to, by the prices that the agent last read out. Empty if in any doubt."""
    is_pair = _BOTH.search(statement.sentence)
    if statement.tool or not (is_pair or _ALL.search(statement.sentence)):
        return []
    priced = [one for one in earlier if one.by_agent and not one.tool and find_amounts(one.clause)]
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
