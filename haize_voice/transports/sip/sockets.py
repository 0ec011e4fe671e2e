"""The sockets that carry signalling: UDP, TCP or TLS. Nothing from a stranger gets past them."""

import asyncio
import errno
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from haize_voice.transports.sip.message import MAX_MESSAGE_BYTES, MalformedSipError, framed_length
from haize_voice.transports.sip.uri import SocketKind

Address = tuple[str, int]

_IP_RECVERR = 11
_DATAGRAMS_AT_ONCE = 200


class Flow(Protocol):
    """The way to one peer."""

    @property
    def address(self) -> Address: ...

    @property
    def is_open(self) -> bool: ...

    def send(self, data: bytes) -> None: ...


class SocketUser(Protocol):
    def admits(self, host: str) -> bool: ...
    def on_data(self, flow: Flow, data: bytes) -> None: ...
    def on_failure(self, flow: Flow, error: Exception) -> None: ...


def bound_socket(address: Address, kind: socket.SocketKind, shares_port: bool = False) -> socket.socket:
    made = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET, kind)
    try:
        made.setblocking(False)
        if kind == socket.SOCK_STREAM:
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT if shares_port else socket.SO_REUSEADDR, 1)
        made.bind(address)
    except OSError:
        made.close()
        raise
    return made


def read_datagrams(udp: socket.socket, take: Callable[[bytes, Address], None]) -> None:
    """All that wait, since after a stall they are due before the next frame is."""
    with suppress(OSError):
        for _ in range(_DATAGRAMS_AT_ONCE):
            data, source = udp.recvfrom(MAX_MESSAGE_BYTES)
            take(data, source[:2])


@dataclass(frozen=True)
class _DatagramFlow:
    udp: socket.socket
    address: Address
    is_open: bool = True

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # It is sent again, as if the network had lost it.
            self.udp.sendto(data, self.address)


class _StreamFlow(asyncio.Protocol):
    def __init__(self, user: SocketUser, flows: list["_StreamFlow"]) -> None:
        self._user, self._flows, self._unread = user, flows, b""

    def connection_made(self, transport: Any) -> None:
        self.stream: asyncio.Transport = transport
        self.address: Address = (transport.get_extra_info("peername") or ("", 0))[:2]
        self._flows.append(self)
        if not self._user.admits(self.address[0]):
            transport.abort()

    @property
    def is_open(self) -> bool:
        return not self.stream.is_closing()

    def send(self, data: bytes) -> None:
        if self.is_open:
            self.stream.write(data)

    def data_received(self, data: bytes) -> None:
        if data == b"\r\n\r\n" and not self._unread:
            self.send(b"\r\n")  # A keep-alive (RFC 5626).
        self._unread = (self._unread + data).lstrip(b"\r\n")
        try:
            while self.is_open and (length := framed_length(self._unread)):
                message, self._unread = self._unread[:length], self._unread[length:].lstrip(b"\r\n")
                self._user.on_data(self, message)
        except MalformedSipError as error:
            self.stream.abort()
            self._user.on_failure(self, error)

    def connection_lost(self, exc: Exception | None) -> None:
        self._flows.remove(self)
        self._user.on_failure(self, exc or ConnectionResetError("the peer closed the connection"))


@dataclass(frozen=True)
class Tls:
    client: ssl.SSLContext
    server_name: str
    server: ssl.SSLContext | None = None
    """Without a certificate we accept no connection, and the peer must use ours."""


class SignallingSockets:
    def __init__(self, user: SocketUser, kind: SocketKind, local: Address, tls: Tls | None) -> None:
        """Raises OSError. With no port named, we connect from the one that we listen on, so both ways reach us."""
        self._user, self._kind, self._tls = user, kind, tls
        self._shares_port = local[1] == 0
        self._flows: list[_StreamFlow] = []
        self._server: asyncio.Server | None = None
        self._loop = asyncio.get_running_loop()
        self._socket = bound_socket(local, socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM)
        if kind != "udp" and self._shares_port:
            # Only after binding, or the system could choose a port that another call shares.
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        self.local: Address = self._socket.getsockname()[:2]

    async def listen(self) -> None:
        if self._kind == "udp":
            if sys.platform == "linux":  # A closed port then shows at once, instead of as a timeout.
                with suppress(OSError):
                    self._socket.setsockopt(socket.IPPROTO_IP, _IP_RECVERR, 1)
            self._loop.add_reader(self._socket, self._read)
        elif self._tls is None or self._tls.server:
            context = self._tls.server if self._tls else None
            self._server = await self._loop.create_server(self._new_flow, sock=self._socket, ssl=context)

    async def flow_to(self, address: Address) -> Flow:
        """Raises OSError."""
        if self._kind == "udp":
            return _DatagramFlow(self._socket, address)
        if known := next((flow for flow in self._flows if flow.address == address and flow.is_open), None):
            return known
        shares_port, self._shares_port = self._shares_port, False  # A closed connection keeps its ports for a while.
        stream = bound_socket(self.local if shares_port else (self.local[0], 0), socket.SOCK_STREAM, shares_port)
        try:
            await self._loop.sock_connect(stream, address)
        except BaseException:
            stream.close()
            raise
        context, name = (self._tls.client, self._tls.server_name) if self._tls else (None, None)
        _, flow = await self._loop.create_connection(self._new_flow, sock=stream, ssl=context, server_hostname=name)
        return flow

    def close(self) -> None:
        for flow in list(self._flows):
            flow.stream.abort()
        if self._server:
            self._server.close()
        elif self._socket.fileno() >= 0:
            self._loop.remove_reader(self._socket)
            self._socket.close()

    def _new_flow(self) -> _StreamFlow:
        return _StreamFlow(self._user, self._flows)

    def _read(self) -> None:
        if sys.platform == "linux":
            with suppress(OSError):
                while True:
                    _, notes, _, address = self._socket.recvmsg(1, 256, socket.MSG_ERRQUEUE)
                    if any(int.from_bytes(note[:4], sys.byteorder) == errno.ECONNREFUSED for _, _, note in notes):
                        self._user.on_failure(_DatagramFlow(self._socket, address[:2]), ConnectionRefusedError())
        read_datagrams(self._socket, self._take)

    def _take(self, data: bytes, source: Address) -> None:
        if data.strip(b"\r\n\0") and self._user.admits(source[0]):
            self._user.on_data(_DatagramFlow(self._socket, source), data)
