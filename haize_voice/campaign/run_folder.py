"""A run on disk. Each call is stored as it ends, with call.json last, so any crash leaves only whole calls."""

import contextlib
import itertools
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from haize_voice.files.stored import read_json, write_json
from haize_voice.model.errors import InputError
from haize_voice.model.finding import Finding
from haize_voice.model.run import RunPlan
from haize_voice.model.summary import Summary
from haize_voice.model.take import Call
from haize_voice.session.call_request import CallResult
from haize_voice.session.recording_files import CALL_AUDIO, read_recording, write_channels, write_clips
from haize_voice.triage.finding_folder import FINDING_FILE, finding_folders, read_finding
from haize_voice.triage.portable import portable

T = TypeVar("T")

PLAN_FILE = "run.json"
SUMMARY_FILE = "summary.json"
_CALL_FILE = "call.json"
_LOCK_FILE = ".lock"
_IGNORE_FILE = ".gitignore"
_IGNORE_ALL = b"# This holds whole calls. To commit a finding, copy its folder elsewhere.\n*\n"
_RUNS = Path("haize-voice-runs")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextlib.contextmanager
    def claimed(self, resume: bool) -> Iterator[None]:
        """Hold the folder for one run, and leave nothing behind if no call was ever stored."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError("is a file; --out needs a folder", self.path)
        existed = self.path.is_dir()
        in_use = existed and any(entry.name not in (_LOCK_FILE, _IGNORE_FILE) for entry in self.path.iterdir())
        if in_use and not (self.path / PLAN_FILE).exists():
            raise InputError("is not empty and holds no run; choose another --out", self.path)
        if in_use and not resume:
            raise InputError("already holds a run; add --resume to go on with it, or choose another --out", self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / _LOCK_FILE, timeout=0):
                try:
                    self._make_private()
                    yield
                finally:
                    if not in_use and not self.call_numbers():
                        self._remove(keep_folder=existed)
        except Timeout:
            raise InputError("another run is writing here", self.path) from None

    def _make_private(self) -> None:
        with contextlib.suppress(PermissionError):  # A folder that a container was lent may be another user's.
            self.path.chmod(0o700)
        if not (self.path / _IGNORE_FILE).exists():
            (self.path / _IGNORE_FILE).write_bytes(_IGNORE_ALL)

    def _remove(self, keep_folder: bool) -> None:
        is_ours = (self.path / _IGNORE_FILE).is_file() and (self.path / _IGNORE_FILE).read_bytes() == _IGNORE_ALL
        for name in (PLAN_FILE, SUMMARY_FILE, _LOCK_FILE, *([_IGNORE_FILE] if is_ours else [])):
            with contextlib.suppress(OSError):
                (self.path / name).unlink()
        shutil.rmtree(self.path / "calls", ignore_errors=True)
        if not keep_folder:
            with contextlib.suppress(OSError):
                self.path.rmdir()

    @property
    def has_plan(self) -> bool:
        return (self.path / PLAN_FILE).is_file()

    def read_plan(self) -> RunPlan:
        if not self.has_plan:
            raise InputError(f"not a run folder: it has no {PLAN_FILE}", self.path)
        return read_json(self.path / PLAN_FILE, RunPlan)

    def write_plan(self, plan: RunPlan) -> None:
        write_json(self.path / PLAN_FILE, plan)

    def read_summary(self) -> Summary | None:
        path = self.path / SUMMARY_FILE
        return _unless_damaged(lambda: read_json(path, Summary))

    def write_summary(self, summary: Summary) -> None:
        write_json(self.path / SUMMARY_FILE, summary)

    def call_folder(self, number: int) -> Path:
        return self.path / "calls" / f"{number:06}"

    def call_numbers(self) -> list[int]:
        files = (self.path / "calls").glob(f"*/{_CALL_FILE}")
        return sorted(int(file.parent.name) for file in files if file.parent.name.isdigit())

    def read_call(self, number: int) -> Call:
        return read_json(self.call_folder(number) / _CALL_FILE, Call)

    def calls(self, numbers: Iterable[int] | None = None) -> Iterator[Call]:
        """All, or those with these numbers. Damaged ones are left out. `call_numbers` still has them."""
        wanted = self.call_numbers() if numbers is None else numbers
        return filter(None, (_unless_damaged(partial(self.read_call, number)) for number in wanted))

    def set_damaged_calls_aside(self) -> None:
        for number in self.call_numbers():
            if _unless_damaged(partial(self.read_call, number)) is None:
                path = self.call_folder(number)
                path.rename(path.with_name(f"{path.name}-damaged-{time.time_ns()}"))

    def read_result(self, number: int) -> CallResult:
        call = self.read_call(number)
        return CallResult(call, read_recording(self.call_folder(number), call.take, bool(call.verdict.hits)))

    def write_call(self, placed: CallResult) -> None:
        call, recording = placed
        folder = self.call_folder(call.number)
        shutil.rmtree(folder, ignore_errors=True)  # A crash may have left half of an earlier call here.
        folder.mkdir(parents=True)
        if recording:
            write_channels(folder / CALL_AUDIO, recording)
            if call.verdict.hits:
                write_clips(folder, recording)
        write_json(folder / _CALL_FILE, call)

    def remove_call(self, number: int) -> None:
        shutil.rmtree(self.call_folder(number))

    def finding_folder(self, finding_id: str) -> Path:
        return self.path / "findings" / finding_id

    def findings(self) -> list[Finding]:
        """Damaged ones are left out, and so count as missing."""
        folder = self.path / "findings"
        paths = finding_folders(folder) if folder.is_dir() else []
        return [finding for path in paths if (finding := _unless_damaged(partial(read_finding, path)))]

    def rewrite_finding(self, finding: Finding, keeps_all_facts: bool) -> None:
        write_json(self.finding_folder(finding.id) / FINDING_FILE, portable(finding, keeps_all_facts))


def _unless_damaged(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except InputError:
        return None


@contextlib.contextmanager
def run_folder(out: Path | None, resume: bool) -> Iterator[RunFolder]:
    """The one that was named; else the latest, to resume; else a new one named for this moment."""
    if out is not None:
        yield RunFolder(out)
    elif resume:
        if not (runs := sorted(_RUNS.glob(f"*/{PLAN_FILE}"), key=lambda plan: plan.parent.name)):
            raise InputError(f"there is no run in {_RUNS} to resume; name one with --out")
        yield RunFolder(runs[-1].parent)
    else:
        path = _new_default_folder()
        try:
            yield RunFolder(path)
        finally:
            with contextlib.suppress(OSError):
                path.rmdir()  # Only if it is still empty.


def _new_default_folder() -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    _RUNS.mkdir(exist_ok=True)
    for attempt in itertools.count(1):
        path = _RUNS / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        with contextlib.suppress(FileExistsError):  # Making it is what claims it, against a run begun this second.
            path.mkdir(mode=0o700)
            break
    return path
