"""The threads that keep inference off the pacing loop."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_WORKER_NICENESS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _yield_to_pacing() -> None:
    """Linux ranks threads one by one, and those that a model starts from here inherit the rank."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.nice(_WORKER_NICENESS)


# A caller on the line waits for `_LIVE` work, so it never queues behind judging or triage.
_LIVE = ThreadPoolExecutor(usable_cores(), "live", _yield_to_pacing)
_BACKGROUND = ThreadPoolExecutor(max(4, usable_cores()), "background", _yield_to_pacing)


async def run_urgent(work: Callable[..., T], *arguments: object) -> T:
    return await asyncio.get_running_loop().run_in_executor(_LIVE, work, *arguments)


def start_in_thread(work: Callable[..., T], *arguments: object) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(_BACKGROUND, work, *arguments)


async def run_in_thread(work: Callable[..., T], *arguments: object) -> T:
    return await start_in_thread(work, *arguments)
