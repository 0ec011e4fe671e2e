"""Imports the user's code, from the part before the colon in `file.py:name` or `module:name`."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from haize_voice.model.base import stable_hash
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.runtime.memo import load_once


def load_module(place: str, what: str) -> ModuleType:
    """A file is run anew each time. `what` names it in errors, as in "agent"."""
    is_file, path = place.endswith(".py"), Path(place).resolve()
    if is_file and not path.is_file():
        raise InputError("no such file", place)
    # As under `python file.py` or `python -m module`, it can import its neighbours.
    folder = str(path.parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        return _run_file(path) if is_file else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import the {what}: {type(error).__name__}: {error}", place) from error


_load_module_once = load_once(load_module)


def load_function(address: str, what: str) -> Callable[..., Any]:
    """Its module is run once, so calls share what it keeps there."""
    place, _, name = address.rpartition(":")
    module = _load_module_once(str(Path(place).resolve()) if place.endswith(".py") else place, what)
    return function_in(module, name, place)


def function_in(module: ModuleType, name: str, place: str) -> Callable[..., Any]:
    try:
        found: Callable[..., Any] = reduce(getattr, name.split("."), module)  # type: ignore[assignment]
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise InputError(unknown_name("function", name, known), place) from None
    return found


def _run_file(path: Path) -> ModuleType:
    name = f"haize_voice_user_{stable_hash(path)[:8]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("it is not Python source")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
