"""Where models come from, and where their results are kept between runs."""

import os
import pickle
import shutil
import sqlite3
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from haize_voice.model.errors import ModelError

RESULT_CACHE_BYTES = 256 * 2**20
_RESULTS = "results-2"
_UNSAFE_RESULTS = "results-1"
"""Earlier releases kept the words of real calls here."""
_DISK_FAULTS = (OSError, EOFError, sqlite3.Error, pickle.UnpicklingError, diskcache.Timeout)
_has_real_call = threading.Event()


class MissingFileError(ModelError):
    """The folder, or the hub, answered that it has no such file."""


def fetch_file(repo_or_folder: str | Path, filename: str) -> Path:
    """Find a model's file in a folder or on the Hugging Face hub. A file fetched before needs no network."""
    folder = Path(repo_or_folder).expanduser()
    if not folder.is_dir():
        return cached_file(str(repo_or_folder), filename) or _download(str(repo_or_folder), filename)
    if not (folder / filename).is_file():
        raise MissingFileError(f"the model folder {folder} has no {filename}")
    return folder / filename


def cached_file(repo: str, filename: str) -> Path | None:
    """A hub file that has been downloaded already."""
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repo, filename)
    except ValueError:
        return None
    return Path(found) if isinstance(found, str) else None


def _download(repo: str, filename: str) -> Path:
    from huggingface_hub import errors, hf_hub_download
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        validate_repo_id(repo)
    except errors.HFValidationError:
        raise ModelError(f"the model {repo!r} is neither a folder nor a Hugging Face hub id") from None
    # The hub's own progress bar follows on a terminal; this line explains the wait in a CI log too.
    print(f"Downloading {repo}: {Path(filename).name}", file=sys.stderr, flush=True)
    try:
        return Path(hf_hub_download(repo, filename))
    except Exception as error:  # Which HTTP client's errors come through depends on the hub's version.
        cause = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__ else error
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status in (401, 403, 404):
            problem = f"{repo} is not a folder, and the Hugging Face hub has no {filename} there (HTTP {status})"
            raise MissingFileError(problem) from error
        reason = str(cause).strip().partition("\n")[0] or type(cause).__name__
        raise ModelError(
            f"could not download {filename} of {repo} from the Hugging Face hub: {reason}. "
            "Check the network, or name a folder that holds the model"
        ) from error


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


def stop_caching_results() -> None:
    """Call this before taking in a real call. Its words spread to every model, so all caches stop, for good."""
    _has_real_call.set()


class ResultCache:
    """Results on disk, shared between threads and processes. A full, read-only or damaged disk only causes misses."""

    def __init__(self, folder: Path, size_limit_bytes: int = RESULT_CACHE_BYTES) -> None:
        self._store: Any = None
        with suppress(*_DISK_FAULTS):
            _make_private(folder)
            # A cache has nothing to lose in a power cut that is worth a flush on every write.
            self._store = diskcache.Cache(str(folder), timeout=2, size_limit=size_limit_bytes, sqlite_synchronous=0)

    def get(self, key: str, default: Any = None) -> Any:
        if self._store is not None:
            with suppress(*_DISK_FAULTS):
                return self._store.get(key, default)
        return default

    def set(self, key: str, value: Any) -> None:
        if self._store is not None and not _has_real_call.is_set():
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
