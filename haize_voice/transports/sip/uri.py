"""SIP addresses.

aiosipua 0.7 is not used: it refuses nothing, and takes the number in `sip:+15550100;npdi@trunk` for the host to dial.
"""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, cast, get_args

SocketKind = Literal["udp", "tcp", "tls"]

HOST = r"\[[0-9A-Fa-f:.]+\]|[A-Za-z0-9](?:[A-Za-z0-9_.-]*[A-Za-z0-9])?"
USER = r"[\w.!~*'()&=+$,;/%-]+"
_URI = re.compile(rf"(sips?):(?:({USER})@)?({HOST})(?::(\d{{1,5}}))?((?:;[\w.!~*'()\[\]/:&+$%=-]+)*)", re.A | re.I)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True)
class SipUri:
    text: str
    user: str
    host: str
    port: int
    kind: SocketKind

    def __str__(self) -> str:
        return self.text

    @property
    def scheme(self) -> str:
        return self.text.partition(":")[0].lower()

    @property
    def is_telephone_number(self) -> bool:
        return ";user=phone" in self.text.lower() or bool(re.match(r"(?:\+|%2[bB])?(?:[-.()]*\d){7}", self.user))


def parse_uri(text: str) -> SipUri:
    """Raises ValueError, which does not repeat the text."""
    if not (match := _URI.fullmatch(text)):
        raise ValueError("write it as sip:user@host:port, with ;transport=tcp or ;transport=tls if it is not UDP")
    kind = parameters_of(match[5]).get("transport", "tcp" if match[1].lower() == "sips" else "udp").lower()
    if kind not in get_args(SocketKind) or (kind == "udp" and match[1].lower() == "sips"):
        raise ValueError("its transport must be udp, tcp or tls, and sips: is always TLS")
    kind = "tls" if match[1].lower() == "sips" else kind
    port = int(match[4] or (5061 if kind == "tls" else 5060))
    if not 0 < port < 2**16:
        raise ValueError("its port must be from 1 to 65535")
    return SipUri(text, match[2] or "", match[3].strip("[]").lower(), port, cast(SocketKind, kind))


def parameters_of(text: str) -> dict[str, str]:
    """Those after the first semicolon."""
    pairs = (part.partition("=") for part in text.split(";")[1:])
    return {name.strip().lower(): value.strip() for name, _, value in pairs}


def uri_in(header: str) -> str:
    """The address in a header such as From or Contact."""
    plain = _QUOTED.sub("", header)
    return (plain.partition("<")[2].partition(">")[0] if "<" in plain else plain.partition(";")[0]).strip()


def tag_in(header: str) -> str:
    return parameters_of(header.rpartition(">")[2]).get("tag", "")


def user_in(uri: str) -> str:
    """Also the number of a tel: address."""
    return re.split(r"[@;]", uri.partition(":")[2])[0]


def ip_of(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    return None


def is_loopback(host: str) -> bool:
    """By its spelling alone, since another name may lead anywhere."""
    ip = ip_of(host)
    return ip.is_loopback if ip else host == "localhost"


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
