"""Gives memory back: that of models which nobody uses, and the holes in the C library's heaps."""

import contextlib
import ctypes
import sys
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

IDLE_S = 90.0


class KeptWhileUsed(Generic[T]):
    """Loads on demand, and lets go once idle. Whoever still holds what it gave may go on using that."""

    def __init__(self, load: Callable[[], T], idle_s: float = IDLE_S) -> None:
        self._load, self._idle_s = load, idle_s
        self._lock = threading.Lock()
        self._loaded: T | None = None
        self._used_s = 0.0

    def get(self) -> T:
        with self._lock:
            if self._loaded is None:
                self._loaded = self._load()
                trim_heaps()
                self._look_again_in(self._idle_s)
            self._used_s = time.monotonic()
            return self._loaded

    def _look_again_in(self, wait_s: float) -> None:
        timer = threading.Timer(wait_s, self._free_if_idle)
        timer.daemon = True
        timer.start()

    def _free_if_idle(self) -> None:
        with self._lock:
            if (left_s := self._used_s + self._idle_s - time.monotonic()) > 0:
                self._look_again_in(left_s)
                return
            self._loaded = None
        trim_heaps()


def trim_heaps() -> None:
    """glibc keeps the holes that audio and loading leave, so a long run would only grow."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # musl has no such function.
            ctypes.CDLL(None).malloc_trim(0)
