"""Keeps numpy's matrix products on the calling thread. Ours are small, and BLAS workers spin between them."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np  # noqa: F401 - the controller finds only libraries that are loaded
from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The limit is the whole process's, so the last thread to leave lifts it."""

    def __init__(self) -> None:
        self._controller = ThreadpoolController()
        self._lock, self._limit, self._holders = threading.Lock(), ExitStack(), 0

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(self._controller.limit(limits=1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


one_thread = _SharedLimit().held
