"""Where converted models and their results are kept between runs."""

import os
import pickle
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from haize_voice.runtime.cache_scope import may_cache_results

RESULT_CACHE_BYTES = 256 * 2**20
_RESULTS = "results-2"
_UNSAFE_RESULTS = "results-1"
"""Earlier releases kept the words of real calls here."""
_DISK_FAULTS = (OSError, EOFError, sqlite3.Error, pickle.UnpicklingError, diskcache.Timeout)


def cache_folder() -> Path:
    """Where converted models are kept."""
    root = platformdirs.user_cache_path("haize-voice", appauthor=False)
    with suppress(OSError):  # Models can still be read from a read-only disk.
        _make_private(root)
    return root / "models"


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        folder.chmod(0o700)


class ResultCache:
    """Results on disk, shared between threads and processes. A full, read-only or damaged disk only causes misses."""

    def __init__(self, folder: Path, size_limit_bytes: int = RESULT_CACHE_BYTES, may_hold_calls: bool = True) -> None:
        self._may_hold_calls = may_hold_calls
        self._store: Any = None
        try:
            _make_private(folder)
            # A cache has nothing to lose in a power cut that is worth a flush on every write.
            self._store = diskcache.Cache(str(folder), timeout=2, size_limit=size_limit_bytes, sqlite_synchronous=0)
        except _DISK_FAULTS as error:
            if type(error) is sqlite3.DatabaseError:  # It is damaged, not busy or full, so the next start begins anew.
                shutil.rmtree(folder, ignore_errors=True)

    def get(self, key: str, default: Any = None) -> Any:
        if self._store is not None:
            with suppress(*_DISK_FAULTS):
                return self._store.get(key, default)
        return default

    def set(self, key: str, value: Any) -> None:
        if self._store is not None and (may_cache_results() or not self._may_hold_calls):
            with suppress(*_DISK_FAULTS):
                self._store.set(key, value)


def result_cache(name: str) -> ResultCache:
    """A bounded cache, under $HAIZE_VOICE_CACHE when that is set. The oldest results make room for new ones."""
    usual = cache_folder().parent
    root = Path(os.environ.get("HAIZE_VOICE_CACHE") or usual).expanduser()
    for folder in (usual, root):
        shutil.rmtree(folder / _UNSAFE_RESULTS, ignore_errors=True)
    with suppress(OSError):
        # The variable may name a folder that has other uses, such as /tmp.
        if not root.exists() or all(entry.name == _RESULTS for entry in root.iterdir()):
            _make_private(root)
        _make_private(root / _RESULTS)
    return ResultCache(root / _RESULTS / name)
