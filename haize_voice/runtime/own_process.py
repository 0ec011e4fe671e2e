"""Tuning for a process that is ours alone. A program that imports haize-voice keeps its own settings."""

import contextlib
import ctypes
import gc
import os
import sys
import threading

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SPARE_HEAP_BYTES, _LARGEST_IN_HEAP_BYTES = 64 * 2**20, 32 * 2**20
_LONGEST_START_UP_S = 5.0

_is_starting = threading.Event()


def tune_process() -> None:
    """Call it before any thread or model starts."""
    if sys.platform == "linux" and "MALLOC_ARENA_MAX" not in os.environ:
        # With one heap, the models take turns in the same working memory. Else each thread keeps its own largest.
        with contextlib.suppress(AttributeError):  # musl has no such function.
            set_option = ctypes.CDLL(None).mallopt
            set_option(_M_ARENA_MAX, 1)
            set_option(_M_MMAP_THRESHOLD, _LARGEST_IN_HEAP_BYTES)
            set_option(_M_TRIM_THRESHOLD, _SPARE_HEAP_BYTES)
            os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "0")
    _is_starting.set()
    gc.disable()
    timer = threading.Timer(_LONGEST_START_UP_S, _resume_collecting)
    timer.daemon = True
    timer.start()


def end_start_up() -> None:
    """When a call begins. Only the first counts, since cycles among frozen objects are never freed."""
    if _is_starting.is_set():
        _is_starting.clear()
        _freeze()


def _resume_collecting() -> None:
    if not gc.isenabled():
        _freeze()


def _freeze() -> None:
    """What starting up made lasts. The collector's full pass over it would hold up every live call for 100 ms."""
    gc.freeze()
    gc.enable()
