"""One call's agent process: starting it, reading its last words, and ending all that it started."""

import asyncio
import json
import os
import re
import signal
import subprocess
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.model.secrets import is_secret_name, mask
from haize_voice.runtime.function_runner import start_in_own_thread
from haize_voice.runtime.hook_processes import MARKER, end_hook
from haize_voice.runtime.logs import log
from haize_voice.runtime.stop import StopDelay, current_stop
from haize_voice.transports.message_log import logs_messages, without_credentials
from haize_voice.transports.target import one_line

_LAUNCHER = Path(__file__).with_name("launcher.py")
_PROJECT_FILES = ("pyproject.toml", "requirements.txt", "livekit.toml")
_ENVIRONMENT = {
    "PYTHONUNBUFFERED": "1",
    "OTEL_SDK_DISABLED": "true",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_CHATTER = re.compile(r"[\d:.,]+\s+(DEBUG|INFO)\b|[\s^~]*$")
_READ_BYTES = 2**16
_QUOTED_CHARACTERS = 300


def project_folder(file: Path) -> Path:
    """Where the agent is normally started, and so where it looks for its `.env`."""
    roots = (folder for folder in file.parents if any((folder / name).is_file() for name in _PROJECT_FILES))
    return next(roots, file.parent)


class AgentProcess:
    def __init__(self, python: str, file: Path, request: Mapping[str, Any], secrets: frozenset[str]) -> None:
        self._secrets = secrets | {value for name, value in os.environ.items() if is_secret_name(name)}
        self._marker = current_stop().run_id + uuid.uuid4().hex
        self._output = TemporaryFile("a+b")  # noqa: SIM115 - a pipe would fill up; `end` closes it
        try:
            self._process = subprocess.Popen(
                [python, str(_LAUNCHER)],
                cwd=project_folder(file),
                env={**os.environ, **_ENVIRONMENT, MARKER: self._marker},
                stdin=subprocess.PIPE,
                stdout=self._output,
                stderr=self._output,
                start_new_session=True,  # LiveKit answers a second stop signal by killing its whole group.
            )
        except OSError as error:
            self._output.close()
            raise AgentError(f"the agent could not be started with {python}: {error.strerror}", "unreachable") from None
        self._request = json.dumps({**request, "file": str(file)}).encode() + b"\n"
        self.exited = start_in_own_thread(self._run)
        """Its exit status."""

    def _run(self) -> int:
        """Parameters go through the pipe, since a command line or an environment is open to other eyes."""
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):
            self._process.stdin.write(self._request)
            self._process.stdin.flush()
        return self._process.wait()

    def scrub(self, text: str) -> str:
        """The agent has credentials of its own, which the settings know nothing of."""
        return one_line(without_credentials(mask(text, self._secrets)))

    def fault(self, problem: str, kind: FaultKind) -> AgentError:
        said = " | ".join(line for line in self._last_lines() if not _CHATTER.match(line))
        said = said if len(said) <= _QUOTED_CHARACTERS else "..." + said[-_QUOTED_CHARACTERS:]
        return AgentError(one_line(problem + (f". Its output ends: {said}" if said else "")), kind)

    def exit_fault(self, when: str, kind: FaultKind) -> AgentError:
        status = self.exited.result()
        if status == -signal.SIGKILL:
            advice = "if memory ran out, lower --concurrency"
            return self.fault(f"the agent's process was killed {when}; {advice}", "unreachable")
        how = f"exited with status {status}" if status >= 0 else f"died of signal {-status}"
        return self.fault(f"the agent {how} {when}", kind)

    def _last_lines(self) -> list[str]:
        start = max(0, self._output.seek(0, os.SEEK_END) - _READ_BYTES)
        self._output.seek(start)
        text = mask(_COLOUR.sub("", self._output.read().decode(errors="replace")), self._secrets)
        # The first line may begin in the middle of a secret.
        return [without_credentials(line.strip()) for line in text.splitlines()[bool(start) :] if line.strip()]

    async def end(self, grace_s: float) -> None:
        """The grace is for the agent's shutdown callbacks. A stop cuts it short, but never what follows."""
        with StopDelay() as stop_delay:
            if grace_s and not current_stop().requested:
                try:
                    await asyncio.wait([self.exited], timeout=grace_s)
                except asyncio.CancelledError:
                    stop_delay.cancelled = True
            await stop_delay.wait(start_in_own_thread(self._kill))
            for line in self._last_lines() if logs_messages() else ():
                log.debug("the agent printed: %s", one_line(line))
            self._output.close()

    def _kill(self) -> None:
        end_hook(self._marker, self._process.pid)
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()
