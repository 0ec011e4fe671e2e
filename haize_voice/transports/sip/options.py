"""The options of the `sip` protocol."""

import re
from ipaddress import IPv4Network, IPv6Network
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, IPvAnyAddress

from haize_voice.model.base import DurationMs
from haize_voice.transports.codec import Options
from haize_voice.transports.sip.uri import HOST, USER, ip_of, parse_uri

AudioCodecName = Literal["pcmu", "pcma", "g722"]


def _as_list(written: Any) -> Any:
    return re.findall(r"[^\s,]+", str(written)) if isinstance(written, str | int) else written


def _sip_address(written: str) -> str:
    return parse_uri(written).text


def _identity(written: str) -> str:
    return written if re.fullmatch(USER, written, re.ASCII) else _sip_address(written)


def _split_listen(written: Any) -> Any:
    match = re.fullmatch(rf"({HOST})?(?::(\d{{1,5}}))?", str(written))
    if not match or (match[1] and not ip_of(match[1].strip("[]"))) or int(match[2] or 0) >= 2**16:
        raise ValueError("write it as IP:PORT, IP or :PORT")
    return (match[1] or "").strip("[]"), int(match[2] or 0)


def _split_ports(written: Any) -> Any:
    match = re.fullmatch(r"(\d{4,5})-(\d{4,5})", str(written))
    if not match or not 1024 <= int(match[1]) < int(match[2]) < 2**16:
        raise ValueError("write it as a range such as 10000-10100")
    return int(match[1]), int(match[2])


class SipOptions(Options):
    username: str = Field("", pattern=r"^[^\x00-\x1f\x7f]*$")
    password: str = Field("", repr=False)
    proxy: Annotated[str, AfterValidator(_sip_address)] | None = None
    from_number: Annotated[str, AfterValidator(_identity)] | None = None
    codecs: Annotated[tuple[AudioCodecName, ...], BeforeValidator(_as_list)] = Field(
        ("pcmu", "pcma", "g722"), min_length=1
    )
    srtp: bool | None = None
    """By default, where the signalling has TLS."""
    ring_timeout: DurationMs = 30_000
    listen: Annotated[tuple[str, int], BeforeValidator(_split_listen)] = ("", 0)
    advertise: IPvAnyAddress | None = None
    rtp_ports: Annotated[tuple[int, int], BeforeValidator(_split_ports)] | None = None
    peers: Annotated[tuple[IPv4Network | IPv6Network, ...], BeforeValidator(_as_list)] = ()
    certificate: str | None = None
    numbers: Annotated[tuple[Annotated[str, Field(pattern=r"^\+?[0-9]{3,15}$")], ...], BeforeValidator(_as_list)] = ()
