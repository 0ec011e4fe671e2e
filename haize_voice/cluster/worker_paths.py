"""A worker keeps its copy of each of the driver's files at the same path, under a root of its own."""

import os
import re
from typing import Any

_WINDOWS_DRIVE = re.compile(r"(?P<letter>[A-Za-z]):(?=[\\/])|[\\/](?=[\\/])")
_FOLDER_FOR_A_DRIVE = r"(?:\\(?P<letter>[A-Za-z])(?=[\\/])|(?P<share>\\UNC))?"


def under(root: str, path: str, on_windows: bool = os.name == "nt") -> str:
    r"""A relative path stays, since the worker works in its copy of the driver's folder.

    On Windows, C:\a is ROOT\C\a, and \\server\share is ROOT\UNC\server\share.
    """
    if not on_windows:
        return root + path if path.startswith("/") else path
    drive = _WINDOWS_DRIVE.match(path)
    return f"{root}\\{drive['letter'] or 'UNC'}{path[drive.end() :]}" if root and drive else path


def with_drivers_paths(root: str, value: Any, on_windows: bool = os.name == "nt") -> Any:
    """Undo `under` throughout a text, or a value read from JSON."""
    if isinstance(value, dict):
        return {key: with_drivers_paths(root, item, on_windows) for key, item in value.items()}
    if isinstance(value, list):
        return [with_drivers_paths(root, item, on_windows) for item in value]
    if not (root and isinstance(value, str)):
        return value
    if not on_windows:
        return value.replace(root, "")
    return re.sub(re.escape(root) + _FOLDER_FOR_A_DRIVE, _as_drive, value)


def _as_drive(folder: re.Match[str]) -> str:
    return f"{folder['letter']}:" if folder["letter"] else "\\" if folder["share"] else ""
