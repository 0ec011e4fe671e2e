"""Folders of converted models, in the cache."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from haize_voice.runtime.cache import cache_folder

_SIZES_FILE = "sizes.json"


def converted_folder(name: str, convert: Callable[[Path], None]) -> Path:
    """One process fills it, and nobody sees it until it is whole. Raises OSError if it cannot be stored.

    One that was damaged since, by a full disk or an interrupted copy, is filled again.
    """
    folder = cache_folder() / name
    if _is_whole(folder):
        return folder
    partial = folder.with_name(f"{name}.partial")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            shutil.rmtree(partial, ignore_errors=True)
            try:
                partial.mkdir()
                convert(partial)
                sizes = {file.name: file.stat().st_size for file in partial.iterdir()}
                (partial / _SIZES_FILE).write_text(json.dumps(sizes), encoding="utf-8")
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        sizes = json.loads((folder / _SIZES_FILE).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False
