"""Where the folders that ship with haize-voice are."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled_folder(name: Literal["agents", "perturbations", "scenarios"]) -> Path:
    """They stand beside the package in a checkout, and inside it in a wheel."""
    checkout = _PACKAGE.parent
    return checkout / name if (checkout / "pyproject.toml").is_file() else _PACKAGE / "_bundled" / name
