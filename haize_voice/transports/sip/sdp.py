"""Session descriptions (RFC 8866), as far as one audio stream needs them.

aiosipua 0.7 is not used: it raises at lines that we can use or need not read, such as `m=audio 4000/2` or an odd `b=`.
"""

import base64
import re
from dataclasses import dataclass, field

from haize_voice.transports.sip.uri import ip_of

KEYS = "telephone-event"
STATIC_TYPES = {0: "pcmu", 8: "pcma", 9: "g722"}
SRTP_SUITES = ("AES_CM_128_HMAC_SHA1_80", "AES_CM_128_HMAC_SHA1_32")

_DIRECTION = re.compile(r"^a=(sendrecv|sendonly|recvonly|inactive)\s*$", re.MULTILINE)
_ADDRESS = re.compile(r"^c=IN IP[46] ([^\s/]+)", re.MULTILINE)
_STREAM = re.compile(r"(\w+) (\d{1,5})(?:/\d+)? ([\w/]+) ([\w*. -]+)", re.ASCII)
_FORMAT = re.compile(r"^a=rtpmap:(\d{1,3}) ([\w.-]+)/(\d+)", re.MULTILINE | re.ASCII)
# A key may state its lifetime. One with an index, or with session parameters, is passed over.
_CRYPTO = re.compile(r"^a=crypto:(\d{1,9}) (\w+) inline:([A-Za-z0-9+/]{40})(?:\|[\d^]+)?\s*$", re.MULTILINE | re.ASCII)


class MediaError(Exception):
    """The two sides cannot agree on audio. The text says why, as a clause."""


@dataclass(frozen=True)
class Crypto:
    tag: int
    suite: str
    key: bytes = field(repr=False)


@dataclass(frozen=True)
class Description:
    host: str
    port: int
    formats: dict[int, str]
    """By payload type, the most wanted first. Only those at 8 kHz have a bare name."""
    direction: str = "sendrecv"
    profile: str = "RTP/AVP"
    cryptos: tuple[Crypto, ...] = ()
    other_streams: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """The lines that decline those before and after the audio."""

    def to_bytes(self, session: int, version: int) -> bytes:
        address = f"IN IP{6 if ':' in self.host else 4} {self.host}"
        lines = ["v=0", f"o=- {session} {version} {address}", "s=-", f"c={address}", "t=0 0", *self.other_streams[0]]
        lines.append(f"m=audio {self.port} {self.profile} {' '.join(map(str, self.formats))}")
        lines += [
            f"a=rtpmap:{number} {name if name == KEYS else name.upper()}/8000" for number, name in self.formats.items()
        ]
        lines += [f"a=fmtp:{number} 0-15" for number, name in self.formats.items() if name == KEYS]
        lines += [f"a=crypto:{one.tag} {one.suite} inline:{base64.b64encode(one.key).decode()}" for one in self.cryptos]
        return "\r\n".join([*lines, "a=ptime:20", f"a={self.direction}", *self.other_streams[1], ""]).encode()


def parse_description(body: bytes) -> Description:
    """The body may be a multipart one with the description inside."""
    session, *streams = re.split(r"^m=", body.decode(errors="replace").replace("\r", ""), flags=re.MULTILINE)
    heads = [head for stream in streams if (head := _STREAM.match(stream))]
    usable = (at for at, head in enumerate(heads) if head[1] == "audio" and head[3] in ("RTP/AVP", "RTP/SAVP"))
    at = next((at for at in usable if 0 < int(heads[at][2]) < 2**16), None)
    if at is None:
        raise MediaError("its SDP has no RTP/AVP or RTP/SAVP audio stream")
    head, stream = heads[at], heads[at].string
    address = _ADDRESS.search(stream) or _ADDRESS.search(session)
    if not address:
        raise MediaError("its SDP has no address")
    names = STATIC_TYPES | {
        int(number): name.lower() + ("" if rate == "8000" else f"/{rate}")
        for number, name, rate in _FORMAT.findall(stream)
    }
    numbers = [int(word) for word in head[4].split() if re.fullmatch(r"[0-9]{1,3}", word) and int(word) < 128]
    stated = _DIRECTION.search(stream) or _DIRECTION.search(session)
    direction, ip = stated[1] if stated else "sendrecv", ip_of(address[1])
    declined = [f"m={other[1]} 0 {other[3]} {other[4].strip()}" for other in heads]
    return Description(
        address[1],
        int(head[2]),
        {number: names.get(number, str(number)) for number in numbers},
        "sendonly" if ip and ip.is_unspecified and direction == "sendrecv" else direction,  # Hold, as in RFC 2543.
        head[3],
        tuple(
            Crypto(int(tag), suite, base64.b64decode(key))
            for tag, suite, key in _CRYPTO.findall(stream)
            if suite in SRTP_SUITES
        ),
        (tuple(declined[:at]), tuple(declined[at + 1 :])),
    )
