"""One set of LLM caps for the whole cluster: a worker sends a request only once the driver's meter has allowed it."""

import asyncio
import itertools
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import ray

from haize_voice.llm.meter import Meter, SpendingCapError
from haize_voice.model.errors import ModelError
from haize_voice.model.verdict import Usage


class Claim(NamedTuple):
    number: int
    worst: Usage


class WorkersMeter(Meter):
    """Made on the worker's event loop. Ray cannot call a driver, so the driver comes for each claim."""

    def __init__(self, max_cost_usd: float | None) -> None:
        super().__init__(max_cost_usd)
        self.claims: asyncio.Queue[Claim] = asyncio.Queue()
        self._loop = asyncio.get_running_loop()
        self._numbers = itertools.count()
        self._unanswered: dict[int, tuple[Future[str | None], Future[Usage]]] = {}
        self._this_thread = threading.local()

    def add(self, usage: Usage) -> None:
        self._this_thread.usage = usage

    @contextmanager
    def reserve(self, worst: Usage) -> Iterator[None]:
        claim = Claim(next(self._numbers), worst)
        refusal, spent = self._unanswered[claim.number] = Future[str | None](), Future[Usage]()
        self._this_thread.usage = Usage()
        self._loop.call_soon_threadsafe(self.claims.put_nowait, claim)
        try:
            if reason := refusal.result():
                raise SpendingCapError(reason)
            yield
        finally:
            spent.set_result(self._this_thread.usage)

    async def answer(self, number: int, reason_to_refuse: str | None) -> Usage:
        """Return, once the request is over, what it cost."""
        refusal, spent = self._unanswered.pop(number)
        refusal.set_result(reason_to_refuse)
        return await asyncio.wrap_future(spent)


async def serve_claims(worker: Any, meter: Meter) -> None:
    """On the driver, for as long as the worker lives."""
    async with asyncio.TaskGroup() as claims:
        with suppress(ray.exceptions.RayError):
            while True:
                claims.create_task(_settle(worker, await worker.next_claim.remote(), meter))


async def _settle(worker: Any, claim: Claim, meter: Meter) -> None:
    """Ray is only ever called from the event loop: a call after its shutdown would start a new cluster."""
    refusal, spent = Future[str | None](), Future[Usage]()
    refusal.set_running_or_notify_cancel()
    threading.Thread(target=_hold, args=(meter, claim.worst, refusal, spent), daemon=True).start()
    usage = Usage()
    try:
        reason = await asyncio.wrap_future(refusal)
        if reason is None:
            usage = claim.worst  # If the worker dies, it may be billed in full.
        with suppress(ray.exceptions.RayError):
            usage = await worker.answer_claim.remote(claim.number, reason)
    finally:
        spent.set_result(usage)


def _hold(meter: Meter, worst: Usage, refusal: Future[str | None], spent: Future[Usage]) -> None:
    """In a thread of its own, because reserving waits for other requests to end."""
    try:
        with meter.reserve(worst):
            refusal.set_result(None)
            meter.add(spent.result())
    except ModelError as error:
        refusal.set_result(str(error))
