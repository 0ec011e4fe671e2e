"""Finds a model's files in a folder, or downloads them."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from haize_voice.model.errors import ModelError
from haize_voice.runtime.logs import log

DownloadWatcher = Callable[[str, int, int], None]
"""Called from any thread with a download's name, its bytes so far and its size. The two are equal once it is over."""

_HASH = re.compile(r"[0-9a-f]{40,64}")
_watchers: list[DownloadWatcher] = []
_under_way: list[str] = []
_one_ended = threading.Condition()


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


def fetch_optional_file(repo_or_folder: str | Path, filename: str) -> Path | None:
    """For a file that some models lack. Once the hub has said so, that needs no network either."""
    if not isinstance(_cache_entry(str(repo_or_folder), filename), str | None):
        return None
    try:
        return fetch_file(repo_or_folder, filename)
    except MissingFileError:
        return None


def cached_file(repo: str, filename: str) -> Path | None:
    """A hub file that has been downloaded already."""
    found = _cache_entry(repo, filename)
    return Path(found) if isinstance(found, str) else None


def fingerprint(file: Path) -> str:
    """Changes when the content does, without reading it. A copy of the hub's cache keeps it, as a CI image needs."""
    real = file.resolve()
    if "blobs" in real.parts[-3:] and _HASH.fullmatch(real.name):
        return real.name
    return f"{real} {real.stat().st_size} {real.stat().st_mtime_ns}"


def check_location(repo_or_folder: str) -> None:
    """Raise unless it could name a model. The hub is not asked."""
    from huggingface_hub import errors
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        if not Path(repo_or_folder).expanduser().is_dir():
            validate_repo_id(repo_or_folder)
    except errors.HFValidationError:
        raise ModelError(f"the model {repo_or_folder!r} is neither a folder nor a Hugging Face hub id") from None


@contextmanager
def watching_downloads(watcher: DownloadWatcher) -> Iterator[None]:
    """In place of the hub's own bar, which cannot share a terminal with another."""
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)


def is_downloading() -> bool:
    """A download goes on after the run that began it has stopped."""
    return bool(_under_way)


def wait_for_downloads() -> None:
    with _one_ended:
        _one_ended.wait_for(lambda: not _under_way)


def _cache_entry(repo: str, filename: str) -> object:
    """A path, None, or the hub's mark for a file that does not exist."""
    from huggingface_hub import try_to_load_from_cache

    try:
        return try_to_load_from_cache(repo, filename)
    except ValueError:
        return None


def _download(repo: str, filename: str) -> Path:
    from huggingface_hub import hf_hub_download

    check_location(repo)
    name = f"{repo}: {Path(filename).name}"
    # A warning explains the wait in a CI log too, with no logging set up.
    log.warning("Downloading %s", name)
    _under_way.append(name)
    try:
        return Path(hf_hub_download(repo, filename, tqdm_class=_watched_bar(name) if _watchers else None))
    except Exception as error:  # Which HTTP client's errors come through depends on the hub's version.
        raise _explained(error, repo, filename) from error
    finally:
        _report(name, 0, 0)
        with _one_ended:
            _under_way.remove(name)
            _one_ended.notify_all()


def _explained(error: Exception, repo: str, filename: str) -> ModelError:
    from huggingface_hub import constants, errors

    cause = error.__cause__ if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__ else error
    status = getattr(getattr(cause, "response", None), "status_code", None)
    if status == 404:
        return MissingFileError(f"{repo} is not a folder, and the Hugging Face hub has no {filename} there (HTTP 404)")
    if status in (401, 403):  # The hub answers so for a repository that does not exist, too.
        return MissingFileError(
            f"{repo} is not a folder, and the Hugging Face hub refused its {filename} (HTTP {status}). Check the "
            "name. For a private or gated model, set HF_TOKEN to the token of an account that has access"
        )
    reason = str(cause).strip().partition("\n")[0].rstrip(".") or type(cause).__name__
    return ModelError(
        f"could not download {filename} of {repo} from the Hugging Face hub: "
        f"{'HF_HUB_OFFLINE is set' if constants.HF_HUB_OFFLINE else reason}. "
        "Run `haize-voice fetch` where there is a network, or name a folder that holds the model"
    )


def _watched_bar(name: str) -> Any:
    from tqdm import tqdm

    class WatchedBar(tqdm):  # type: ignore[misc]
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, more_bytes: int = 1) -> None:
            self.n += more_bytes
            _report(name, self.n, self.total or 0)

        def update_transfer(self, *_: object, **__: object) -> None:
            """Without these two, the hub would open a second bar for the compressed bytes."""

        set_transfer_postfix_str = update_transfer

    return WatchedBar


def _report(name: str, done_bytes: int, size_bytes: int) -> None:
    for watcher in _watchers[-1:]:
        watcher(name, min(done_bytes, size_bytes), size_bytes)


@contextmanager
def loading_with_transformers(repo_or_folder: str) -> Iterator[None]:
    """transformers does its own downloading, and draws a bar for every load, also from the disk."""
    from transformers import logging as bars

    if not Path(repo_or_folder).is_dir() and cached_file(repo_or_folder, "config.json") is None:
        log.warning("Downloading %s", repo_or_folder)
    were_shown = bars.is_progress_bar_enabled()
    bars.disable_progress_bar()
    try:
        yield
    finally:
        if were_shown:
            bars.enable_progress_bar()
