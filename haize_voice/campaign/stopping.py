"""Stopping a run without losing anything."""

import asyncio
import contextlib
import math
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from haize_voice.campaign.run_folder import RunFolder
from haize_voice.model.errors import HaizeVoiceError
from haize_voice.model.summary import Stopped

T = TypeVar("T")


def deadline_for(started_s: float, max_time_s: float | None) -> float:
    """On the monotonic clock. It leaves a little of the time limit for winding up and writing reports."""
    return math.inf if max_time_s is None else started_s + max_time_s - min(8.0, max_time_s * 0.05)


async def until_stopped(
    work: Awaitable[None], deadline_s: float, folder: RunFolder
) -> tuple[Stopped | None, str | None]:
    """Await a campaign, and return what stopped it early and why. A failure before the first call is raised."""
    try:
        async with asyncio.timeout(None if math.isinf(deadline_s) else deadline_s - time.monotonic()):
            try:
                await work
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from errors.exceptions[0].__cause__
    except TimeoutError:
        return "time", None
    except asyncio.CancelledError:
        return "interrupted", None
    except (HaizeVoiceError, OSError) as error:
        if not folder.call_numbers():
            raise
        return "failed", f"The run stopped: {error}. Go on with --resume."
    return None, None


async def finish_even_if_stopped(write: Awaitable[None], then: Callable[[], None]) -> None:
    """What reaches the disk is also counted, even when the run is cancelled at that moment."""
    writing = asyncio.ensure_future(write)
    try:
        await asyncio.shield(writing)
    finally:
        await writing
        then()


def run_to_the_end(work: Coroutine[None, None, T]) -> T:
    """Run a coroutine from ordinary code. SIGTERM, which CI sends, cancels it as Ctrl-C does."""

    async def cancellable() -> T:
        task = asyncio.current_task()
        if task and threading.current_thread() is threading.main_thread():
            with contextlib.suppress(NotImplementedError):  # Windows has no such handlers.
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await work

    def run() -> T:
        try:
            return asyncio.run(cancellable())
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:  # A notebook or an async test already has a loop on this thread.
            return thread.submit(run).result()
    return run()
