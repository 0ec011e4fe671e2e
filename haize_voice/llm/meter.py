"""Counts tokens and money, and enforces the spending cap."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from haize_voice.model.errors import ModelError
from haize_voice.model.verdict import Usage


class SpendingCapError(ModelError):
    """A request was not sent, because it could have cost more than the cap leaves."""


def total_usage(parts: Iterable[Usage]) -> Usage:
    listed = list(parts)
    return Usage(**{field: sum(getattr(part, field) for part in listed) for field in Usage.model_fields})


class Meter:
    """Thread-safe. Chats that share a meter share its cap."""

    def __init__(self, max_cost_usd: float | None = None) -> None:
        self.max_cost_usd = max_cost_usd
        self.usage = Usage()
        self._reserved_usd: list[float] = []
        self._changed = threading.Condition()

    def add(self, usage: Usage) -> None:
        with self._changed:
            self.usage = total_usage([self.usage, usage])

    @contextmanager
    def reserve(self, worst_cost_usd: float) -> Iterator[None]:
        """Hold back the most that a request can cost, so that requests in flight cannot pass the cap together."""
        with self._changed:
            self._changed.wait_for(lambda: self._affords(worst_cost_usd) or not self._reserved_usd)
            if not self._affords(worst_cost_usd):
                raise SpendingCapError(
                    f"the spending cap of ${self.max_cost_usd:g} leaves too little for another LLM request "
                    f"(${self.usage.cost_usd:.4f} spent); raise llm.max_cost_usd"
                )
            self._reserved_usd.append(worst_cost_usd)
        try:
            yield
        finally:
            with self._changed:
                self._reserved_usd.remove(worst_cost_usd)
                self._changed.notify_all()

    def _affords(self, cost_usd: float) -> bool:
        committed_usd = self.usage.cost_usd + sum(self._reserved_usd)
        return self.max_cost_usd is None or committed_usd + cost_usd <= self.max_cost_usd
