"""Runs one call of a livekit-agents file on our console port. It is a script, for the agent's own Python.

LiveKit's console has a mock room, in which pausing, keys, hanging up and transfers do nothing, and an agent would be
blamed for each. This makes them work, with notes that travel as debug messages. It imports nothing of haize-voice.
"""

import asyncio
import functools
import importlib
import json
import os
import runpy
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

NOTE = "haize_voice"
_CLOUD_VARIABLES = ("LIVEKIT_DEV_MODE", "LIVEKIT_REMOTE_EOT_URL", "LIVEKIT_OBSERVABILITY_URL", "LIVEKIT_WORKER_TOKEN")
_REQUEST_S = 0.05
_NEEDS = "livekit-agents 1.8 or later. Install it there, or name the agent's own Python with the option `python`"


def _fail(problem: str = "") -> NoReturn:
    """A worker outlives a job that crashed, and would leave the call waiting."""
    sys.stdout.flush()
    print(problem or traceback.format_exc(), file=sys.stderr, flush=True)
    os._exit(1)


def _end_with_parent() -> None:
    os.read(0, 1)  # The pipe closes however haize-voice ends.
    os.killpg(0, signal.SIGKILL)


def _livekit(module: str) -> Any:
    return importlib.import_module(f"livekit.{module}")


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """The wrapper is given the original, and then the arguments."""
    original = getattr(owner, name)
    setattr(owner, name, functools.wraps(original)(lambda *args, **named: wrapper(original, *args, **named)))


class ConsoleCall:
    def __init__(self, request: dict[str, Any]) -> None:
        self._request = request
        self._message = _livekit("protocol.agent_pb.agent_session").AgentSessionMessage
        self._rtc = _livekit("rtc")
        self._room_events = self._rtc.EventEmitter()
        self._transport: Any = None
        self._session: Any = None
        self._early: list[Any] = []

    def install(self) -> None:
        output, remote = _livekit("agents.cli.tcp_console").TcpAudioOutput, _livekit("agents.voice.remote_session")
        job = _livekit("agents.job")
        _livekit("agents.voice.events").ToolCallStarted  # noqa: B018 - without it, tool calls would go unseen
        _wrap(output, "pause", lambda *_: self._note("pause"))
        _wrap(output, "resume", lambda *_: self._note("resume"))
        _wrap(remote.TcpSessionTransport, "start", self._connect)
        _wrap(remote.TcpSessionTransport, "send_message_threadsafe", lambda _, __, message: self._send(message))
        self._send_now = remote.TcpSessionTransport.send_message_threadsafe.__wrapped__
        _wrap(remote.SessionHost, "_dispatch_transport_message", self._receive)
        _wrap(_livekit("agents.cli.cli").AgentsConsole, "acquire_io", self._watch_session)
        _wrap(_livekit("api.twirp_client").TwirpClient, "request", self._answer_request)
        _wrap(job, "_observability_url", lambda *_: None)
        for method in ("delete_room", "add_sip_participant", "transfer_sip_participant"):
            _wrap(job.JobContext, method, _as_in_a_real_job)
        self._furnish_room()

    def serve(self, server: Any, **_: Any) -> NoReturn:
        if not isinstance(server, _livekit("agents").AgentServer):
            server = _livekit("agents").AgentServer.from_server_options(server)
        for name in _CLOUD_VARIABLES:  # The agent may have loaded them from a file.
            os.environ.pop(name, None)
        # Its health port is on every interface by default, and the time that it may take to start is ours to limit.
        server._host, server._port, server._prometheus_port = "127.0.0.1", 0, None
        server._initialize_process_timeout = self._request["start_timeout_s"]
        if server._entrypoint_fnc:
            _wrap(server, "_entrypoint_fnc", self._run_job)
        if server._setup_fnc:
            _wrap(server, "_setup_fnc", _prewarm)
        _livekit("agents.cli.cli")._run_tcp_console(server=server, connect_addr=self._request["address"])
        sys.exit()

    def _furnish_room(self) -> None:
        room = _livekit("agents.ipc.mock_room").create_mock_room()
        room.on, room.once, room.off = self._room_events.on, self._room_events.once, self._room_events.off
        (self._caller,) = room.remote_participants.values()
        self._caller.attributes, self._caller.name, self._caller.metadata = self._request["attributes"], "", ""
        self._caller.kind = self._rtc.ParticipantKind.PARTICIPANT_KIND_SIP

    async def _run_job(self, entrypoint: Callable[..., Any], context: Any) -> None:
        self._context = context
        context.job.metadata = self._request["metadata"]
        context.api = _livekit("api").LiveKitAPI("http://127.0.0.1", "console", "-" * 32, session=object())
        _wrap(context, "_on_cleanup", self._exit_with_job)
        try:
            await entrypoint(context)
        except Exception:
            _fail()

    async def _exit_with_job(self, clean_up: Callable[[], Any]) -> None:
        """By now the agent's shutdown callbacks have run."""
        await clean_up()
        if self._transport is None:
            _fail("its job ended before it started an AgentSession")
        os._exit(0)

    def _note(self, kind: str, detail: str = "") -> None:
        self._send(self._as_message(kind, detail))

    def _as_message(self, kind: str, detail: str) -> Any:
        message = self._message()
        message.event.debug_message.payload.update({NOTE: kind, "detail": detail})
        return message

    def _send(self, message: Any) -> None:
        """A quick greeting begins before the console has connected, and LiveKit would drop its start."""
        if self._transport is None:
            self._early.append(message)
        else:
            self._send_now(self._transport, message)

    async def _connect(self, start: Callable[..., Any], transport: Any) -> None:
        await start(transport)
        await transport.send_message(self._as_message("hello", self._request["password"]))
        self._transport = transport
        for message in self._early:
            self._send(message)

    def _receive(self, dispatch: Callable[..., Any], host: Any, kind: str, message: Any) -> None:
        note = message.event.debug_message.payload
        if kind != "event":
            dispatch(host, kind, message)
        elif note[NOTE] == "key":
            key = self._rtc.SipDTMF(int(note["code"]), note["detail"], self._caller)
            self._room_events.emit("sip_dtmf_received", key)
        else:
            self._context.shutdown("the caller hung up")

    def _watch_session(self, acquire_io: Callable[..., Any], console: Any, *, loop: Any, session: Any) -> None:
        acquire_io(console, loop=loop, session=session)
        self._session = session
        session.on("close", lambda event: self._note("failed" if event.error else "hang_up", str(event.error or "")))

    async def _answer_request(
        self, _: Any, client: Any, service: str, method: str, request: Any, headers: Any, answer: Any, **named: Any
    ) -> Any:
        """No request reaches the real server, where it could dial a real number."""
        await asyncio.sleep(_REQUEST_S)  # The report of the tool that made it must get ahead of a hang-up.
        if method == "DeleteRoom" or (method == "RemoveParticipant" and request.identity == self._caller.identity):
            self._note("hang_up")
        elif method == "TransferSIPParticipant":
            self._note("transfer", request.transfer_to)
        elif method == "CreateSIPParticipant" and self._caller_has_spoken():
            self._note("transfer", request.sip_call_to)
        elif method == "CreateSIPParticipant":  # An agent that places calls: we are who answers.
            self._caller.identity = request.participant_identity or self._caller.identity
            self._room_events.emit("participant_active", self._caller)
        else:
            self._note("warning", f"the agent's request {service}.{method} was not sent, and got an empty answer")
        return answer()

    def _caller_has_spoken(self) -> bool:
        return bool(self._session) and any(getattr(item, "role", "") == "user" for item in self._session.history.items)


def _as_in_a_real_job(method: Callable[..., Any], context: Any, *args: Any, **named: Any) -> Any:
    context._info.fake_job = False
    try:
        return method(context, *args, **named)
    finally:
        context._info.fake_job = True


def _prewarm(setup: Callable[..., Any], process: Any) -> None:
    try:
        setup(process)
    except Exception:
        _fail()


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    file = Path(request["file"])
    sys.path[0], sys.argv = str(Path.cwd()), [str(file), "console"]
    try:
        call = ConsoleCall(request)
        call.install()
    except (ImportError, AttributeError) as error:
        _fail(f"{error}. {sys.executable} needs {_NEEDS}")
    try:
        found = _livekit("agents.cli.discover").get_import_data(path=file)
    except _livekit("agents._exceptions").CLIError:
        # The older style of file has no server until it calls `run_app`.
        _livekit("agents.cli").run_app = call.serve
        runpy.run_path(str(file), run_name="__main__")
        _fail(f"{file.name} defines no AgentServer, and does not call cli.run_app")
    call.serve(getattr(sys.modules[found.module_data.module_import_str], found.app_name))


if __name__ == "__main__":
    main()
