"""Stopping a run without losing anything."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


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
