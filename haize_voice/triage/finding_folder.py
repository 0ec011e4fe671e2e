"""A finding's folder, which stands alone: it can be moved, committed and replayed anywhere."""

import shutil
from pathlib import Path

from haize_voice.files.stored import read_json, write_json
from haize_voice.model.errors import InputError
from haize_voice.model.finding import Finding
from haize_voice.session.call_request import CallResult
from haize_voice.session.recording_files import CALL_AUDIO, CONTROL_AUDIO, read_recording, write_channels, write_clips
from haize_voice.triage.hit_triage import FindingWithAudio
from haize_voice.triage.portable import portable

FINDING_FILE = "finding.json"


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
