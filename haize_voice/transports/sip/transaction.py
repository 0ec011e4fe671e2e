"""A request of ours and its responses, and the resending that UDP needs (RFC 3261, section 17)."""

import asyncio
from collections.abc import Callable

from haize_voice.transports.sip.message import SipMessage
from haize_voice.transports.sip.sockets import Flow
from haize_voice.transports.sip.uri import tag_in

FIRST_RESEND_S = 0.5
LIFETIME_S = 64 * FIRST_RESEND_S
_LONGEST_RESEND_S = 4.0


class Resending:
    """Sends again at doubling intervals, until it is stopped or a transaction's time is up."""

    def __init__(self, send: Callable[[], None]) -> None:
        self._send, self._loop = send, asyncio.get_running_loop()
        self._until_s = self._loop.time() + LIFETIME_S
        self._timer = self._loop.call_later(FIRST_RESEND_S, self._again, FIRST_RESEND_S)

    def stop(self) -> None:
        self._timer.cancel()

    def _again(self, waited_s: float) -> None:
        wait_s = min(2 * waited_s, _LONGEST_RESEND_S)
        if self._loop.time() + wait_s < self._until_s:
            self._timer = self._loop.call_later(wait_s, self._again, wait_s)
        self._send()


class Transaction:
    def __init__(self, request: SipMessage, flow: Flow, send: Callable[[SipMessage, Flow], None], is_udp: bool) -> None:
        self.request, self.flow, self._send = request, flow, send
        self._loop = asyncio.get_running_loop()
        self.heard: asyncio.Future[None] = self._loop.create_future()
        """Done at any response, or at the outcome. Only then should an INVITE be cancelled."""
        self.outcome: asyncio.Future[SipMessage | Exception] = self._loop.create_future()
        """Wait for either with `asyncio.wait`, which does not cancel it."""
        self.on_progress: Callable[[SipMessage], None] = lambda _: None
        self.on_other_answer: Callable[[SipMessage], None] = lambda _: None
        """A proxy may ring several phones, and more than one may answer."""
        self._acks: dict[str, tuple[SipMessage, Flow] | None] = {}
        self._expiry: asyncio.TimerHandle | None = None
        send(request, flow)
        self._resending = Resending(lambda: send(request, flow)) if is_udp else None

    @property
    def has_response(self) -> bool:
        return self.outcome.done() and isinstance(self.outcome.result(), SipMessage)

    def response(self) -> SipMessage:
        """The final one, once there is an outcome. Raises OSError or MalformedSipError if the flow failed."""
        if isinstance(outcome := self.outcome.result(), Exception):
            raise outcome
        return outcome

    def take(self, response: SipMessage) -> None:
        is_invite, tag = self.request.method == "INVITE", tag_in(response.get("to"))
        if not self.heard.done():
            self.heard.set_result(None)
        if is_invite:
            self.stop_resending()
        if response.status < 200:
            if not self.outcome.done():
                self.on_progress(response)
            return
        if is_invite and response.status >= 300:
            self._send(self.companion("ACK", response), self.flow)
        elif is_invite and tag not in self._acks:
            self._acks[tag] = None
            if self.outcome.done():
                self.on_other_answer(response)
        elif is_invite and (ack := self._acks[tag]):
            self._send(*ack)
        self.finish(response)

    def acknowledge(self, ack: SipMessage, flow: Flow) -> None:
        """For a 2xx, now and whenever it comes again."""
        self._acks[tag_in(ack.get("to"))] = ack, flow
        self._send(ack, flow)

    def finish(self, outcome: SipMessage | Exception) -> None:
        self.stop_resending()
        if self._expiry:
            self._expiry.cancel()
        if not self.heard.done():
            self.heard.set_result(None)
        if not self.outcome.done():
            self.outcome.set_result(outcome)

    def expire_in(self, delay_s: float) -> None:
        self._expiry = self._loop.call_later(delay_s, self.finish, TimeoutError())

    def stop_resending(self) -> None:
        if self._resending:
            self._resending.stop()

    def companion(self, method: str, response: SipMessage | None = None) -> SipMessage:
        """A CANCEL, or the ACK of a refusal. Each has the branch of its INVITE."""
        headers = self.request.copied("via", "max-forwards", "route", "from", "call-id")
        headers += [*(response or self.request).copied("to"), ("CSeq", f"{self.request.sequence[0]} {method}")]
        return SipMessage(method, self.request.uri, headers=headers)
