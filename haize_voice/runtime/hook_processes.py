"""Finding and ending what hooks started, even a process that has left its group, its session or its parent."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

MARKER = "HAIZE_VOICE_HOOK"
"""A variable that a hook's children inherit. It holds the run's id, then the hook's."""
_GRACE_S = 0.3
_KILL_TIMEOUT_S = 1.0

_left_running: dict[str, list[psutil.Process]] = {}


def note_survivors(run_id: str, hook_pid: int) -> None:
    """They are noted now, since the id of the hook's session may later be another's."""
    _left_running.setdefault(run_id, []).extend(_in_session(hook_pid))


def end_hook(marker: str, hook_pid: int) -> None:
    _end(lambda: [*_in_session(hook_pid), *_marked(marker)])


def end_survivors(run_id: str) -> None:
    """End whatever the run's hooks left running."""
    if (noted := _left_running.pop(run_id, None)) is not None:
        _end(lambda: [*noted, *_marked(run_id)])


def _in_session(hook_pid: int) -> list[psutil.Process]:
    found = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if pid and (pid if sys.platform == "win32" else os.getsid(pid)) == hook_pid:
                found.append(psutil.Process(pid))
    return found


def _marked(marker: str) -> list[psutil.Process]:
    found, since_s = [], psutil.Process().create_time()
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            process = psutil.Process(pid)
            if process.create_time() >= since_s and process.environ().get(MARKER, "").startswith(marker):
                found.append(process)
    return found


def _end(find: Callable[[], list[psutil.Process]]) -> None:
    """Ask first, so that a script can clean up. Look again each round, since any of them may have started more."""
    started_s = time.monotonic()
    known: set[psutil.Process] = set()
    while (waited_s := time.monotonic() - started_s) < _GRACE_S + _KILL_TIMEOUT_S or not known:
        alive = _with_descendants([*known, *find()])
        if not alive:
            return
        for process in alive:
            with suppress(psutil.Error):
                if waited_s >= _GRACE_S:
                    process.kill()
                elif process not in known:
                    process.terminate()
        known |= alive
        time.sleep(0.02)
    for process in known:
        with suppress(psutil.Error):
            process.kill()


def _with_descendants(processes: list[psutil.Process]) -> set[psutil.Process]:
    alive: set[psutil.Process] = set()
    for process in processes:
        with suppress(psutil.Error):
            if process not in alive and process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.update([process, *process.children(recursive=True)])
    return alive
