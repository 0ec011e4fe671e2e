"""Stopping a run without losing anything."""

import asyncio
import contextlib
import math
import time
import weakref
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.campaign.signals import stop_signals
from haize_voice.llm.meter import Meter
from haize_voice.model.errors import HaizeVoiceError, InputError
from haize_voice.model.summary import Stopped
from haize_voice.runtime.hook_processes import end_survivors
from haize_voice.runtime.stop import Stop, StopDelay, current_stop, use_stop

T = TypeVar("T")

_TICK_S = 0.2
_writes: weakref.WeakSet[asyncio.Future[None]] = weakref.WeakSet()


def deadline_for(started_s: float, max_time_s: float | None) -> float:
    """On the monotonic clock. It leaves a little of the time limit for winding up and writing reports."""
    return math.inf if max_time_s is None else started_s + max_time_s - min(8.0, max_time_s * 0.05)


async def before_deadline(loading: Awaitable[T], deadline_s: float) -> T:
    """For the work before the first call, which the time limit covers too."""
    try:
        async with asyncio.timeout(_seconds_until(deadline_s)) as limit:
            return await loading
    except TimeoutError:
        if not limit.expired():
            raise
        raise InputError("--max-time ran out while the models were loading") from None


def _seconds_until(deadline_s: float) -> float | None:
    return None if math.isinf(deadline_s) else deadline_s - time.monotonic()


async def until_stopped(
    work: Awaitable[None], deadline_s: float, folder: RunFolder, meter: Meter
) -> tuple[Stopped | None, str | None]:
    """Await a campaign, and return what stopped it early and why. A failure before the first call is raised.

    Every call has been torn down and stored by then.
    """
    stop, others = current_stop(), asyncio.all_tasks()
    stop.deadline_s = deadline_s
    campaign = asyncio.ensure_future(work)
    try:
        await asyncio.wait([campaign], timeout=_seconds_until(deadline_s))
    except asyncio.CancelledError:
        stop.requested = True
    is_late = not campaign.done() or time.monotonic() >= deadline_s
    stopped: Stopped | None = "interrupted" if stop.requested else "time" if is_late else None
    stop.requested = True  # From here on, a signal has nothing to cancel.
    if stopped or campaign.cancelled() or campaign.exception():
        await _wind_down(others)
    meter.close()
    if campaign.cancelled():
        stopped = stopped or "interrupted"
    elif error := campaign.exception():
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        # Once the run has been stopped, even a bug of ours must not cost it its reports.
        if not (stopped or (isinstance(error, HaizeVoiceError | OSError) and folder.call_numbers())):
            raise error
        return stopped or "failed", _failure(str(error) or f"{type(error).__name__} was raised")
    if cause := meter.refusal or stop.failure:
        return stopped or "failed", _failure(str(cause))
    return stopped, None


def _failure(cause: str) -> str:
    return f"The run stopped: {cause}. Go on with --resume."


async def _wind_down(others: set[asyncio.Task[Any]]) -> None:
    """Cancel until none is left: `gather` returns before its other tasks have ended, and a library may swallow one."""
    while tasks := asyncio.all_tasks() - others:
        for task in tasks:
            if task not in _writes:
                task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.wait(tasks, timeout=_TICK_S)


async def finish_even_if_stopped(write: Awaitable[None], then: Callable[[], None]) -> None:
    """What reaches the disk is also counted, even when the run is cancelled at that moment."""
    writing, hold = asyncio.ensure_future(write), StopDelay()
    _writes.add(writing)
    await hold.wait(writing)
    writing.result()
    then()
    if hold.cancelled:
        raise asyncio.CancelledError


def run_to_the_end(work: Coroutine[None, None, T]) -> T:
    """Run a coroutine from ordinary code. A signal cancels it, and nothing that its hooks started outlives it."""
    stop = Stop()

    async def cancellable() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        use_stop(stop)

        def cancel() -> None:
            if not stop.requested:
                stop.requested = True
                loop.call_soon_threadsafe(task.cancel)

        def tick() -> None:
            """A signal that reaches another thread does not wake the loop."""
            signals.on_first = cancel
            if signals.received:
                cancel()
            loop.call_later(_TICK_S, tick)

        # Until its first wait, the work may be stuck importing the user's agent, and has nothing to lose.
        loop.call_soon(tick)
        try:
            return await work
        finally:
            stop.requested = True
            signals.on_first = cancel

    def run() -> T:
        try:
            return asyncio.run(cancellable())
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None
        finally:
            end_survivors(stop.run_id)

    with stop_signals(pass_on=False) as signals:
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            with ThreadPoolExecutor(1) as thread:  # A notebook or an async test already has a loop on this thread.
                return thread.submit(run).result()
        return run()
