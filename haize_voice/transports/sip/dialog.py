"""An answered call's signalling: who is at each end, and the way that requests take between them."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from haize_voice.runtime.stop import StopDelay
from haize_voice.transports.sip.digest import Digest
from haize_voice.transports.sip.endpoint import SipEndpoint
from haize_voice.transports.sip.message import Headers, MalformedSipError, SipMessage
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.sockets import Flow
from haize_voice.transports.sip.transaction import Transaction
from haize_voice.transports.sip.uri import parse_uri, tag_in, uri_in

MOST_ATTEMPTS = 5
"""Of one request, as challenges come."""
GOODBYE_TIMEOUT_S = 2.0
REQUEST_TIMEOUT_S = 8.0
UNDELIVERED = (408, 477, 503)
"""A proxy's ways to say that it got no response."""
SDP = ("Content-Type", "application/sdp")
NO_RESPONSE = (OSError, MalformedSipError)
"""What a request raises. TimeoutError is an OSError."""
_TRANSFERRED = [
    ("Event", "refer"),
    ("Subscription-State", "terminated;reason=noresource"),
    ("Content-Type", "message/sipfrag"),
]


@dataclass
class Dialog:
    endpoint: SipEndpoint
    options: SipOptions
    flow: Flow
    call_id: str
    local: str
    remote: str
    contact: str
    target: str
    routes: list[str]
    is_caller: bool = False
    number: int = 0
    """The CSeq of our last request."""
    takes_options: bool = False
    """Its Allow header lists OPTIONS. A scripted peer may drop the call at a request that it did not list."""

    @classmethod
    def as_caller(cls, endpoint: SipEndpoint, options: SipOptions, sent: Transaction, answer: SipMessage) -> "Dialog":
        invite = sent.request
        ends = invite.get("call-id"), invite.get("from"), answer.get("to"), invite.get("contact")
        dialog = cls(endpoint, options, sent.flow, *ends, invite.uri, answer.listed("record-route")[::-1])
        dialog.is_caller, dialog.number = True, invite.sequence[0]
        dialog.follow_contact(answer)
        return dialog

    @classmethod
    def as_callee(
        cls, endpoint: SipEndpoint, options: SipOptions, invite: SipMessage, flow: Flow, tag: str
    ) -> "Dialog":
        contact = endpoint.uri("haize-voice", "sips" if invite.uri.lower().startswith("sips:") else "sip")
        ends = invite.get("call-id"), f"{invite.get('to')};tag={tag}", invite.get("from"), f"<{contact}>"
        dialog = cls(endpoint, options, flow, *ends, uri_in(invite.get("from")), invite.listed("record-route"))
        dialog.follow_contact(invite)
        return dialog

    def follow_contact(self, message: SipMessage) -> None:
        self.target = "".join(uri_in(message.get("contact")).split()) or self.target
        self.takes_options |= "OPTIONS" in message.listed("allow")

    def owns(self, request: SipMessage) -> bool:
        return (tag_in(request.get("to")), tag_in(request.get("from"))) == (tag_in(self.local), tag_in(self.remote))

    async def acknowledge(self, invite: Transaction) -> None:
        sent = invite.request
        ack = self._build("ACK", sent.sequence[0], sent.copied("authorization", "proxy-authorization"))
        invite.acknowledge(self.endpoint.with_via(ack), await self._next_hop())

    async def request(
        self,
        method: str,
        headers: Iterable[tuple[str, str]] = (),
        body: bytes = b"",
        stop_delay: StopDelay | None = None,
    ) -> SipMessage:
        """Give the final response, after any challenge. Under a `stop_delay` it is brief, and outlasts a stop."""
        digest = Digest(self.options.username, self.options.password)
        for _ in range(MOST_ATTEMPTS):
            flow = await self._next_hop()
            self.number += 1
            request = self._build(method, self.number, list(headers), body)
            request.headers += digest.headers(request)
            transaction = self.endpoint.start(self.endpoint.with_via(request), flow)
            transaction.expire_in(GOODBYE_TIMEOUT_S if stop_delay else REQUEST_TIMEOUT_S)
            try:
                await (stop_delay.wait(transaction.outcome) if stop_delay else asyncio.wait([transaction.outcome]))
            finally:
                self.endpoint.release(transaction)
            response = transaction.response()
            if method == "INVITE" and response.status < 300:
                await self.acknowledge(transaction)
            if not digest.learn(response):
                break
        return response

    async def bye(self, after_transfer: bool = False) -> bool:
        """Whether the peer still had the call. Like a carrier, we tell the agent that its transfer worked."""
        with StopDelay() as stop_delay:
            if after_transfer:
                with suppress(*NO_RESPONSE):
                    await self.request("NOTIFY", _TRANSFERRED, b"SIP/2.0 200 OK\r\n", stop_delay)
            with suppress(*NO_RESPONSE):
                return (await self.request("BYE", stop_delay=stop_delay)).status not in (481, *UNDELIVERED)
            return False

    def _build(self, method: str, number: int, headers: Headers, body: bytes = b"") -> SipMessage:
        own = [("From", self.local), ("To", self.remote), ("Call-ID", self.call_id), ("CSeq", f"{number} {method}")]
        own += [("Contact", self.contact)] if method in ("INVITE", "UPDATE", "NOTIFY") else []
        routes = [("Route", route) for route in self.routes]
        return SipMessage(method, self.target, headers=[*routes, *own, *headers], body=body)

    async def _next_hop(self) -> Flow:
        """A Contact or a Record-Route is followed only to a host that the user named."""
        binding, address = self.endpoint.binding, self.flow.address
        if binding.kind != "udp" and self.flow.is_open:
            return self.flow
        with suppress(ValueError):
            hop = parse_uri(uri_in(self.routes[0]) if self.routes else self.target)
            if binding.expects(hop.host) and hop.kind == binding.kind and (self.routes or not self.options.proxy):
                address = hop.host, hop.port
        async with asyncio.timeout(GOODBYE_TIMEOUT_S):
            return await self.endpoint.sockets.flow_to(address)
