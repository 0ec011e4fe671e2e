"""A finding's folder, which stands alone: it can be moved, committed and replayed anywhere."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from haize_voice.files.stored import read_json, write_json
from haize_voice.model.errors import InputError
from haize_voice.model.finding import Finding
from haize_voice.session.call_request import CallResult
from haize_voice.session.recording_files import CALL_AUDIO, CONTROL_AUDIO, read_recording, write_channels, write_clips
from haize_voice.triage.hit_triage import FindingWithAudio
from haize_voice.triage.portable import portable

FINDING_FILE = "finding.json"
_ID = re.compile(r"[0-9a-f]{8}(?:-[\w-]+)?")
_DEEPEST_SAVED_FINDING = 4
_DEEPEST_MOVED_FINDING = 6


def write_finding(folder: Path, found: FindingWithAudio, keeps_all_facts: bool = False) -> None:
    """Build the folder aside and swap it in, so that its files always belong together."""
    draft, previous = folder.with_name(f".{folder.name}.new"), folder.with_name(f".{folder.name}.old")
    for leftover in (draft, previous):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir(parents=True)
    if found.recording:
        write_channels(draft / CALL_AUDIO, found.recording)
        write_clips(draft, found.recording)
    if found.control_recording:
        write_channels(draft / CONTROL_AUDIO, found.control_recording)
    write_json(draft / FINDING_FILE, portable(found.finding, keeps_all_facts))
    if folder.exists():
        folder.rename(previous)
    draft.rename(folder)
    shutil.rmtree(previous, ignore_errors=True)


def read_finding(folder: Path) -> Finding:
    return read_json(folder / FINDING_FILE, Finding)


def read_failing_call(folder: Path, finding: Finding) -> CallResult:
    return CallResult(finding.call, read_recording(folder, finding.call.take, with_clips=True))


def finding_folders(path: Path) -> list[Path]:
    """The findings at or under a path: one finding, its file, a run folder or any folder of them."""
    if not path.exists():
        raise InputError("no such file or folder", path)
    if path.is_file():
        if path.name != FINDING_FILE:
            raise InputError(f"not a finding; give a folder that holds {FINDING_FILE}", path)
        return [path.parent]
    files = sorted(path.rglob(FINDING_FILE))
    return [file.parent for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts)]


def project_findings(deepest: int = _DEEPEST_SAVED_FINDING) -> Iterator[Path]:
    """Those under the working folder."""
    for parent, folders, files in os.walk("."):
        is_deep = len(Path(parent).parts) >= deepest
        folders[:] = [] if is_deep else sorted(name for name in folders if name[0] != "." and name != "calls")
        if FINDING_FILE in files:
            yield Path(parent)


def locate_finding(path: Path) -> Path:
    """A finding's folder is named by its id, so one that was moved can be found under the working folder."""
    if path.exists() or not _ID.fullmatch(path.name):
        return path

    def names_shared(folder: Path) -> int:
        return sum(path.parts[-count:] == folder.parts[-count:] for count in range(1, len(path.parts) + 1))

    found = [folder for folder in project_findings(_DEEPEST_MOVED_FINDING) if folder.name == path.name]
    most = max(map(names_shared, found), default=0)
    nearest = [folder for folder in found if names_shared(folder) == most]
    if len({(folder / FINDING_FILE).read_bytes() for folder in nearest}) > 1:
        raise InputError(f"no such folder, and several runs have that finding: {', '.join(map(str, nearest))}", path)
    if not nearest:
        raise InputError("no such file or folder, and no finding under the working folder has that id", path)
    return nearest[0]
