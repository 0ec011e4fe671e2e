"""One SIP port of ours: it matches responses to requests, and hands each request to its call."""

import asyncio
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network

from cachetools import TTLCache

from haize_voice.runtime.logs import log
from haize_voice.transports.message_log import logs_messages
from haize_voice.transports.sip.message import MalformedSipError, SipMessage, parse_message
from haize_voice.transports.sip.sockets import Address, Flow, SignallingSockets, Tls
from haize_voice.transports.sip.transaction import LIFETIME_S, Resending, Transaction
from haize_voice.transports.sip.uri import SocketKind, host_and_port, ip_of, tag_in

ALLOW = ("Allow", "INVITE, ACK, CANCEL, BYE, OPTIONS, UPDATE, INFO, REFER, NOTIFY")

_REASONS = {180: "Ringing", 200: "OK", 202: "Accepted", 400: "Bad Request", 404: "Not Found"}
_REASONS |= {405: "Method Not Allowed", 420: "Bad Extension", 481: "Call Does Not Exist", 486: "Busy Here"}
_REASONS |= {488: "Not Acceptable Here", 491: "Request Pending", 500: "Server Internal Error"}
_REMEMBERED = 10_000

Handler = Callable[[SipMessage, Flow], None]


@dataclass(frozen=True)
class Binding:
    """Where we listen, and to whom."""

    kind: SocketKind
    local: Address
    advertised_host: str
    peers: tuple[IPv4Network | IPv6Network, ...]
    tls: Tls | None = None

    def expects(self, host: str) -> bool:
        ip = ip_of(host)
        return ip is not None and any(ip in network for network in self.peers)


class SipEndpoint:
    def __init__(self, binding: Binding) -> None:
        """Raises OSError if the port cannot be had."""
        self.binding = binding
        self.sockets = SignallingSockets(self, binding.kind, binding.local, binding.tls)
        self.calls: dict[str, Handler] = {}
        """By Call-ID."""
        self.on_invite: Handler = lambda invite, flow: self.respond(invite, flow, 486)
        self.ignored = ""
        """The last thing that was turned away, for a diagnosis."""
        self._transactions: dict[tuple[str, str], Transaction] = {}
        self._responses: TTLCache[tuple[str, ...], SipMessage | None] = TTLCache(_REMEMBERED, LIFETIME_S)
        self._unacknowledged: TTLCache[tuple[str, int], Resending] = TTLCache(_REMEMBERED, LIFETIME_S)
        self._finished: TTLCache[tuple[str, str], Transaction] = TTLCache(_REMEMBERED, LIFETIME_S)

    @property
    def host_and_port(self) -> str:
        return host_and_port(self.binding.advertised_host, self.sockets.local[1])

    def uri(self, user: str, scheme: str = "sip") -> str:
        is_plain = self.binding.kind == "udp" or scheme == "sips"
        return f"{scheme}:{user}@{self.host_and_port}" + ("" if is_plain else f";transport={self.binding.kind}")

    def with_via(self, request: SipMessage) -> SipMessage:
        via = f"SIP/2.0/{self.binding.kind.upper()} {self.host_and_port};branch=z9hG4bK{secrets.token_hex(8)};rport"
        request.headers[:0] = [("Via", via + ("" if self.binding.kind == "udp" else ";alias")), ("Max-Forwards", "70")]
        return request

    def start(self, request: SipMessage, flow: Flow) -> Transaction:
        """The request has its Via. Call `release` when its outcome no longer matters."""
        transaction = Transaction(request, flow, self._send, self.binding.kind == "udp")
        self._transactions[request.branch, request.method] = transaction
        return transaction

    def release(self, transaction: Transaction) -> None:
        """It still acknowledges a response that comes again."""
        transaction.stop_resending()
        key = transaction.request.branch, transaction.request.method
        self._finished[key] = self._transactions.pop(key, transaction)

    def respond(
        self,
        request: SipMessage,
        flow: Flow,
        status: int,
        headers: Iterable[tuple[str, str]] = (),
        body: bytes = b"",
        tag: str = "",
    ) -> None:
        to = request.get("to")
        to = to if tag_in(to) else f"{to};tag={tag or secrets.token_hex(6)}"
        copied = request.copied("via", "from", "call-id", "cseq", *(["record-route"] if status < 300 else []))
        response = SipMessage("", "", status, _REASONS[status], [*copied, ("To", to), *headers], body)
        self._responses[_key_of(request)] = response
        self._send(response, flow)
        if request.method == "INVITE" and status >= 200 and (status < 300 or self.binding.kind == "udp"):
            key = request.get("call-id"), request.sequence[0]
            self._stop_resending(key)
            self._unacknowledged[key] = Resending(lambda: self._send(response, flow))

    def close(self) -> None:
        for transaction in self._transactions.values():
            transaction.finish(ConnectionAbortedError())
        for resending in self._unacknowledged.values():
            resending.stop()
        self.sockets.close()

    def admits(self, host: str) -> bool:
        if not self.binding.expects(host):
            self.ignored = f"a packet from {host}, which is not the agent's host (see the option peers)"
        return self.binding.expects(host)

    def on_failure(self, flow: Flow, error: Exception) -> None:
        for transaction in self._transactions.values():
            if transaction.flow == flow:
                transaction.finish(error)

    def on_data(self, flow: Flow, data: bytes) -> None:
        try:
            message = parse_message(data)
        except MalformedSipError as error:
            self.ignored = f"a packet from {flow.address[0]}, since {error}"
            log.debug("ignored %s", self.ignored)
            return
        if logs_messages():
            log.debug("received %s", message.for_log())
        key = message.branch, message.sequence[1]
        if message.method:
            self._take_request(message, flow)
        elif transaction := self._transactions.get(key) or self._finished.get(key):
            transaction.take(message)

    def _take_request(self, request: SipMessage, flow: Flow) -> None:
        key, call = _key_of(request), self.calls.get(request.get("call-id"))
        if request.method == "ACK":
            self._stop_resending((request.get("call-id"), request.sequence[0]))
            if call:
                call(request, flow)
        elif key in self._responses:
            if response := self._responses[key]:
                self._send(response, flow)
        elif tag_in(request.get("to")):
            (call or self._no_such_call)(request, flow)
        elif request.method == "INVITE":
            self._responses[key] = None
            self.on_invite(request, flow)
        elif request.method == "CANCEL":  # We answer at once, so it is always too late.
            self.respond(request, flow, 200 if call else 481)
        else:
            self.respond(request, flow, 200 if request.method == "OPTIONS" else 405, [ALLOW])

    def _no_such_call(self, request: SipMessage, flow: Flow) -> None:
        self.respond(request, flow, 481)

    def _stop_resending(self, key: tuple[str, int]) -> None:
        if resending := self._unacknowledged.pop(key, None):
            resending.stop()

    def _send(self, message: SipMessage, flow: Flow) -> None:
        if logs_messages():
            log.debug("sent %s", message.for_log())
        flow.send(message.to_bytes())


async def open_endpoint(binding: Binding) -> SipEndpoint:
    endpoint = SipEndpoint(binding)
    try:
        await endpoint.sockets.listen()
    except (OSError, asyncio.CancelledError):
        endpoint.close()
        raise
    return endpoint


def _key_of(request: SipMessage) -> tuple[str, ...]:
    return request.branch, request.get("call-id"), request.get("cseq")
