"""The `sip` protocol: it dials the agent or, with a trigger hook, waits for the agent to call."""

import asyncio
import ipaddress
import re
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.secrets import public_url
from haize_voice.model.settings import Settings
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.runtime.stop import raise_if_stopped
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.sip.connection import SipConnection
from haize_voice.transports.sip.endpoint import Binding, SipEndpoint, open_endpoint
from haize_voice.transports.sip.faults import flow_fault
from haize_voice.transports.sip.inbound import Switchboard
from haize_voice.transports.sip.message import CONTROL_CHARACTER, OWN_HEADERS, TOKEN, Headers, full_name
from haize_voice.transports.sip.numbers import check_numbers
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.outbound import OutboundCall
from haize_voice.transports.sip.sockets import Address, Tls
from haize_voice.transports.sip.srtp import NEEDS_EXTRA, has_srtp
from haize_voice.transports.sip.uri import host_and_port, is_loopback, parse_uri
from haize_voice.transports.target import Target, tls_context
from haize_voice.transports.transport import Transport

_MAX_HEADER_BYTES = 8000


class SipTransport(Transport):
    options_model = SipOptions
    takes_calls = True

    def __init__(self, target: Target, settings: Settings) -> None:
        super().__init__(target, settings)
        assert isinstance(target.options, SipOptions)
        self._options, self._uri = target.options, parse_uri(target.url)
        self._hop = parse_uri(self._options.proxy) if self._options.proxy else self._uri
        self._is_inbound = bool(settings.hooks.trigger)
        self._shared: SipEndpoint | None = None
        self._switchboard: Switchboard | None = None
        self._binding: tuple[Binding, Address] | None = None
        self._preparing = asyncio.Lock()
        self._check()
        self._tls = self._load_tls() if self._hop.kind == "tls" else None

    @classmethod
    def prepare(cls, address: str) -> None:
        if re.match(r"sips?:[^@/]*:[^@]*@", address, re.IGNORECASE):
            raise InputError("a SIP address may hold no password; give the options username and password")
        try:
            parse_uri(address)
        except ValueError as error:
            if re.match(r"(?i)sips?:|\w+://", address):
                raise InputError(f"{public_url(address)} is not a SIP address: {error}") from None
            shown, advice = public_url(f"sip:{address}"), str(error)
            with suppress(ValueError):
                parse_uri(f"sip:{address}")
                advice = f"did you mean {shown}?"
            raise InputError(f"{shown.removeprefix('sip:')} is not a SIP address: {advice}") from None

    @property
    def is_metered(self) -> bool:
        """A telephone number may ring a real phone even through an exchange on this machine."""
        has_number = self._uri.is_telephone_number or bool(self._options.numbers)
        has_far_peers = not all(network.is_loopback for network in self._options.peers)
        return has_number or has_far_peers or not (is_loopback(self._uri.host) and is_loopback(self._hop.host))

    @property
    def may_retry(self) -> bool:
        return not (self.is_metered or self._is_inbound)

    @property
    def needs_one_process(self) -> str:
        if self._is_inbound:
            return "the agent's calls must all come to one address"
        return "the option listen names an address of this machine" if any(self._options.listen) else ""

    async def open(self, call: CallSetup) -> SipConnection:
        hide_in_log(self.target.secrets)
        headers = [] if self._is_inbound else _parameter_headers(call.parameters)
        try:
            binding, hop = await self._prepare()
            raise_if_stopped()
            if self._switchboard:
                return await self._switchboard.await_call(call)
            log.info("calling %s", self.target.shown)
            if self._shared:
                return await OutboundCall(self._shared, hop, self.target, self._options).place(headers)
            # With a port of its own, nothing that happens on this call can harm another.
            endpoint = await _listen(binding)
            try:
                connection = await OutboundCall(endpoint, hop, self.target, self._options).place(headers)
            except BaseException:
                endpoint.close()
                raise
            connection.on_close = endpoint.close
            return connection
        except AgentError as error:
            raise self.target.scrubbed(error) from None

    async def aclose(self) -> None:
        if self._shared:
            self._shared.close()

    def _check(self) -> None:
        options = self._options
        for name in self.target.headers:
            if full_name(name) in OWN_HEADERS or not re.fullmatch(TOKEN, name):
                raise InputError(f"the header {name} cannot be set on a SIP call")
        _parameter_headers(dict.fromkeys(self.settings.parameters, ""))
        if self._uri.kind == "tls" != self._hop.kind:
            raise InputError("the agent's address asks for TLS, so the option proxy must too")
        if options.password and not options.username:
            raise InputError("sip option username: it is required with a password")
        if options.numbers and not self._is_inbound:
            raise InputError("sip option numbers: it is for calls from the agent, which need hooks.trigger")
        check_numbers(options.numbers)
        if self._is_inbound and self._hop.kind == "tls" and not options.certificate:
            raise InputError("sip option certificate: it is required to take calls over TLS")
        if (self._hop.kind == "tls" if options.srtp is None else options.srtp) and not has_srtp():
            raise InputError(f"{NEEDS_EXTRA}; or set the option srtp=false")

    def _load_tls(self) -> Tls:
        if not (path := self._options.certificate):
            return Tls(tls_context(self.target.ca_file), self._hop.host)
        # The usual context is shared, and must not show our certificate to anyone else.
        client, server = tls_context.__wrapped__(self.target.ca_file), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            for context in (client, server):
                context.load_cert_chain(path, password="")
        except OSError as error:
            cause = "it needs a PEM certificate and its key" if isinstance(error, ssl.SSLError) else error.strerror
            raise InputError(f"cannot use this as the option certificate: {cause}", path) from None
        return Tls(client, self._hop.host, server)

    async def _prepare(self) -> tuple[Binding, Address]:
        async with self._preparing:
            self._binding = self._binding or await self._find_binding()
            if self._shared is None and (self._is_inbound or self._options.listen[1]):
                self._shared = await _listen(self._binding[0])
                if self._is_inbound:
                    self._switchboard = Switchboard(self._shared, self.target, self._options)
            return self._binding

    async def _find_binding(self) -> tuple[Binding, Address]:
        """We listen on the one interface that leads to the peer, which for a local agent is loopback."""
        options, hop = self._options, self._hop
        try:
            async with asyncio.timeout(self.target.connect_timeout_s):
                found = await asyncio.get_running_loop().getaddrinfo(hop.host, hop.port, type=socket.SOCK_DGRAM)
            hosts = sorted(dict.fromkeys(str(address[0]) for *_, address in found), key=lambda host: ":" in host)
            with socket.socket(socket.AF_INET6 if ":" in hosts[0] else socket.AF_INET, socket.SOCK_DGRAM) as unsent:
                unsent.connect((hosts[0], hop.port))
                own = unsent.getsockname()[0]
        except (OSError, UnicodeError) as error:
            raise flow_fault(error, self.target) from None
        host = options.listen[0] or own
        advertised = str(options.advertise or (own if ipaddress.ip_address(host).is_unspecified else host))
        peers = (*map(ipaddress.ip_network, hosts), *options.peers)
        return Binding(hop.kind, (host, options.listen[1]), advertised, peers, self._tls), (hosts[0], hop.port)


async def _listen(binding: Binding) -> SipEndpoint:
    try:
        return await open_endpoint(binding)
    except OSError as error:
        problem = f"cannot listen on {host_and_port(*binding.local)} ({error.strerror}); check the option listen"
        raise AgentError(problem, "harness") from None


def _parameter_headers(parameters: Mapping[str, str]) -> Headers:
    for name, value in parameters.items():
        if not re.fullmatch(TOKEN, name):
            raise InputError(f"the parameter {name!r} cannot be the name of a SIP header")
        if CONTROL_CHARACTER.search(value):
            raise InputError(f"the parameter {name} holds a line break or a control character, which SIP cannot carry")
    if sum(len(f"{name}{value}".encode(errors="replace")) for name, value in parameters.items()) > _MAX_HEADER_BYTES:
        raise InputError(f"the parameters are over {_MAX_HEADER_BYTES:,} bytes long, which is too much for SIP headers")
    return [(name if name.lower().startswith("x-") else f"X-{name}", value) for name, value in parameters.items()]
