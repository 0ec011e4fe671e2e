"""Finds the scenario files in a folder, and names whatever looks like one and is passed over."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from haize_voice.files.yaml_file import read_yaml
from haize_voice.model.errors import InputError

RESERVED_STEMS = ("policy", "haize-voice", "haize-voice-answers")
_SUFFIXES = (".yaml", ".yml")
_SNIFFED_BYTES = 64 * 2**10
_CALLER_KEY = re.compile(rb"""caller["']? *:""")


@dataclass
class Listing:
    candidates: list[Path] = field(default_factory=list)
    """YAML files, among which may be policies and profiles under other names."""
    passed_over: list[str] = field(default_factory=list)


def list_folder(root: Path) -> Listing:
    """Links are followed, and what two paths lead to is listed once."""
    listing = Listing()
    _add_folder(root, listing, {root.resolve()})
    listing.candidates.sort()
    return listing


def _add_folder(folder: Path, listing: Listing, seen: set[Path]) -> None:
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: (entry.is_symlink(), entry))
    except OSError as error:
        raise InputError(f"cannot read the folder: {error.strerror}", folder) from None
    for entry in entries:
        is_hidden, target = entry.name.startswith("."), Path(os.path.realpath(entry))
        is_yaml = entry.suffix.lower() in _SUFFIXES
        if target in seen:
            continue
        if not entry.is_dir():
            if is_yaml and not is_hidden and (entry.stem not in RESERVED_STEMS or _has_a_caller(entry)):
                seen.add(target)
                listing.candidates.append(entry)
            elif not entry.exists() and not is_hidden:
                listing.passed_over.append(f"{entry} was passed over: it is a link that leads nowhere.")
            elif _has_a_caller(entry):
                why = "it is hidden" if is_hidden else "its name does not end in .yaml or .yml"
                listing.passed_over.append(f"{entry} looks like a scenario, but was passed over: {why}.")
        elif is_hidden:
            if any(_has_a_caller(file) for suffix in _SUFFIXES for file in entry.glob(f"*{suffix}")):
                listing.passed_over.append(f"{entry} holds scenarios, but was passed over: it is hidden.")
        elif folder.resolve().is_relative_to(target):
            listing.passed_over.append(f"{entry} was passed over: it is a link to a folder that holds the suite.")
        else:
            seen.add(target)
            _add_folder(entry, listing, seen)


def _has_a_caller(path: Path) -> bool:
    """Only a scenario has that key at the top. The first bytes spare parsing recordings and reports."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES).replace(b"\0", b"")  # in UTF-16, every other byte is zero
        keys = read_yaml(path).root.value if _CALLER_KEY.search(start) else None
    except (OSError, InputError):
        return False
    return isinstance(keys, dict) and "caller" in keys
