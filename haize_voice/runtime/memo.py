"""Compute each expensive thing once: across threads and, through the disk, across runs."""

import functools
import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

from haize_voice.runtime.cache import ResultCache

_Arguments = ParamSpec("_Arguments")
_Loaded = TypeVar("_Loaded")
_ENTRY_OVERHEAD_BYTES = 250


def content_key(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()


def load_once(load: Callable[_Arguments, _Loaded]) -> Callable[_Arguments, _Loaded]:
    """Like functools.cache, except that threads which arrive together wait for one load."""
    locks: dict[Hashable, threading.Lock] = {}
    loaded: dict[Hashable, _Loaded] = {}

    @functools.wraps(load)
    def shared(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Loaded:
        key = (arguments, tuple(sorted(options.items())))
        with locks.setdefault(key, threading.Lock()):
            if key not in loaded:
                loaded[key] = load(*arguments, **options)
            return loaded[key]

    return shared


class Memo:
    """Recent results in memory, in front of a disk cache. Threads that ask for the same key share one computation."""

    def __init__(self, disk: ResultCache | None, memory_bytes: int) -> None:
        self._disk = disk
        self._free_bytes = memory_bytes
        self._recent: OrderedDict[str, bytes] = OrderedDict()
        self._pending: dict[str, Future[bytes]] = {}
        self._lock = threading.Lock()

    def get(self, key: str, compute: Callable[[], bytes]) -> bytes:
        mine: Future[bytes] = Future()
        with self._lock:
            if key in self._recent:
                self._recent.move_to_end(key)
                return self._recent[key]
            pending = self._pending.setdefault(key, mine)
        if pending is mine:
            try:
                mine.set_result(self._fill(key, compute))
            except BaseException as error:
                mine.set_exception(error)
            with self._lock:
                del self._pending[key]
        return pending.result()

    def _fill(self, key: str, compute: Callable[[], bytes]) -> bytes:
        value = self._disk.get(key) if self._disk else None
        if not isinstance(value, bytes):
            value = compute()
            if self._disk:
                self._disk.set(key, value)
        with self._lock:
            self._recent[key] = value
            self._free_bytes -= len(value) + _ENTRY_OVERHEAD_BYTES
            while self._free_bytes < 0:
                self._free_bytes += len(self._recent.popitem(last=False)[1]) + _ENTRY_OVERHEAD_BYTES
        return value
