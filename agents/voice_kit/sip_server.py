"""Serves a dialogue over SIP on a UDP port, and places a call when asked over HTTP on the TCP port of that number."""

import asyncio
import json
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import aclosing
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network

from haize_voice.model.errors import HaizeVoiceError
from haize_voice.model.settings import Settings
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport
from haize_voice.transports.sip.endpoint import Binding, open_endpoint
from haize_voice.transports.sip.inbound import answer_call
from haize_voice.transports.sip.message import SipMessage
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.sockets import Flow
from haize_voice.transports.transport import Transport
from voice_kit.options import HOST
from voice_kit.pipeline import Speech, StartDialogue, converse_on
from voice_kit.sip_wire import SipWire

_ACK_TIMEOUT_S = 10
_MAX_REQUEST_BYTES = 2**20
_SWITCH_INTERVAL_S = 0.0005


class SipAgent:
    def __init__(self, start_dialogue: StartDialogue, speech: Speech) -> None:
        self._start_dialogue, self._speech = start_dialogue, speech
        self._calls: set[asyncio.Task[None]] = set()

    async def serve(self, port: int, on_ready: Callable[[str], None]) -> None:
        sys.setswitchinterval(_SWITCH_INTERVAL_S)  # Or a call's thread would make every packet late.
        self._loop = asyncio.get_running_loop()
        with ThreadingHTTPServer((HOST, port), _handler_for(self._request_call)) as dialler:
            self._endpoint = await open_endpoint(Binding("udp", (HOST, dialler.server_port), HOST, (ip_network(HOST),)))
            self._endpoint.on_invite = lambda invite, flow: self._start(self._answer(invite, flow))
            threading.Thread(target=dialler.serve_forever, daemon=True).start()
            on_ready(self._endpoint.uri("agent"))
            await asyncio.Event().wait()

    def _start(self, call: Coroutine[None, None, None]) -> None:
        async def reported() -> None:
            try:
                await call
            except (HaizeVoiceError, TimeoutError, ValueError) as error:
                print(f"call failed: {error!r}", file=sys.stderr)

        task = self._loop.create_task(reported())
        self._calls.add(task)
        task.add_done_callback(self._calls.discard)

    async def _answer(self, invite: SipMessage, flow: Flow) -> None:
        connection = answer_call(self._endpoint, SipOptions(), invite, flow)
        try:
            await asyncio.wait_for(connection.is_acknowledged.wait(), _ACK_TIMEOUT_S)
            parameters = {name[2:]: value for name, value in invite.headers if name.lower().startswith("x-")}
            await self._talk(SipWire(connection, parameters))
        finally:
            await connection.close()

    def _request_call(self, to: str, facts: dict[str, str]) -> None:
        transport = make_transport(Settings(agent=to, protocol="sip"))
        if transport.is_metered:
            raise ValueError("this agent calls only SIP addresses on loopback")
        self._loop.call_soon_threadsafe(self._start, self._call(transport, facts))

    async def _call(self, transport: Transport, facts: dict[str, str]) -> None:
        async with aclosing(transport):
            wire = SipWire(await transport.open(CallSetup("agent")), facts)
            wire.agent_opens = False
            await self._talk(wire)

    async def _talk(self, wire: SipWire) -> None:
        def converse() -> None:
            try:
                converse_on(wire, self._start_dialogue, self._speech)
            finally:
                self._loop.call_soon_threadsafe(wire.hang_up)

        threading.Thread(target=converse, daemon=True).start()
        await wire.carry()


def _handler_for(request_call: Callable[[str, dict[str, str]], None]) -> type[BaseHTTPRequestHandler]:
    class CallRequestHandler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            """The body is what a trigger hook reads: `to` and `facts`."""
            try:
                length = min(abs(int(self.headers.get("Content-Length", 0))), _MAX_REQUEST_BYTES)
                asked = json.loads(self.rfile.read(length))
                request_call(str(asked["to"]), dict(asked.get("facts", {})))
            except (HaizeVoiceError, ValueError, LookupError, TypeError) as error:
                self.send_error(HTTPStatus.BAD_REQUEST, explain=repr(error))
            else:
                self.send_response(HTTPStatus.NO_CONTENT)
                self.end_headers()

        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            """Only errors are shown."""

    return CallRequestHandler
