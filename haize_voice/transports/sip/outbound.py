"""Placing a call: from the INVITE to its answer, its refusal or its CANCEL."""

import asyncio
import secrets
from contextlib import suppress

import numpy as np

from haize_voice.model.audio import FRAME_SAMPLES, Audio, silence, to_samples
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Sound
from haize_voice.model.secrets import holds_secret
from haize_voice.runtime.stop import StopDelay
from haize_voice.runtime.threads import run_urgent
from haize_voice.speech.vad import speech_spans
from haize_voice.transports.sip.connection import SipConnection
from haize_voice.transports.sip.dialog import GOODBYE_TIMEOUT_S, MOST_ATTEMPTS, NO_RESPONSE, SDP, Dialog
from haize_voice.transports.sip.digest import Digest
from haize_voice.transports.sip.endpoint import ALLOW, SipEndpoint
from haize_voice.transports.sip.faults import flow_fault, refusal_fault, with_ignored
from haize_voice.transports.sip.media import Media
from haize_voice.transports.sip.message import Headers, SipMessage
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.sdp import MediaError
from haize_voice.transports.sip.session_timer import SUPPORTED, seconds_in
from haize_voice.transports.sip.sockets import Address, Flow
from haize_voice.transports.sip.transaction import Transaction
from haize_voice.transports.sip.uri import parse_uri
from haize_voice.transports.target import Target

_EARLY_MARGIN_SAMPLES = to_samples(300)


class OutboundCall:
    def __init__(self, endpoint: SipEndpoint, hop: Address, target: Target, options: SipOptions) -> None:
        self._endpoint, self._hop, self._target, self._options = endpoint, hop, target, options
        self._uri = uri = parse_uri(target.url)
        caller = options.from_number or options.username or "haize-voice"
        if not caller.lower().startswith(("sip:", "sips:")):
            domain = f"[{uri.host}]" if ":" in uri.host else uri.host
            caller = f"{uri.scheme}:{caller.replace('@', '%40').replace(' ', '%20')}@{domain}"
        self._headers = [
            *([("Route", f"<{options.proxy}{'' if ';lr' in options.proxy else ';lr'}>")] if options.proxy else []),
            ("From", f"<{caller}>;tag={secrets.token_hex(6)}"),
            ("To", f"<{uri.text.partition(';transport=')[0]}>"),
            ("Call-ID", secrets.token_hex(12)),
            ("Contact", f"<{endpoint.uri('haize-voice', uri.scheme)}>"),
            *(ALLOW, SUPPORTED, SDP),
        ]
        self._early_answer = b""
        self._tasks: set[asyncio.Task[None]] = set()

    async def place(self, parameters: Headers) -> SipConnection:
        try:
            self._media = Media(self._endpoint.binding, self._hop[0], self._options)
        except OSError as error:
            raise AgentError(f"cannot open a port for audio: {error.strerror}", "harness") from None
        try:
            return await self._connect(*await self._invite(parameters))
        except BaseException as error:
            self._media.close()
            if isinstance(error, NO_RESPONSE):
                raise flow_fault(error, self._target) from None
            raise

    async def _invite(self, parameters: Headers) -> tuple[Transaction, SipMessage]:
        digest = Digest(self._options.username, self._options.password)
        timer: Headers = []
        for number in range(1, MOST_ATTEMPTS + 1):
            own = [*self._headers, ("CSeq", f"{number} INVITE"), *timer, *self._target.headers.items(), *parameters]
            request = SipMessage("INVITE", self._uri.text, headers=own, body=self._media.negotiation.offer())
            request.facts = [header for header in parameters if not holds_secret(*header)]
            request.headers += digest.headers(request)
            flow = await self._flow()
            invite = self._endpoint.start(self._endpoint.with_via(request), flow)
            invite.on_progress = self._take_progress
            try:
                response = await self._await_answer(invite)
            finally:
                self._endpoint.release(invite)
            if response.status < 300:
                return invite, response
            if response.status == 422 and not timer and (least_s := seconds_in(response.get("min-se"))):
                timer = [("Session-Expires", str(least_s)), ("Min-SE", str(least_s))]
            elif not digest.learn(response):
                break
        raise refusal_fault(request, response, self._target, bool(self._options.password))

    async def _flow(self) -> Flow:
        try:
            async with asyncio.timeout(self._target.connect_timeout_s):
                return await self._endpoint.sockets.flow_to(self._hop)
        except TimeoutError:
            raise self._unheard() from None

    def _unheard(self) -> AgentError:
        problem = (
            f"{self._target.shown} did not respond within {self._target.connect_timeout_s:g} s "
            "(limits.connect_timeout); check the host, the port, its ;transport= and any firewall"
        )
        return AgentError(with_ignored(problem, self._endpoint.ignored), "timeout")

    async def _await_answer(self, invite: Transaction) -> SipMessage:
        ring_s = self._options.ring_timeout / 1000
        try:
            await asyncio.wait([invite.heard], timeout=self._target.connect_timeout_s)
            if not invite.heard.done():
                raise self._unheard()
            await asyncio.wait([invite.outcome], timeout=ring_s)
            if not invite.outcome.done():
                early = ", though it played early media" if self._media.has_audio else ""
                problem = f"{self._target.shown} did not answer within {ring_s:g} s (option ring_timeout){early}"
                raise AgentError(problem, "no_answer")
        except (AgentError, asyncio.CancelledError):
            await self._cancel(invite)
            raise
        return invite.response()

    async def _cancel(self, invite: Transaction) -> None:
        """An answer may cross the CANCEL, and then needs a BYE."""
        with StopDelay() as stop_delay:
            invite.expire_in(GOODBYE_TIMEOUT_S)
            invite.on_other_answer = lambda answer: self._dismiss_later(invite, answer)
            await stop_delay.wait(invite.heard)
            if not invite.has_response:
                cancel = self._endpoint.start(invite.companion("CANCEL"), invite.flow)
                await stop_delay.wait(invite.outcome)
                self._endpoint.release(cancel)
            if invite.has_response and invite.response().status < 300:
                await self._dismiss(invite, invite.response())

    async def _dismiss(self, invite: Transaction, answer: SipMessage) -> None:
        dialog = self._dialog(invite, answer)
        with suppress(*NO_RESPONSE):
            await dialog.acknowledge(invite)
        await dialog.bye()

    def _dismiss_later(self, invite: Transaction, answer: SipMessage) -> None:
        task = asyncio.create_task(self._dismiss(invite, answer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _dialog(self, invite: Transaction, answer: SipMessage) -> Dialog:
        return Dialog.as_caller(self._endpoint, self._options, invite, answer)

    def _take_progress(self, response: SipMessage) -> None:
        if response.body.strip():
            with suppress(MediaError):  # The answer itself may still be usable.
                self._media.apply(self._media.negotiation.take_answer(response.body))
                self._early_answer = response.body
                self._media.send(Sound(silence(FRAME_SAMPLES)))  # It opens the way back through NAT.

    async def _connect(self, invite: Transaction, answer: SipMessage) -> SipConnection:
        invite.on_other_answer = lambda other: self._dismiss_later(invite, other)
        connection = SipConnection(self._dialog(invite, answer), self._media, self._target.scrub)
        try:
            early = self._media.drain() if self._early_answer else silence(0)
            await connection.dialog.acknowledge(invite)
            connection.agree(self._media.negotiation.take_answer(answer.body.strip() or self._early_answer))
            connection.timer.follow(answer)
            if early.any():
                connection.early_speech = await run_urgent(_speech_in, early)
        except BaseException as error:
            await connection.close()
            if isinstance(error, MediaError):
                raise AgentError(f"{self._target.shown} answered, but we cannot use its audio: {error}") from None
            raise
        return connection


def _speech_in(early: Audio) -> Audio:
    """Without the ringing, whose length is no delay of the agent's."""
    spans = speech_spans(early, min_silence_ms=700)
    parts = (early[max(0, start - _EARLY_MARGIN_SAMPLES) : end + _EARLY_MARGIN_SAMPLES] for start, end in spans)
    return np.concatenate([silence(0), *parts])
