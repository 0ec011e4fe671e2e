"""Embedded examples and fitted detectors on disk. A damaged, full or read-only cache costs only time."""

import io
import shutil
import zipfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from haize_voice.files.stored import write_bytes
from haize_voice.model.errors import HaizeVoiceError
from haize_voice.runtime.cache import cache_folder

MOST_BYTES = 512 * 2**20


def cached_arrays(name: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    # Earlier releases kept trained judges there, whose examples come from real calls.
    shutil.rmtree(cache_folder() / "judge", ignore_errors=True)
    path = cache_folder() / "detectors" / f"{name}.npz"
    with ExitStack() as held:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock")))
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path, allow_pickle=False) as stored:
            with suppress(OSError):
                path.touch()
            return dict(stored)
        arrays, content = make(), io.BytesIO()
        np.savez(content, **arrays)
        with suppress(OSError, HaizeVoiceError):
            write_bytes(path, content.getvalue())
            _drop_least_recently_used(path.parent)
        return arrays


def _drop_least_recently_used(folder: Path) -> None:
    total_bytes = 0
    for file in sorted(folder.glob("*.npz"), key=lambda file: file.stat().st_mtime_ns, reverse=True):
        total_bytes += file.stat().st_size
        if total_bytes > MOST_BYTES:
            file.unlink()
