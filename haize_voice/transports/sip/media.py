"""One call's RTP socket."""

import asyncio
import errno
import random
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from haize_voice.model.audio import Audio, silence
from haize_voice.model.frame import Sound
from haize_voice.transports.sip.endpoint import Binding
from haize_voice.transports.sip.jitter_buffer import JitterBuffer
from haize_voice.transports.sip.negotiation import Agreement, Negotiation
from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.payloads import PayloadCodec, payload_codec
from haize_voice.transports.sip.rtp import KEY_CODES, RtpPacket, RtpSender, parse_packet
from haize_voice.transports.sip.sdp import KEYS, STATIC_TYPES
from haize_voice.transports.sip.sockets import Address, bound_socket, read_datagrams
from haize_voice.transports.sip.srtp import SrtpStream
from haize_voice.transports.sip.uri import ip_of

_PORT_ATTEMPTS = 100
_UNANNOUNCED_PACKETS = 250
_LARGEST_PACKET_BYTES = 2048
_COMFORT_NOISE_TYPE = 13
_SOURCE_MAY_MOVE_AFTER_S = 0.1


def media_host(described: str, peer: str) -> str:
    """Where to send audio. An address that only the peer's own network could reach shows that it is behind NAT."""
    ip, peer_ip = ip_of(described), ip_of(peer)
    if ip is None or peer_ip is None or ip.version != peer_ip.version:
        return peer
    if ip.is_unspecified or ip.is_multicast or ip.is_link_local or ip.is_reserved:
        return peer
    return peer if ip.is_loopback != peer_ip.is_loopback or (peer_ip.is_global and not ip.is_global) else str(ip)


def _bind_pair(host: str, ports: tuple[int, int] | None) -> tuple[socket.socket, socket.socket]:
    """The odd port is held too, or the peer's RTCP would go to whoever has it."""
    even = range(ports[0] + ports[0] % 2, ports[1], 2) if ports else None
    for port in random.sample(even, len(even)) if even is not None else [0] * _PORT_ATTEMPTS:
        first = None
        try:
            first = bound_socket((host, port), socket.SOCK_DGRAM)
            port = first.getsockname()[1]
            second = bound_socket((host, port ^ 1), socket.SOCK_DGRAM)
        except OSError as error:
            if first:
                first.close()
            if error.errno != errno.EADDRINUSE:
                raise
        else:
            return (second, first) if port % 2 else (first, second)
    raise OSError(errno.EADDRINUSE, "no RTP port is free; widen the option rtp_ports")


class Media:
    def __init__(self, binding: Binding, peer_host: str, options: SipOptions) -> None:
        """Raises OSError."""
        self._binding, self._peer_host, self._loop = binding, peer_host, asyncio.get_running_loop()
        self._socket, self._control = _bind_pair(binding.local[0], options.rtp_ports)
        needs_srtp = binding.kind == "tls" if options.srtp is None else options.srtp
        self.negotiation = Negotiation(binding.advertised_host, self._socket.getsockname()[1], options, needs_srtp)
        self.buffer, self.sender = JitterBuffer(self._decode), RtpSender()
        self.agreement: Agreement | None = None
        self.on_key: Callable[[str], None] = lambda _: None
        self.has_audio = False
        self.ignored = ""
        """The last thing that was turned away, for a diagnosis."""
        self.ignored_since_audio = 0
        self.last_packet_s = self._loop.time()
        self._codecs: dict[str, PayloadCodec] = {}
        self._formats = dict(STATIC_TYPES)
        self._described: Address = ("", 0)
        self._source: Address | None = None
        self._outgoing: SrtpStream | None = None
        self._incoming: SrtpStream | None = None
        self._unannounced: deque[tuple[bytes, Address]] = deque(maxlen=_UNANNOUNCED_PACKETS)
        self._keys_seen: deque[tuple[int, int]] = deque(maxlen=32)
        self._loop.add_reader(self._socket, read_datagrams, self._socket, self._take)

    def apply(self, agreement: Agreement) -> None:
        """Raises MediaError."""
        ours, theirs = agreement.cryptos or (None, None)
        if ours != (self._outgoing and self._outgoing.crypto):
            self._outgoing = SrtpStream(ours, is_ours=True) if ours else None
        if theirs != (self._incoming and self._incoming.crypto):
            self._incoming = SrtpStream(theirs, is_ours=False) if theirs else None
        self.agreement = agreement
        self._formats |= agreement.theirs.formats | agreement.ours.formats
        described = media_host(agreement.theirs.host, self._peer_host), agreement.theirs.port
        if described != self._described:
            self._described, self._source = described, None
        while self._unannounced:  # Audio may outrun the answer that announces it.
            self._take(*self._unannounced.popleft())

    def send(self, sound: Sound) -> None:
        """A lost packet is numbered but not sent, and a late one may be overtaken. Keys are spared both."""
        assert self.agreement is not None
        agreement = self.agreement
        if agreement.is_held:
            self.sender.skip()
            return
        payload = self._codec(agreement.codec).encode(sound.audio)
        for packet in self.sender.next_packets(agreement.audio_type, payload, agreement.keys_type):
            data = self._outgoing.protect(packet.to_bytes()) if self._outgoing else packet.to_bytes()
            if packet.payload_type != agreement.audio_type or not (sound.lost or sound.late_ms):
                self._transmit(data)
            elif not sound.lost:
                self._loop.call_later(sound.late_ms / 1000, self._transmit, data)

    def drain(self) -> Audio:
        """All that has arrived, for the end of a call or of its ringing."""
        if self._socket.fileno() >= 0:
            read_datagrams(self._socket, self._take)
        return self.buffer.drain()

    def close(self) -> None:
        if self._socket.fileno() >= 0:
            self._loop.remove_reader(self._socket)
        self._socket.close()
        self._control.close()

    def _transmit(self, data: bytes) -> None:
        # Symmetric RTP: a peer whose audio does not come from the host that it described is behind NAT.
        assert self.agreement is not None
        is_behind_nat = self._source and self._source[0] != self.agreement.theirs.host
        with suppress(OSError):
            self._socket.sendto(data, self._source if self._source and is_behind_nat else self._described)

    def _take(self, data: bytes, source: Address) -> None:
        if self.agreement is None:
            self._unannounced.append((data, source))
            return
        now_s = self._loop.time()
        if source not in (self._described, self._source):
            # A NAT or a gateway may move the stream to another port, but two streams are never mixed.
            is_taken = self._source and now_s - self.last_packet_s < _SOURCE_MAY_MOVE_AFTER_S
            if is_taken or not (source[0] == self._described[0] or self._binding.expects(source[0])):
                self._ignore(f"packets from {source[0]}, which its SDP does not name (see the option peers)")
                return
        packet = parse_packet(self._incoming.unprotect(data) if self._incoming else data)
        if packet is None or len(data) > _LARGEST_PACKET_BYTES:
            self._ignore("packets that are not valid " + ("SRTP under its key" if self._incoming else "RTP"))
            return
        self._source, self.last_packet_s = source, now_s
        name = self._formats.get(packet.payload_type)
        if name == KEYS:
            self._note_key(packet)
        elif name in STATIC_TYPES.values():
            self.has_audio, self.ignored_since_audio = True, 0
        elif packet.payload_type != _COMFORT_NOISE_TYPE and packet.payload:  # An empty one keeps NAT open.
            self._ignore(f"packets of the payload type {packet.payload_type}, which was not agreed")
        self.buffer.add(packet, now_s * 1000)

    def _ignore(self, what: str) -> None:
        self.ignored, self.ignored_since_audio = what, self.ignored_since_audio + 1

    def _note_key(self, packet: RtpPacket) -> None:
        """Every packet of one key has the same timestamp."""
        key = packet.source, packet.timestamp
        if len(packet.payload) >= 4 and packet.payload[0] < len(KEY_CODES) and key not in self._keys_seen:
            self._keys_seen.append(key)
            self.on_key(KEY_CODES[packet.payload[0]])

    def _decode(self, packet: RtpPacket) -> Audio:
        name = self._formats.get(packet.payload_type, "")
        return self._codec(name).decode(packet.payload) if name in STATIC_TYPES.values() else silence(0)

    def _codec(self, name: str) -> PayloadCodec:
        if name not in self._codecs:
            self._codecs[name] = payload_codec(name)
        return self._codecs[name]
