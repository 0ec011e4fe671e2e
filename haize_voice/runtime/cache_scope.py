"""Keeps real calls out of the result caches, for as long as the work that took one in goes on."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_open_scopes = 0
_has_real_call = threading.Event()


@contextmanager
def caching_scope() -> Iterator[None]:
    """Around a command, a function of the API, or work that may outlive either. Scopes may overlap."""
    global _open_scopes
    with _lock:
        _open_scopes += 1
    try:
        yield
    finally:
        with _lock:
            _open_scopes -= 1
            if not _open_scopes:
                _has_real_call.clear()


def stop_caching_results() -> None:
    """Call this within a scope, before taking in a real call. All caches then stop until no scope is open."""
    with _lock:
        if _open_scopes:
            _has_real_call.set()


def may_cache_results() -> bool:
    return not _has_real_call.is_set()
