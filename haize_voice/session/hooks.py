"""The user's commands around each call. Facts reach them as data, never as part of the command line."""

import asyncio
import json
import os
import re
import signal
import sys
from collections.abc import Mapping
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from haize_voice.model.errors import AgentError
from haize_voice.model.transcript import ToolCall
from haize_voice.transports.messages import parse_json
from haize_voice.transports.target import one_line
from haize_voice.transports.text.conversation import read_tool_calls

_MAX_OUTPUT_BYTES = 16 * 2**20
_COMPLAINT_BYTES = 4096


async def run_hook(
    command: str, call_id: str, facts: Mapping[str, str], timeout_ms: int, folder: str | None = None
) -> str:
    """Run a shell command and give what it printed."""
    # Files, not pipes: a server that the hook leaves running would hold a pipe open for ever.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(json.dumps({"call_id": call_id, "facts": dict(facts)}).encode() + b"\n")
        stdin.seek(0)
        environment = _environment(call_id, facts)
        try:
            process = await asyncio.create_subprocess_shell(
                command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, env=environment, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise _fault(command, f"could not start: {error}") from None
        try:
            status = await asyncio.wait_for(process.wait(), timeout_ms / 1000)
        except TimeoutError:
            raise _fault(command, f"did not finish within {timeout_ms / 1000:g} s (hooks.timeout)") from None
        finally:
            await _stop(process)
        if status:
            complaint = _last_line(stderr) or _last_line(stdout) or "it printed nothing"
            raise _fault(command, f"exited with status {status}: {complaint}")
        if stdout.seek(0, os.SEEK_END) > _MAX_OUTPUT_BYTES:
            raise _fault(command, f"printed more than {_MAX_OUTPUT_BYTES} bytes")
        stdout.seek(0)
        return stdout.read().decode("utf-8-sig", errors="replace")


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
        return [ToolCall(name=tool.name, arguments=tool.arguments) for tool in read_tool_calls(listed)]
    except AgentError as error:
        raise AgentError(f"in what the tool_calls hook printed, {error}", "hook") from None


def _environment(call_id: str, facts: Mapping[str, str]) -> dict[str, str]:
    named = {"HAIZE_VOICE_FACT_" + re.sub(r"[^A-Z0-9]", "_", name.upper()): value for name, value in facts.items()}
    return {**os.environ, **named, "HAIZE_VOICE_CALL_ID": call_id}


async def _stop(process: asyncio.subprocess.Process) -> None:
    """End a hook that is still running, with whatever it started: it leads a process group of its own."""
    if process.returncode is not None:
        return
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


def _last_line(output: IO[bytes]) -> str:
    output.seek(max(0, output.seek(0, os.SEEK_END) - _COMPLAINT_BYTES))
    return output.read().decode(errors="replace").strip().rpartition("\n")[2]


def _fault(command: str, problem: str) -> AgentError:
    """Only the program is named, since its arguments may hold a token."""
    program = next((word for word in command.split() if "=" not in word), "")
    secrets = [os.environ.get(name, "") for name in re.findall(r"\$\{?(\w+)", command)]
    return AgentError(one_line(f"the hook `{program}` {problem}", secrets), "hook")
