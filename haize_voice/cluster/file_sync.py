"""What a worker needs from the driver's disk and environment."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from haize_voice.cluster.worker_paths import under
from haize_voice.files.settings import SETTINGS_NAMES
from haize_voice.judges.registry import JUDGE_NAMES
from haize_voice.model.errors import InputError
from haize_voice.model.scenario import Scenario
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, MODEL_ROLES, Endpoint, Models, Settings, expand_secrets
from haize_voice.perturb.profiles import load_profile
from haize_voice.session.call_request import CallRequest
from haize_voice.session.screening import Screening
from haize_voice.speech.whisper.files import SIZES

T = TypeVar("T")

MOST_BYTES = 2**30
MOST_FILES = 5000
_SHELL_VARIABLE = re.compile(r"%([A-Za-z_]\w*)%" if os.name == "nt" else r"\$\{?([A-Za-z_]\w*)")
_EACH_MACHINES_OWN = frozenset({"PATH", "HOME", "PWD", "USER", "TMPDIR", "USERPROFILE", "TEMP", "TMP"})
# A folder that holds one of these is a virtual environment, a conda environment or a run.
_MARKS_OF_FOLDERS_LEFT_BEHIND = ("pyvenv.cfg", "conda-meta", "calls/000001")
_NAMES_LEFT_BEHIND = frozenset({"__pycache__", "node_modules", *SETTINGS_NAMES})


def named_variables(settings: Settings) -> dict[str, str]:
    """The environment variables that the settings and their hooks name."""
    names = ENVIRONMENT_VARIABLE.findall(settings.model_dump_json())
    names += [name for hook in settings.hooks.commands for name in _SHELL_VARIABLE.findall(hook)]
    return {name: os.environ[name] for name in names if name in os.environ and name not in _EACH_MACHINES_OWN}


def with_profile_spelt_out(scenario: Scenario) -> Scenario:
    """The same scenario, needing no profile file."""
    if not scenario.profile:
        return scenario
    effects = (*load_profile(scenario.profile, scenario.custom_effects), *scenario.effects)
    return scenario.model_copy(update={"profile": None, "effects": effects})


def relocate_request(request: CallRequest, move: Callable[[str], str]) -> CallRequest:
    replaying = request.replaying and request.replaying._replace(call=relocate(request.replaying.call, move))
    return replace(
        request,
        scenario=relocate(request.scenario, move),
        policy=relocate(request.policy, move),
        case=relocate(request.case, move),
        replaying=replaying,
    )


def relocate_screening(screening: Screening, move: Callable[[str], str]) -> Screening:
    return Screening(*relocate((screening.scenario, screening.case, screening.turn), move))


def relocate_settings(settings: Settings, move: Callable[[str], str]) -> Settings:
    effects = {name: effect.with_paths(move) for name, effect in settings.custom_effects.items()}
    moved = relocate(settings, move).model_copy(update={"custom_effects": effects})
    if settings.protocol == "python":
        place, _, function = expand_secrets(settings.agent or "").strip().rpartition(":")
        if place.endswith(".py"):
            folder, file = os.path.split(place)
            return moved.model_copy(update={"agent": f"{Path(move(folder or '.'), file)}:{function}"})
        package = place.partition(".")[0]
        if Path(package).is_dir() or Path(f"{package}.py").is_file():
            move(".")
    return moved


def paths_named(relocate_with: Callable[[T, Callable[[str], str]], T], value: T) -> list[str]:
    named: dict[str, None] = {}

    def note(path: str) -> str:
        named[path] = None
        return path

    relocate_with(value, note)
    return list(named)


def hook_files(settings: Settings) -> list[str]:
    """Files that hooks name by a relative path. An absolute one means the worker's own file."""
    words = [word for hook in settings.hooks.commands for word in shell_words(hook)]
    paths = [Path(settings.hooks.folder or "", word) for word in words if not Path(word).is_absolute()]
    return [str(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113 - a long word must not raise


def with_hooks_under(root: str, settings: Settings) -> Settings:
    """Hooks run in the worker's copy of their folder, which holds only the files that they name."""
    folder = under(root, settings.hooks.folder) if settings.hooks.folder and hook_files(settings) else None
    return settings.model_copy(update={"hooks": settings.hooks.model_copy(update={"folder": folder})})


def files_at(written: str) -> list[Path]:
    """A file with what belongs beside it, or a folder's files. Raises InputError for more than can travel."""
    path = Path(os.path.abspath(written))  # noqa: PTH100 - resolve() would follow links, and so rename the file
    if not path.exists():
        raise InputError("no such file or folder to send to the Ray workers", path)
    beside = [Path(f"{path}.json")] if path.suffix == ".onnx" else []
    files, total_bytes = [], 0
    for file in _folder_files(path) if path.is_dir() else [path, *beside]:
        files.append(file)
        total_bytes += file.stat().st_size
        if total_bytes > MOST_BYTES or len(files) > MOST_FILES:
            raise InputError(
                f"too much to send to the Ray workers (over {MOST_BYTES // 2**20} MiB or {MOST_FILES} files). Give an "
                "agent or noise a smaller folder of its own, and name a large model by its hub id",
                path,
            )
    return files


def _folder_files(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or entry.name in _NAMES_LEFT_BEHIND:
            continue
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink() and not _is_left_behind(entry):
            yield from _folder_files(entry)


def _is_left_behind(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _MARKS_OF_FOLDERS_LEFT_BEHIND)


def relocate(value: T, move: Callable[[str], str]) -> T:
    if isinstance(value, tuple):
        return cast(T, tuple(relocate(item, move) for item in value))
    if not isinstance(value, BaseModel):
        return value
    fields = {name: _relocate_field(value, name, old, move) for name, old in value}
    return value.model_copy(update={name: new for name, new in fields.items() if new != getattr(value, name)})


def _relocate_field(owner: BaseModel, name: str, value: Any, move: Callable[[str], str]) -> Any:
    def moved(path: str) -> str:
        return move(os.path.expanduser(path))  # noqa: PTH111 - Path would drop a leading ./

    if name == "options" and not isinstance(owner, Settings) and "path" in value:
        return {**value, "path": moved(value["path"])}
    if not isinstance(value, str):
        return relocate(value, move)
    if name == "function" and value:
        file, _, function = value.rpartition(":")
        return f"{moved(file)}:{function}"
    if name == "voice" and (voice := re.fullmatch(r"(.*\.onnx)(#[^#]*)?", value)):
        return moved(voice[1]) + (voice[2] or "")
    return moved(value) if _is_path(owner, name, value) else value


def _is_path(owner: BaseModel, name: str, value: str) -> bool:
    may_be_a_folder = (
        (isinstance(owner, Settings) and name == "judge" and value not in JUDGE_NAMES)
        or (isinstance(owner, Models) and name in MODEL_ROLES and value not in SIZES)
        or (isinstance(owner, Endpoint) and name in ("model", "adapter") and owner.url is None)
    )
    is_answers = isinstance(owner, Settings) and name == "answers" and Path(value).is_file()
    return name in ("play", "ca_file") or is_answers or (may_be_a_folder and Path(value).expanduser().is_dir())


def shell_words(command: str, on_windows: bool = os.name == "nt") -> list[str]:
    words = shlex.shlex(command, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    if on_windows:  # To cmd, a backslash, an apostrophe and # are plain characters.
        words.escape, words.quotes, words.commenters = "", '"', ""
    try:
        return list(words)
    except ValueError:  # The shell will name the unclosed quote.
        return []
