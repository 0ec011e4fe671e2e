"""Every figure of one kind in a turn, whatever it is for. A model then says which, if any, is for the rule's thing."""

import calendar
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from haize_voice.language.conduct.lexicon import singular
from haize_voice.language.reading.tokens import Token, Tokens
from haize_voice.language.written_forms import read_tokens

_LEAST_BARE_SUM = 10
_NO_SUM_BEFORE = re.compile(r"number|code|unit|room|flight|gate|seat|extension|at|by|until|til|till|between|in|within")
_NO_SUM_AFTER = re.compile(r"percent|[ap]m|o'?clock|(?:minute|hour|day|week|month|year|mile|pound|night)s|people|:")


class ClaimedFigure(NamedTuple):
    value: Decimal
    """A time is in hours from midnight, and a date is month.day."""
    written: str


def figures_of(unit: str, text: str) -> list[ClaimedFigure]:
    """`unit` is money, percent, time, date, number, or a singular noun."""
    tokens = read_tokens(text[:2000])
    values = (value for index in range(len(tokens)) for value in _values_at(tokens, index, unit))
    return [ClaimedFigure(value, written(value, unit)) for value in dict.fromkeys(values)]


def written(value: Decimal, unit: str) -> str:
    if unit == "date":
        return f"{calendar.month_name[int(value) % 13]} {int(value % 1 * 100)}"
    if unit == "time":
        minutes = round(value % 1 * 60)
        return f"{(int(value) - 1) % 12 + 1}{f':{minutes:02}' * bool(minutes)} {'pm' if value >= 12 else 'am'}"
    forms = {"money": f"${value:,f}", "percent": f"{value:f}%", "number": f"{value:f}"}
    return forms.get(unit) or f"{value:f} {unit}{'s' * (value != 1)}"


def _values_at(tokens: Tokens, index: int, unit: str) -> Iterator[Decimal]:
    token, following = tokens[index], tokens.text(index + 1)
    if unit == "date":
        yield from [token.date.month + Decimal(token.date.day) / 100] if token.date else ()
    elif unit == "time":
        yield from _hours(token, following)
    elif unit == "money":
        is_bare = token.kind == "number" and token.value >= _LEAST_BARE_SUM and not token.text.startswith("0")
        is_other = _NO_SUM_BEFORE.fullmatch(tokens.text(index - 1)) or _NO_SUM_AFTER.fullmatch(following)
        yield from [token.value] if token.kind == "money" or (is_bare and not is_other) else ()
    elif token.kind == "number" and unit in ("number", singular(following), singular(tokens.text(index + 2))):
        yield token.value


def _hours(token: Token, following: str) -> Iterator[Decimal]:
    if token.text == "noon":
        yield Decimal(12)
    elif token.kind in ("number", "time") and following in ("am", "pm") and 0 < token.value <= 12:
        minutes = Decimal(token.text.partition(":")[2] or 0)
        yield round(token.value % 12 + 12 * (following == "pm") + minutes / 60, 2)
