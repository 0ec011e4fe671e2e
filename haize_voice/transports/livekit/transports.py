"""The two LiveKit protocols. Their connections are imported late, since those need the `livekit` extra."""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.settings import LOOPBACK_HOSTS, Settings
from haize_voice.runtime.stop import raise_if_stopped
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.livekit.agent_process import project_folder
from haize_voice.transports.livekit.options import ConsoleOptions, RoomOptions, require_extra
from haize_voice.transports.target import Target
from haize_voice.transports.transport import Connection, Transport

_LATE_JOIN_WAIT_S = 3.0


class ConsoleTransport(Transport):
    options_model = ConsoleOptions

    def __init__(self, target: Target, settings: Settings) -> None:
        super().__init__(target, settings)
        assert isinstance(target.options, ConsoleOptions)
        self._options, self._file = target.options, Path(target.url).expanduser().absolute()
        self._python = _find_python(self._options.python, self._file)
        # Starting takes seconds of CPU, and the agents that are on a call would answer late.
        self._starts = asyncio.Semaphore(max(1, (os.cpu_count() or 1) // 2))

    @classmethod
    def prepare(cls, address: str) -> None:
        if "://" in address or not address.endswith(".py"):
            raise InputError("livekit-console needs the agent's .py file; for a server's URL use --protocol livekit")
        if not os.path.isfile(os.path.expanduser(address)):  # noqa: PTH111, PTH113 - a long name must not raise
            raise InputError("no such agent file", address)
        require_extra("livekit-console")

    @property
    def may_retry(self) -> bool:
        return False

    @property
    def needs_one_process(self) -> str:
        return "a livekit-console agent and its Python are on this machine"

    async def open(self, call: CallSetup) -> Connection:
        from haize_voice.transports.livekit.console import ConsoleConnection

        connection = ConsoleConnection(self.target, self._options)
        try:
            async with self._starts:
                raise_if_stopped()
                await connection.start(self._python, self._file, call)
        except BaseException:
            await connection.close()
            raise
        return connection


def _find_python(written: str | None, file: Path) -> str:
    """A link is not followed, since it is what makes a virtual environment's Python its own."""
    if not written:
        return sys.executable
    path = os.path.expanduser(written)  # noqa: PTH111 - Path would drop a leading ./
    found = shutil.which(project_folder(file) / path) or shutil.which(path)
    if found is None:
        raise InputError(f"livekit-console option python: there is no program {written}")
    return str(Path(found).absolute())


class RoomTransport(Transport):
    options_model = RoomOptions
    schemes = ("ws", "wss", "http", "https")
    may_end_unseen = True

    def __init__(self, target: Target, settings: Settings) -> None:
        super().__init__(target, settings)
        assert isinstance(target.options, RoomOptions)
        self._options = target.options
        _check_room_settings(self._options, settings)
        self._rooms = asyncio.Semaphore(1 if self._options.token else sys.maxsize)
        self._used_agents: set[str] = set()
        self._late_joins: list[asyncio.Task[None]] = []

    @classmethod
    def prepare(cls, address: str) -> None:
        require_extra("livekit")

    @property
    def is_metered(self) -> bool:
        return urlsplit(self.target.url).hostname not in LOOPBACK_HOSTS

    @property
    def needs_one_process(self) -> str:
        return "a token names one room, which takes one call at a time" if self._options.token else ""

    async def open(self, call: CallSetup) -> Connection:
        from haize_voice.transports.livekit.room import RoomConnection

        await self._rooms.acquire()
        used_agents = self._used_agents if self._options.token and not self._options.agent_identity else set()
        connection = RoomConnection(self.target, self._options, call, used_agents, self._rooms.release)
        try:
            await connection.start()
        except BaseException as error:
            if connection.joining and not connection.joining.done():
                self._late_joins.append(connection.joining)
            await connection.close()
            if isinstance(error, AgentError):
                raise connection.scrubbed(error) from None
            raise
        return connection

    async def aclose(self) -> None:
        if self._late_joins:
            await asyncio.wait(self._late_joins, timeout=_LATE_JOIN_WAIT_S)


def _check_room_settings(options: RoomOptions, settings: Settings) -> None:
    """Whatever cannot reach the agent is refused, since it would be tested without it."""
    has_key = bool(options.api_key or options.api_secret)
    if has_key == bool(options.token) or bool(options.api_key) != bool(options.api_secret):
        example = "--option 'api_key=${LIVEKIT_API_KEY}' --option 'api_secret=${LIVEKIT_API_SECRET}'"
        raise InputError(f"the livekit protocol needs either api_key and api_secret, or token, as in {example}")
    if options.token and (options.agent_name or options.metadata is not None or settings.parameters):
        raise InputError("agent_name, metadata and parameters cannot be added to a token; give api_key and api_secret")
    if options.metadata is not None and not options.agent_name:
        raise InputError("the option metadata goes to a named agent, so it needs agent_name")
    if settings.headers:
        raise InputError("LiveKit's SDK sends no `headers`; its credentials are the options api_key and api_secret")
