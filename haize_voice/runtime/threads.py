"""The threads that keep inference off the pacing loop."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from haize_voice.runtime.cache_scope import caching_scope

T = TypeVar("T")

_WORKER_NICENESS, _INFERENCE_NICENESS = 2, 12
_MOST_WAITING_CALLERS = 32
_LONGEST_YIELD_S = 2.0
_OWN_NICENESS = os.nice(0) if sys.platform == "linux" else 0


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _yield_to_pacing(niceness: int = _WORKER_NICENESS) -> None:
    """Linux ranks threads one by one, and those that a model starts from here inherit the rank."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.nice(max(niceness - os.nice(0) + _OWN_NICENESS, 0))


# A caller on the line waits for `_URGENT` work, so it never queues behind judging or triage.
_URGENT = ThreadPoolExecutor(usable_cores(), "urgent", _yield_to_pacing)
_BACKGROUND = ThreadPoolExecutor(max(4, usable_cores()), "background", _yield_to_pacing)
# Every background thread may be waiting for a model's download.
_FOR_CALLERS = ThreadPoolExecutor(_MOST_WAITING_CALLERS, "caller", _yield_to_pacing)

_urgent_work = 0
_urgent_work_changed = threading.Condition()


def is_urgent_thread() -> bool:
    return threading.current_thread().name.startswith("urgent")


def with_lowest_rank(load: Callable[[], T]) -> T:
    """For a model that starts threads of its own. They must not keep one that holds the interpreter from running."""
    with ThreadPoolExecutor(1, "loading", _yield_to_pacing, (_INFERENCE_NICENESS,)) as thread:
        return thread.submit(load).result()


def _start(pool: ThreadPoolExecutor, work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
    """A thread cannot be stopped with its run, and what it still makes of a real call must not be cached."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(caching_scope())
        future, scope = pool.submit(copy_context().run, work, *arguments), stack.pop_all()
    future.add_done_callback(lambda _: scope.close())
    return asyncio.wrap_future(future)


async def run_urgent(work: Callable[..., T], *arguments: object) -> T:
    _count_urgent(1)
    try:
        return await _start(_URGENT, work, *arguments)
    finally:
        _count_urgent(-1)


def _count_urgent(change: int) -> None:
    global _urgent_work
    with _urgent_work_changed:
        _urgent_work += change
        _urgent_work_changed.notify_all()


def yield_to_live_calls() -> None:
    """Before a piece of work that no call waits for: wait, though not for ever, until they leave a core free."""
    with _urgent_work_changed:
        _urgent_work_changed.wait_for(lambda: _urgent_work < usable_cores(), _LONGEST_YIELD_S)


async def run_for_caller(work: Callable[..., T], *arguments: object) -> T:
    """For what a caller on the line waits for, and that itself mostly waits, as a request to an LLM does."""
    return await _start(_FOR_CALLERS, work, *arguments)


def start_in_thread(work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
    return _start(_BACKGROUND, work, *arguments)


async def run_in_thread(work: Callable[..., T], *arguments: object) -> T:
    return await start_in_thread(work, *arguments)
