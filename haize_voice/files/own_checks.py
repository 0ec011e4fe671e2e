"""Finds the Python functions that rules name, and says which a stored policy may run."""

import inspect
import os
from collections.abc import Iterable
from contextlib import suppress
from modulefinder import ModuleFinder
from pathlib import Path

from haize_voice.model.base import stable_hash
from haize_voice.model.errors import InputError
from haize_voice.model.policy import Policy
from haize_voice.runtime.user_modules import load_function

_STORED_FILES = ("finding.json", "run.json")


def located(written: str, folder: Path) -> str:
    """From the working folder, so that a finding holds no path of this machine and replays in any checkout."""
    file, _, name = written.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise InputError(f"`function` is written as file.py:name, not as {written!r}")
    address = f"{Path(os.path.relpath(folder / file)).as_posix()}:{name}"
    function = load_function(address, "check")
    try:
        inspect.signature(function).bind(None)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a function of one argument, the call ({error})") from None
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise InputError(f"{name} must be a plain function that returns its result, with no `async` or `yield`")
    return address


def function_digests(policies: Iterable[Policy]) -> dict[str, str]:
    """By each function's address, a digest of its file and of the project's modules which that imports."""
    addresses = {rule.function for policy in policies for rule in policy.enabled_rules if rule.function}
    return {address: _digest(Path(address.rpartition(":")[0]).resolve()) for address in sorted(addresses)}


def _digest(file: Path) -> str:
    finder = ModuleFinder([str(file.parent), str(Path.cwd())])
    # A module that it cannot follow, and the imports after that one, are left out.
    with suppress(ImportError, SyntaxError, AttributeError, OSError):
        finder.run_script(str(file))
    names = (getattr(module, "__file__", None) or "" for module in finder.modules.values())
    sources = {Path(name).resolve() for name in names if name.endswith(".py")}
    return stable_hash(sorted(source.read_bytes().splitlines() for source in sources))[:16]


def check_stored_functions(policy: Policy, source: Path) -> None:
    """A run or a finding may be somebody else's, and must not choose code from outside the project."""
    project = Path.cwd().resolve()
    for rule in (rule for rule in policy.enabled_rules if rule.function):
        file = Path(rule.function.rpartition(":")[0]).resolve()
        own_folders = [folder for folder in file.parents if folder.is_relative_to(project)]
        is_stored = any((folder / name).exists() for folder in own_folders[:-1] for name in _STORED_FILES)
        if not own_folders or is_stored or file.suffix != ".py" or not file.is_file():
            problem = f"its rule {rule.id} runs {rule.function}, which is not a file of the project in this folder"
            raise InputError(f"{problem}. Give the command in the project's folder, as its run was", source)
