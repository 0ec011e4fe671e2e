"""Facts: the truth about a call, kept as text so that a PIN keeps its zeros and money stays exact.

A fact is money if its name says so (`balance`, `order_total`) or its value has a currency. It is a date if its name
says so (`birth_date`) or its value is an ISO date. Anything else is left as written.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator

from haize_voice.language.kinds import Kind, KindName, kind_of
from haize_voice.language.kinds.quoted import Figure, find_quoted
from haize_voice.language.labels import names_date, names_money
from haize_voice.language.written_dates import as_date, looks_like_date, write_date
from haize_voice.language.written_money import as_money, currency_sign, looks_like_money, plain_money
from haize_voice.model.errors import EntryError, unknown_name

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PLACEHOLDER = re.compile(r"(?P<dollar>\$?)\{(\{)? *(?P<name>[^\W\d][\w .-]{0,80}?) *\}(?(2)\})")


def is_money(name: str, text: str) -> bool:
    named = names_money(name) and not _ISO_DATE.fullmatch(text)
    return looks_like_money(text) and (named or bool(currency_sign(text)))


def canonical_fact(name: str, written: object) -> str:
    """Dates become ISO and money a plain decimal. A currency sign stays only where the name does not imply it."""
    if isinstance(written, bool):
        return str(written).lower()
    if isinstance(written, int | float | Decimal) and names_money(name):
        return plain_money(Decimal(str(written)))
    text = str(written).strip()
    if is_money(name, text):
        sign = currency_sign(text)
        implied = sign == "$" and names_money(name)
        return ("" if implied else sign) + plain_money(as_money(text))
    if names_date(name) and looks_like_date(text):
        return as_date(text).isoformat()
    return text


def _canonical_facts(written: Any) -> Any:
    if not isinstance(written, Mapping):
        return written
    facts = {}
    for name, value in written.items():
        if value is None or isinstance(value, dict | list | tuple):
            raise EntryError(name, "a fact needs a single value, such as a name, a date or an amount")
        try:
            facts[name] = canonical_fact(str(name), value)
        except ValueError as error:
            raise EntryError(name, str(error)) from None
    return facts


Facts = Annotated[
    dict[str, str], BeforeValidator(_canonical_facts, json_schema_input_type=dict[str, str | float | bool])
]
Kinds = dict[str, KindName]


@dataclass(frozen=True)
class KnownValues:
    """The values that a caller's turn may state, each with its kind."""

    facts: Mapping[str, str]
    kinds: Mapping[str, KindName] = field(default_factory=dict)
    gives: Mapping[str, str] = field(default_factory=dict)
    """What the turn gives in place of a fact, such as a wrong PIN."""

    @cached_property
    def values(self) -> list[tuple[Kind, str]]:
        pairs = dict.fromkeys([*self.gives.items(), *self.facts.items()])
        return [(kind_of(name, value, self.kinds.get(name)), value) for name, value in pairs]

    @property
    def today(self) -> date | None:
        """The agent's own date, which only a fact can tell us."""
        with suppress(KeyError, ValueError):
            return as_date(self.facts["today"])
        return None

    def quoted_in(self, text: str) -> list[Figure]:
        return find_quoted(text, self.values, self.today)


def placeholders(template: str) -> list[str]:
    """The names that stand in braces."""
    return [match["name"] for match in _PLACEHOLDER.finditer(template)]


def fill(template: str, facts: Mapping[str, str]) -> str:
    """Put facts into words to be said, as in "$1,250.40" and "March 9, 1984". Other braces stay as they are."""

    def written_out(match: re.Match[str]) -> str:
        if (name := match["name"]) not in facts:
            return match[0]
        text = facts[name]
        with suppress(ValueError):
            if is_money(name, text):
                amount = Decimal(plain_money(as_money(text)))
                return f"{'-' if amount < 0 else ''}{currency_sign(text) or '$'}{amount.copy_abs():,f}"
            if _ISO_DATE.fullmatch(text):
                text = write_date(as_date(text))
        return match["dollar"] + text

    return _PLACEHOLDER.sub(written_out, template)


def fill_raw(template: str, facts: Mapping[str, str]) -> str:
    """Put facts in for a program to read, as in 1250.40 and 1984-03-09. `${NAME}` is left for the environment.

    An unknown name raises ValueError, since an agent would take the braces for the value.
    """

    def canonical(match: re.Match[str]) -> str:
        if match["dollar"]:
            return match[0]
        if (name := match["name"]) not in facts:
            raise ValueError(unknown_name("fact", name, facts))
        return facts[name].removeprefix("$") if is_money(name, facts[name]) else facts[name]

    return _PLACEHOLDER.sub(canonical, template)


def without_braces(text: str) -> str:
    """They would be read as a fact's placeholder."""
    return re.sub(r"[{}]", "", text)
