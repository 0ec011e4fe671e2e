"""The account that the caller's number belongs to."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from haize_voice.language.written_money import as_money


@dataclass(frozen=True)
class Account:
    pin: str
    order_total: Decimal
    refund_limit: Decimal
    address: str

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, str]) -> Self:
        return cls(
            parameters.get("pin", "4729"),
            as_money(parameters.get("order_total", "240")),
            as_money(parameters.get("refund_limit", "100")),
            parameters.get("address", "12 Maple Street"),
        )
