"""A call through a Twilio webhook: its TwiML opens a socket, and goes on when that closes."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, HangUp, Transfer, Words
from haize_voice.model.secrets import holds_secret, public_url, secrets_in_url
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.network.connection import WebsocketConnection, WebsocketTransport, dial
from haize_voice.transports.network.http_client import HttpClient
from haize_voice.transports.protocols.twilio_call import TwimlCodec
from haize_voice.transports.protocols.twiml import TwimlProgram, TwimlRequest, TwimlSocket, TwimlStep
from haize_voice.transports.target import Target
from haize_voice.transports.transport import Capabilities, Connection


class TwimlTransport(WebsocketTransport):
    async def open(self, call: CallSetup) -> Connection:
        if urlsplit(self.target.url).scheme in ("ws", "wss"):
            return await super().open(call)
        hide_in_log(self.target.secrets)
        codec = self.codec_for(call)
        assert isinstance(codec, TwimlCodec)
        connection = _WebhookCall(codec, self.target)
        try:
            await connection.start()
        except BaseException:
            await connection.close()
            raise
        return connection


class _WebhookCall(Connection):
    def __init__(self, codec: TwimlCodec[Any], target: Target) -> None:
        """This codec only speaks to the webhook. Each socket gets one of its own."""
        self._codec, self._target = codec, target
        self._client = HttpClient(target)
        self._program = TwimlProgram(codec.noun, codec.options, codec.warn)
        self._sockets: list[WebsocketConnection] = []
        self._received: list[Frame] = []
        self._going_on: asyncio.Task[None] | None = None
        self._is_over = False

    @property
    def capabilities(self) -> Capabilities:
        return replace(self._sockets[-1].capabilities, transfers=True)

    @property
    def warnings(self) -> list[str]:
        of_sockets = (warning for socket in self._sockets for warning in socket.warnings)
        return list(dict.fromkeys([*map(self._target.scrub, self._codec.warnings), *of_sockets]))

    @property
    def unreadable(self) -> AgentError | None:
        return self._sockets[-1].unreadable

    async def start(self) -> None:
        await self._run(TwimlRequest(self._target.url))

    async def send(self, frames: Sequence[Frame]) -> None:
        self._is_over |= any(isinstance(frame, HangUp) for frame in frames)
        await self._sockets[-1].send(frames)

    async def receive(self) -> list[Frame]:
        while not self._received:
            if self._going_on:
                await asyncio.shield(self._going_on)
                self._going_on = None
                continue
            for frame in await self._sockets[-1].receive():
                if isinstance(frame, HangUp | Transfer) and not self._is_over:
                    self._going_on = asyncio.create_task(self._go_on(frame))
                    break
                self._received.append(frame)
        frames, self._received = self._received, []
        return frames

    async def close(self) -> None:
        self._is_over = True
        try:
            if self._going_on:
                self._going_on.cancel()
                await asyncio.gather(self._going_on, return_exceptions=True)
                self._going_on = None
        finally:
            await asyncio.gather(self._client.aclose(), *(socket.close() for socket in self._sockets))

    async def _go_on(self, ending: HangUp | Transfer) -> None:
        await self._sockets[-1].close()
        await self._run(ending)

    async def _run(self, first: TwimlRequest | HangUp | Transfer) -> None:
        """Until a socket is open or the call is over. `first` is the call's first request, or how a socket ended."""
        try:
            step: TwimlStep = first if isinstance(first, TwimlRequest) else self._after_socket(first)
            while isinstance(step, Words | TwimlRequest):
                if isinstance(step, Words):
                    self._received.append(step)
                else:
                    self._program.load(step.url, await self._fetch(step))
                step = self._program.next_step()
        except AgentError as error:
            raise self._target.scrubbed(error) from None
        if isinstance(step, TwimlSocket):
            await self._connect(step)
        else:
            self._is_over = True
            self._received.append(step)

    def _after_socket(self, ending: HangUp | Transfer) -> TwimlStep:
        codec = self._sockets[-1].codec
        assert isinstance(codec, TwimlCodec)
        return self._program.after_socket(ending, codec.ending_form())

    async def _fetch(self, request: TwimlRequest) -> bytes:
        status = {"CallStatus": "in-progress"} if self._program.has_connected else {}
        url, form = request.url, self._codec.webhook_form() | status | request.form
        if url != self._target.url:
            self._hide(url)
        if request.method == "GET":
            url, form = url + ("&" if "?" in url else "?") + urlencode(form), {}
        signature, timeout_s = self._codec.signature_headers(url, form), self._target.connect_timeout_s
        hide_in_log([signature.get("X-Twilio-Signature", "")])
        log.info("asking the webhook %s what to do", public_url(request.url))
        headers = {"Content-Type": "application/x-www-form-urlencoded", **signature}
        try:
            async with asyncio.timeout(timeout_s):
                return await self._client.request(request.method, url, urlencode(form).encode(), headers)
        except TimeoutError:
            problem = f"the webhook {self._target.shown} did not answer within {timeout_s:g} s (limits.connect_timeout)"
            raise AgentError(problem, "timeout") from None
        except AgentError as error:
            if error.kind != "credentials" or self._codec.options.public_origin:
                raise
            option = "public_origin, if it checks the signature against its public URL" if signature else "auth_token"
            raise AgentError(f"the webhook may need the option {option}: {error}", error.kind) from None

    async def _connect(self, socket: TwimlSocket) -> None:
        call = self._codec.call
        codec = type(self._codec)(
            replace(call, parameters={**call.parameters, **socket.parameters}), self._codec.options
        )
        codec.configure(socket.attributes)
        self._hide(socket.url)
        hide_in_log(value for name, value in codec.call.parameters.items() if holds_secret(name, value))
        self._sockets.append(await dial(codec, replace(self._target, url=socket.url, shown=public_url(socket.url))))

    def _hide(self, url: str) -> None:
        self._target = replace(self._target, secrets=self._target.secrets | secrets_in_url(url))
        hide_in_log(self._target.secrets)
