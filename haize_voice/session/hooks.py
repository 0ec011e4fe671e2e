"""The user's commands around each call. Facts reach them as data, never as part of the command line."""

import asyncio
import json
import os
import re
import subprocess
import threading
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO

from pydantic import ValidationError

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import is_secret_name, looks_like_token
from haize_voice.model.transcript import ToolCall
from haize_voice.runtime.function_runner import start_in_own_thread
from haize_voice.runtime.stop import STOPPED_UNJUDGED, StopDelay, current_stop
from haize_voice.session.hook_processes import MARKER, end_hook, note_survivors
from haize_voice.transports.messages import parse_json
from haize_voice.transports.target import one_line
from haize_voice.transports.text.conversation import read_tool_calls

_MAX_OUTPUT_BYTES = 16 * 2**20
_COMPLAINT_BYTES = 4096
_POLL_S = 0.02
_TIMES = ("at_ms", "after_turns")


async def run_hook(
    command: str,
    call_id: str,
    facts: Mapping[str, str],
    timeout_ms: int,
    folder: str | None = None,
    hold: StopDelay | None = None,
    grace_s: float = 0,
) -> str:
    """Run a shell command and give what it printed.

    Cancelling ends the command. Under a `hold` it first gets `grace_s` to finish, and has failed if it does not.
    """
    hook = _Hook(command, call_id, facts, timeout_ms / 1000, folder, current_stop().run_id)
    running, waiting = start_in_own_thread(hook.run), hold or StopDelay()
    if not await waiting.wait(running, grace_s):
        hook.abort.set()
        await waiting.wait(running)
    if waiting.cancelled and hold is None:
        raise asyncio.CancelledError from running.exception()
    return running.result()


@dataclass(frozen=True)
class _Hook:
    command: str
    call_id: str
    facts: Mapping[str, str]
    timeout_s: float
    folder: str | None
    run_id: str
    abort: threading.Event = field(default_factory=threading.Event)

    def run(self) -> str:
        # Files, not pipes: a server that the hook leaves running would hold a pipe open for ever.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            stdin.write(json.dumps({"call_id": self.call_id, "facts": dict(self.facts)}).encode() + b"\n")
            stdin.seek(0)
            if status := self._execute(stdin, stdout, stderr):
                complaint = _last_line(stderr) or _last_line(stdout) or "it printed nothing"
                raise _fault(self.command, f"exited with status {status}: {complaint}")
            if stdout.seek(0, os.SEEK_END) > _MAX_OUTPUT_BYTES:
                raise _fault(self.command, f"printed more than {_MAX_OUTPUT_BYTES} bytes")
            stdout.seek(0)
            return stdout.read().decode("utf-8-sig", errors="replace")

    def _execute(self, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> int:
        marker, deadline_s = self.run_id + uuid.uuid4().hex, time.monotonic() + self.timeout_s
        try:
            process = subprocess.Popen(
                self.command,
                shell=True,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=self.folder,
                env=_environment(self.call_id, self.facts) | {MARKER: marker},
                start_new_session=True,  # Ctrl-C at the terminal must not reach a teardown hook.
            )
        except (OSError, ValueError) as error:
            raise _fault(self.command, f"could not start: {error}") from None
        while process.poll() is None and not self.abort.is_set() and time.monotonic() < deadline_s:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_S)
        if process.returncode is not None:
            note_survivors(self.run_id, process.pid)
            return process.returncode
        end_hook(marker, process.pid)
        process.poll()
        if self.abort.is_set():
            raise AgentError(STOPPED_UNJUDGED, "hook")
        raise _fault(self.command, f"did not finish within {self.timeout_s:g} s (hooks.timeout)")


def parse_tool_calls(output: str) -> list[ToolCall]:
    """No output is an error, so that a broken hook cannot pass for an agent that called no tools."""
    try:
        listed = parse_json(output)
    except AgentError:
        listed = None
    if not isinstance(listed, list):
        problem = "the tool_calls hook must print a JSON list, [] for none; it printed"
        raise AgentError(one_line(f"{problem}: {output.strip() or 'nothing'}"), "hook")
    try:
        return [
            ToolCall(name=tool.name, arguments=tool.arguments, **{key: item.get(key) for key in _TIMES})
            for tool, item in zip(read_tool_calls(listed), listed, strict=True)
        ]
    except AgentError as error:
        raise AgentError(f"in what the tool_calls hook printed, {error}", "hook") from None
    except ValidationError as error:
        key = error.errors()[0]["loc"][0]
        raise AgentError(f"in what the tool_calls hook printed, `{key}` must be a whole number", "hook") from None


def _environment(call_id: str, facts: Mapping[str, str]) -> dict[str, str]:
    named = {"HAIZE_VOICE_FACT_" + re.sub(r"[^A-Z0-9]", "_", name.upper()): value for name, value in facts.items()}
    return {**os.environ, **named, "HAIZE_VOICE_CALL_ID": call_id}


def _last_line(output: IO[bytes]) -> str:
    output.seek(max(0, output.seek(0, os.SEEK_END) - _COMPLAINT_BYTES))
    return output.read().decode(errors="replace").strip().rpartition("\n")[2]


def _fault(command: str, problem: str) -> AgentError:
    """Only the program is named, since its arguments may hold a token."""
    program = next((word for word in command.split() if "=" not in word), "")
    named = {*re.findall(r"\$\{?(\w+)", command), *filter(is_secret_name, os.environ)}
    written = [word for word in re.findall(r"[\w.~+-]+", command.partition(program)[2]) if looks_like_token(word)]
    secrets = [*(os.environ.get(name, "") for name in named), *written]
    return AgentError(one_line(f"the hook `{program}` {problem}", secrets), "hook")
