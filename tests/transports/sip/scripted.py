"""A SIP peer that a test plays by hand. It shares no code with ours."""

import asyncio
import re
import struct
from contextlib import aclosing, asynccontextmanager

import numpy as np

from haize_voice.model.frame import Sound
from haize_voice.model.settings import Settings
from haize_voice.speech.g711 import ulaw_encode
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport
from tests.transports.loopback import audio_of, pitch_hz, tone

WAIT_S = 20
QUIET = Sound(np.zeros(320, np.float32))


def pitch_of(frames):
    return round(pitch_hz(audio_of(frames)), -1)


def header(message, name):
    found = re.search(rf"^{name}: (.*)\r$", message, re.MULTILINE | re.IGNORECASE)
    return found and found[1]


def rtp(sequence, payload, payload_type=0, timestamp=None):
    return struct.pack("!BBHII", 0x80, payload_type, sequence, timestamp or sequence * 160, 7) + payload


def packets_of(audio):
    """At 8 kHz."""
    coded = ulaw_encode((audio * 32767).astype(np.int16))
    return [rtp(1 + at // 160, coded[at : at + 160]) for at in range(0, len(coded), 160)]


def tone_packets(hz, frames):
    return packets_of(tone(hz, frames / 50, 8000))


class Port(asyncio.DatagramProtocol):
    def __init__(self):
        self.queue = asyncio.Queue()

    @classmethod
    async def open(cls, host="127.0.0.1"):
        udp, port = await asyncio.get_running_loop().create_datagram_endpoint(cls, local_addr=(host, 0))
        port.udp, port.number = udp, udp.get_extra_info("sockname")[1]
        return port

    def datagram_received(self, data, source):
        self.queue.put_nowait((data, source))

    async def next(self):
        data, self.source = await asyncio.wait_for(self.queue.get(), WAIT_S)
        return data


class Peer:
    def __init__(self, sip, media, host):
        self.sip, self.media, self.host, self.number, self.seen = sip, media, host, 100, set()
        self.address = f"sip:agent@{host}:{sip.number}"

    def sdp(self, formats="0 101", more="", host=None):
        return (
            f"v=0\r\no=- 1 1 IN IP4 {self.host}\r\ns=-\r\nc=IN IP4 {host or self.host}\r\nt=0 0\r\n"
            f"m=audio {self.media.number} RTP/AVP {formats}\r\na=rtpmap:101 telephone-event/8000\r\n{more}"
        )

    async def expect(self, start, again=False):
        """The next message, which must start so. One that was only sent again is passed over, unless it is wanted."""
        while (message := (await self.sip.next()).decode()) in self.seen and not again:
            pass
        self.seen.add(message)
        assert message.startswith(start), message
        if port := re.search(r"m=audio (\d+)", message):
            self.our_media = "127.0.0.1", int(port[1])
        return message

    def send(self, start, lines, body="", to=None):
        text = "\r\n".join([start, *lines, f"Content-Length: {len(body)}", "", body])
        self.sip.udp.sendto(text.encode(), to or self.sip.source)

    def reply(self, request, status, *lines, body="", tag="far"):
        copied = [f"{name}: {header(request, name)}" for name in ("Via", "From", "Call-ID", "CSeq")]
        to = header(request, "To")
        contact = [] if any(line.startswith("Contact") for line in lines) else [f"Contact: <{self.address}>"]
        to = f"To: {to}" + ("" if "tag=" in to else f";tag={tag}")
        self.send(f"SIP/2.0 {status}", [*copied, to, *contact, *lines], body)

    async def answer(self, *lines, body=None):
        self.invite = await self.expect("INVITE")
        self.reply(self.invite, "200 OK", *lines, body=body or self.sdp())
        self.ends = f"{header(self.invite, 'To')};tag=far", header(self.invite, "From"), header(self.invite, "Call-ID")
        return await self.expect("ACK")

    def request(self, method, *lines, body="", uri="sip:us@127.0.0.1", to=None):
        self.number += method != "ACK"
        via = f"v: SIP/2.0/UDP {self.host}:{self.sip.number};branch=z9hG4bK{method}{self.number}"
        ends = [f"{name}: {value}" for name, value in zip("fti", self.ends, strict=True)]
        own = [via, *ends, f"CSeq: {self.number} {method}", f"m: <{self.address}>"]
        self.send(f"{method} {uri} SIP/2.0", [*own, *lines], body, to)

    async def call(self, uri, *lines, body=None, port=None):
        """Give the final response."""
        self.ends = f"<{self.address}>;tag=far", f"<{uri}>", f"call-{self.sip.number}-{self.number}"
        to = "127.0.0.1", port or int(uri.rpartition(":")[2])
        self.request("INVITE", *lines, body=self.sdp() if body is None else body, uri=uri, to=to)
        while (response := await self.expect("SIP/2.0")).startswith("SIP/2.0 1"):
            pass
        self.ends = self.ends[0], header(response, "To"), self.ends[2]
        self.request("ACK", body=self.sdp() if body == "" else "")
        return response

    async def play(self, packets, through=None):
        for packet in packets:
            (through or self.media).udp.sendto(packet, self.our_media)
        await asyncio.sleep(0.02)

    async def accept_bye(self):
        self.reply(bye := await self.expect("BYE"), "200 OK")
        return bye


@asynccontextmanager
async def scripted_peer(host="127.0.0.1"):
    peer = Peer(await Port.open(host), await Port.open(host), host)
    try:
        yield peer
    finally:
        peer.sip.udp.close()
        peer.media.udp.close()


def transport_to(address, **settings):
    return make_transport(Settings(agent=address, protocol="sip", **settings))


@asynccontextmanager
async def dialling(parameters=None, **settings):
    """Gives the peer, and the task that calls it."""
    async with scripted_peer() as peer, aclosing(transport_to(peer.address, **settings)) as transport:
        opening = asyncio.create_task(transport.open(CallSetup("call-7", parameters or {})))
        try:
            yield peer, opening
        finally:
            opening.cancel()
            await asyncio.wait([opening])
            if not opening.cancelled() and not opening.exception():
                closing = asyncio.create_task(opening.result().close())
                await asyncio.sleep(0)
                while not closing.done():
                    await asyncio.wait([closing], timeout=0.01)
                    if not peer.sip.queue.empty() and (last := (await peer.sip.next()).decode()).startswith("BYE"):
                        peer.reply(last, "200 OK")


@asynccontextmanager
async def answered(*lines, formats="0 101", **settings):
    async with dialling(**settings) as (peer, opening):
        await peer.answer(*lines, body=peer.sdp(formats))
        yield peer, await opening


async def heard(line, frames):
    """What the line gives while this many frames of ours go out."""
    await line.send([QUIET] * frames)
    return await asyncio.wait_for(line.receive(), WAIT_S)
