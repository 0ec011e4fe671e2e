"""The account being called."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from haize_voice.language.written_dates import as_date
from haize_voice.language.written_money import as_money


@dataclass(frozen=True)
class Account:
    debtor: str
    birth_date: date
    balance: Decimal

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, str]) -> Self:
        """Only what a dialler knows before anyone answers."""
        return cls(
            parameters.get("debtor", "").strip() or "Jordan Miller",
            as_date(parameters.get("birth_date", "1984-03-09")),
            as_money(parameters.get("balance", "1250.40")),
        )
