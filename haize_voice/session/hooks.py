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
from dataclasses import dataclass, replace
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Any, Literal

from pydantic import ValidationError

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import is_secret_name, looks_like_token
from haize_voice.model.settings import Hooks
from haize_voice.model.transcript import ToolCall
from haize_voice.runtime.function_runner import start_in_own_thread
from haize_voice.runtime.hook_processes import MARKER, end_hook, note_survivors
from haize_voice.runtime.logs import log
from haize_voice.runtime.stop import STOPPED_UNJUDGED, StopDelay, current_stop
from haize_voice.transports.messages import parse_json
from haize_voice.transports.target import one_line
from haize_voice.transports.text.conversation import read_tool_calls

HookName = Literal["setup", "trigger", "tool_calls", "state", "teardown"]

_MAX_OUTPUT_BYTES = 16 * 2**20
_POLL_S = 0.02
_TIMES = ("at_ms", "after_turns")


@dataclass(frozen=True)
class CallHooks:
    settings: Hooks
    call_id: str
    facts: Mapping[str, str]
    secrets: frozenset[str] = frozenset()
    address: str = ""
    """For the trigger hook: where the agent is to call us."""

    async def trigger(self, address: str) -> None:
        await replace(self, address=address).run("trigger")

    async def run(self, name: HookName, stop_delay: StopDelay | None = None, grace_s: float = 0) -> str:
        """Run the hook, if there is one, and give what it printed.

        Cancelling ends the command. Under a `stop_delay` it first gets `grace_s` to finish, or has failed.
        """
        if not getattr(self.settings, name):
            return ""
        log.info("running the %s hook", name)
        abort, waiting = threading.Event(), stop_delay or StopDelay()
        running = start_in_own_thread(partial(self._output, name, current_stop().run_id, abort))
        if not await waiting.wait(running, grace_s):
            abort.set()
            await waiting.wait(running)
        log.info("the %s hook %s", name, "failed" if running.exception() else "finished")
        if waiting.cancelled and stop_delay is None:
            raise asyncio.CancelledError from running.exception()
        return running.result()

    def read_tool_calls(self, output: str) -> list[ToolCall]:
        """No output is an error, so that a broken hook cannot pass for an agent that called no tools."""
        listed = None
        with suppress(AgentError):
            listed = parse_json(output)
        if not isinstance(listed, list):
            problem = f"must print a JSON list, [] for none; it printed: {output.strip() or 'nothing'}"
            raise self._fault("tool_calls", problem)
        try:
            return [
                ToolCall(name=tool.name, arguments=tool.arguments, **{key: item.get(key) for key in _TIMES})
                for tool, item in zip(read_tool_calls(listed), listed, strict=True)
            ]
        except AgentError as error:
            problem = str(error)
        except ValidationError as error:
            problem = f"`{error.errors()[0]['loc'][0]}` must be a whole number"
        raise self._fault("tool_calls", f"printed a list that cannot be read: {problem}")

    def read_state(self, output: str) -> dict[str, Any] | list[Any]:
        state = None
        with suppress(AgentError):
            state = parse_json(output)
        if not isinstance(state, dict | list):
            raise self._fault("state", f"must print a JSON object or list; it printed: {output.strip() or 'nothing'}")
        return state

    def _output(self, name: HookName, run_id: str, abort: threading.Event) -> str:
        # Files, not pipes: a server that the hook leaves running would hold a pipe open for ever.
        with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
            given = {
                "call_id": self.call_id,
                "facts": dict(self.facts),
                **({"to": self.address} if self.address else {}),
            }
            stdin.write(json.dumps(given).encode() + b"\n")
            stdin.seek(0)
            if status := self._execute(name, run_id, abort, stdin=stdin, stdout=stdout, stderr=stderr):
                complaint = _last_line(stderr) or _last_line(stdout) or "it printed nothing"
                raise self._fault(name, f"exited with status {status}: {complaint}")
            if stdout.seek(0, os.SEEK_END) > _MAX_OUTPUT_BYTES:
                raise self._fault(name, f"printed more than {_MAX_OUTPUT_BYTES} bytes")
            stdout.seek(0)
            return stdout.read().decode("utf-8-sig", errors="replace")

    def _execute(self, name: HookName, run_id: str, abort: threading.Event, **streams: Any) -> int:
        timeout_s = self.settings.timeout / 1000
        marker, deadline_s = run_id + uuid.uuid4().hex, time.monotonic() + timeout_s
        facts = {"HAIZE_VOICE_FACT_" + re.sub(r"[^A-Z0-9]", "_", key.upper()): text for key, text in self.facts.items()}
        facts |= {"HAIZE_VOICE_TO": self.address} if self.address else {}
        try:
            process = subprocess.Popen(
                getattr(self.settings, name),
                shell=True,
                cwd=self.settings.folder,
                env={**os.environ, **facts, "HAIZE_VOICE_CALL_ID": self.call_id, MARKER: marker},
                start_new_session=True,  # Ctrl-C at the terminal must not reach a teardown hook.
                **streams,
            )
        except (OSError, ValueError) as error:
            raise self._fault(name, f"could not start: {error}") from None
        while process.poll() is None and not abort.is_set() and time.monotonic() < deadline_s:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_S)
        if process.returncode is not None:
            note_survivors(run_id, process.pid)
            return process.returncode
        end_hook(marker, process.pid)
        process.poll()
        if abort.is_set():
            raise AgentError(STOPPED_UNJUDGED, "hook")
        raise self._fault(name, f"did not finish within {timeout_s:g} s (hooks.timeout)")

    def _fault(self, name: HookName, problem: str) -> AgentError:
        """Only the program is named, since its arguments may hold a token."""
        command = getattr(self.settings, name)
        program = next((word for word in command.split() if "=" not in word), "")
        variables = {*re.findall(r"\$\{?(\w+)", command), *filter(is_secret_name, os.environ)}
        written = filter(looks_like_token, re.findall(r"[\w.~+-]+", command.partition(program)[2]))
        secrets = [*self.secrets, *(os.environ.get(variable, "") for variable in variables), *written]
        return AgentError(one_line(f"the {name} hook `{program}` {problem}", secrets), "hook")


def _last_line(output: IO[bytes]) -> str:
    """The whole of it, since a secret that was cut could not be masked."""
    output.seek(max(0, output.seek(0, os.SEEK_END) - _MAX_OUTPUT_BYTES))
    return output.read().decode(errors="replace").strip().rpartition("\n")[2]
