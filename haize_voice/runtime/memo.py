"""Compute each expensive thing once: across threads and, through the disk, across runs."""

import hashlib
import threading
from collections.abc import Callable
from typing import TypeVar, cast

import cachetools

from haize_voice.runtime.cache import ResultCache

_Load = TypeVar("_Load", bound=Callable[..., object])
_ENTRY_OVERHEAD_BYTES = 250


def content_key(*parts: str | bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "little"))
        digest.update(data)
    return digest.hexdigest()


def load_once(load: _Load) -> _Load:
    """Like functools.cache, except that threads which arrive together wait for one load."""
    return cast(_Load, cachetools.cached({}, condition=threading.Condition())(load))


class Memo:
    """Recent results in memory, in front of a disk cache. Threads that ask for the same key share one computation."""

    def __init__(self, disk: ResultCache | None, memory_bytes: int) -> None:
        recent = cachetools.LRUCache[str, bytes](memory_bytes, lambda value: len(value) + _ENTRY_OVERHEAD_BYTES)

        @cachetools.cached(recent, key=lambda key, _: key, condition=threading.Condition())
        def get(key: str, compute: Callable[[], bytes]) -> bytes:
            value = disk.get(key) if disk else None
            if not isinstance(value, bytes):
                value = compute()
                if disk:
                    disk.set(key, value)
            return value

        self.get = get
