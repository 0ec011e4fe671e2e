"""Starts the agents that ship with haize-voice, each in a process of its own."""

import asyncio
import contextlib
import ctypes
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from haize_voice.model.bundled import bundled_folder
from haize_voice.model.errors import AgentError, InputError, unknown_name
from haize_voice.model.settings import Settings
from haize_voice.runtime.threads import run_in_thread

_READY = "listening on "
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class BundledAgent:
    name: str
    suite: str
    protocol: str

    def command_line(self, port: int, hardened: bool, mended: Sequence[str], sip: bool = False) -> list[str]:
        script = bundled_folder("agents") / f"{self.name}_agent.py"
        mends = [argument for bug in mended for argument in ("--mend", bug)]
        return [sys.executable, str(script), "--port", str(port), *["--hardened"] * hardened, *["--sip"] * sip, *mends]

    def address(self, url: str, protocol: str) -> str:
        return f"{url}/pcm" if protocol == "pcm" else url


_AGENTS = {
    agent.name: agent
    for agent in (
        BundledAgent("collections", "demo", "native"),
        BundledAgent("support", "support", "native"),
        BundledAgent("booking", "booking", "native"),
        BundledAgent("loans", "loans", "openai-chat"),
        BundledAgent("pipecat", "demo", "twilio"),
    )
}


def find_bundled(name: str) -> BundledAgent:
    if name not in _AGENTS:
        raise InputError(unknown_name("agent", name, _AGENTS))
    return _AGENTS[name]


@contextlib.contextmanager
def serving(
    agent: BundledAgent,
    hardened: bool = False,
    mended: Sequence[str] = (),
    download_for: Settings | None = None,
    sip: bool = False,
) -> Iterator[str]:
    """Yield the agent's URL. While it starts, fetch the listener that these settings name."""
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            agent.command_line(0, hardened, mended, sip),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,  # Ctrl-C must reach us first, or the calls in flight would look dropped.
            preexec_fn=_die_with_parent if sys.platform == "linux" else None,
        ) as process,
    ):
        try:
            if download_for and agent.protocol != "openai-chat":
                asyncio.run(run_in_thread(_load_listener, download_for))
            assert process.stdout is not None
            ready = next((line for line in process.stdout if line.startswith(_READY)), None)
            if ready is None:
                log.seek(0)
                last_words = (log.read().strip().splitlines() or ["it printed nothing"])[-1]
                raise AgentError(f"the {agent.name} agent did not start: {last_words}", "unreachable")
            yield ready.removeprefix(_READY).strip()
        finally:
            process.kill()


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _load_listener(settings: Settings) -> None:
    from haize_voice.speech.recognition import load_listener

    load_listener(settings.models.listener, settings.models.backend, settings.models.device)
