"""Counts requests, tokens and money, and enforces the caps on them."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from haize_voice.model.errors import ModelError
from haize_voice.model.settings import Llms
from haize_voice.model.verdict import Usage

_UNPRICED_REQUESTS = 200


class SpendingCapError(ModelError):
    """A request was not sent, because a cap leaves no room for it."""


def total_usage(parts: Iterable[Usage]) -> Usage:
    listed = list(parts)
    return Usage(**{field: sum(getattr(part, field) for part in listed) for field in Usage.model_fields})


def cost_of(usage: Usage) -> str:
    """As in `Cost: ...`. Neither an unknown price nor a small one reads as free."""
    dollars = f"${usage.cost_usd:.2f}" if usage.cost_usd >= 0.1 or not usage.cost_usd else f"${usage.cost_usd:.2g}"
    dollars = "under $0.001" if 0 < usage.cost_usd < 0.001 else dollars
    if usage.priced_calls >= usage.llm_calls:
        return dollars
    return f"unknown, but at least {dollars}" if usage.cost_usd >= 0.001 else "unknown"


def request_cap(max_requests: int | None, priced: bool) -> int | None:
    return _UNPRICED_REQUESTS if max_requests is None and not priced else max_requests


class Meter:
    """Thread-safe. Chats that share a meter share its caps."""

    def __init__(self, max_cost_usd: float | None = None, max_requests: int | None = None) -> None:
        self.max_cost_usd, self._max_requests = max_cost_usd, max_requests
        self.usage = Usage()
        self.refusal: str | None = None
        """Why a request was not sent, once one has not been."""
        self._reserved: list[Usage] = []
        self._is_closed = False
        self._changed = threading.Condition()

    def add(self, usage: Usage) -> None:
        with self._changed:
            self.usage = total_usage([self.usage, usage])

    def resume(self, usage: Usage) -> None:
        """Count what an earlier part of the run spent. With a cap used up, no further call could be judged."""
        self.add(usage)
        if usage.llm_calls:
            is_priced = usage.priced_calls >= usage.llm_calls
            usual = Usage(llm_calls=1, priced_calls=int(is_priced), cost_usd=usage.cost_usd / usage.llm_calls)
            self.refusal = self._why_not(usual)

    def close(self) -> None:
        """A thread that is still judging when its run ends must not go on spending."""
        self._is_closed = True

    def raise_if_capped(self) -> None:
        """Before a call is placed, since it could not be judged."""
        if self.refusal:
            raise SpendingCapError(self.refusal)

    @contextmanager
    def reserve(self, worst: Usage) -> Iterator[None]:
        """Hold back the most that a request can use, so that requests in flight cannot pass a cap together."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._reserved and self._why_not(worst)))
            if self._is_closed:
                raise ModelError("the run has stopped")
            if reason := self._why_not(worst):
                self.refusal = reason
                raise SpendingCapError(reason)
            self._reserved.append(worst)
        try:
            yield
        finally:
            with self._changed:
                self._reserved.remove(worst)
                self._changed.notify_all()

    def _why_not(self, request: Usage) -> str | None:
        then = total_usage([self.usage, *self._reserved, request])
        if self.max_cost_usd is not None and then.cost_usd > self.max_cost_usd:
            return (
                f"the spending cap of ${self.max_cost_usd:g} leaves too little for another LLM request "
                f"(${self.usage.cost_usd:.4f} spent); raise llm.max_cost_usd"
            )
        if self._max_requests is not None and then.llm_calls > self._max_requests:
            return f"the cap of {self._max_requests} LLM requests was reached; raise llm.max_requests"
        cap = request_cap(self._max_requests, priced=bool(request.priced_calls))
        if cap is not None and then.llm_calls - then.priced_calls > cap:
            return (
                f"the cap of {cap} requests to an LLM of unknown price was reached; set llm.max_requests, or give "
                "the model its input_usd_per_million and output_usd_per_million (0 for a free server)"
            )
        return None


def meter_for(llms: Llms) -> Meter:
    return Meter(llms.max_cost_usd, llms.max_requests)
