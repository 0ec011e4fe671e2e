"""Finds a model's files in a folder, or downloads them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from haize_voice.model.errors import ModelError
from haize_voice.runtime.logs import log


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
    # The hub's own bar shows only on a terminal. A warning explains the wait in a CI log too, with no logging set up.
    log.warning("Downloading %s: %s", repo, Path(filename).name)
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
