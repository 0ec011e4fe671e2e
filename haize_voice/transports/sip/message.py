"""SIP messages, to and from bytes. What arrives may be anything.

aiosipua 0.7 is not used: it takes any three words for a request, and checks a header only when it is read, so a bad
packet would raise in the middle of a call. Its calls lack retransmission, routing, TLS and early media.
"""

import re
from dataclasses import dataclass, field

from haize_voice.model.secrets import HIDDEN
from haize_voice.transports.sip.uri import parameters_of

MAX_MESSAGE_BYTES = 65_535
TOKEN = r"[A-Za-z0-9.!%*_+`'~-]+"
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
OWN_HEADERS = frozenset(
    {"via", "from", "to", "call-id", "cseq", "contact", "route", "record-route", "max-forwards"}
    | {"content-length", "content-type"}
)
"""Those that route and frame a message."""

Headers = list[tuple[str, str]]

_MAX_HEADER_CHARACTERS = 8192
_COMPACT = {"v": "via", "f": "from", "t": "to", "i": "call-id", "m": "contact", "l": "content-length"}
_COMPACT |= {"c": "content-type", "k": "supported", "r": "refer-to", "x": "session-expires", "o": "event"}
_LOGGED = OWN_HEADERS | {"allow", "supported", "require", "session-expires", "min-se", "refer-to", "reason", "warning"}
_START = re.compile(rf"SIP/2\.0 ([1-6]\d\d)(?: (.*))?|({TOKEN}) (\S+) SIP/2\.0", re.ASCII)
_HEADER = re.compile(rf"({TOKEN})[ \t]*:(.*)")
_SEQUENCE = re.compile(rf"(\d{{1,10}})\s+({TOKEN})", re.ASCII)
_LIST_ITEM = re.compile(r'(?:"(?:[^"\\]|\\.)*"|<[^<>]*>|[^,])+')
_LENGTH = re.compile(rb"\r\n(?:content-length|l)[ \t]*:[ \t]*(\d{1,9})[ \t]*\r\n", re.IGNORECASE)
_PUBLIC_SDP_LINE = re.compile(r"[vosctmb]=|a=(?:rtpmap|fmtp|ptime|send|recv|inactive)")


class MalformedSipError(Exception):
    """Its text never quotes the packet."""


def full_name(name: str) -> str:
    return _COMPACT.get(name.lower(), name.lower())


@dataclass
class SipMessage:
    """A request has a `method` and a `uri`, and a response has a `status`."""

    method: str = ""
    uri: str = ""
    status: int = 0
    reason: str = ""
    headers: Headers = field(default_factory=list, repr=False)
    body: bytes = field(default=b"", repr=False)
    facts: Headers = field(default_factory=list, repr=False, compare=False)
    """Those of its headers that carry a call's ordinary parameters, which the log may show."""

    def all(self, name: str) -> list[str]:
        return [value for own, value in self.headers if full_name(own) == name]

    def get(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def listed(self, name: str) -> list[str]:
        """For headers that may hold several values, with commas between."""
        return [item.strip() for value in self.all(name) for item in _LIST_ITEM.findall(value)]

    def copied(self, *names: str) -> Headers:
        return [(own, value) for own, value in self.headers if full_name(own) in names]

    @property
    def sequence(self) -> tuple[int, str]:
        number, method = self.get("cseq").split()
        return int(number), method

    @property
    def branch(self) -> str:
        return parameters_of(self.get("via").partition(",")[0]).get("branch", "")

    @property
    def start_line(self) -> str:
        return f"SIP/2.0 {self.status} {self.reason}" if self.status else f"{self.method} {self.uri} SIP/2.0"

    def to_bytes(self) -> bytes:
        lines = [self.start_line, *(f"{name}: {value}" for name, value in self.headers)]
        if any(map(CONTROL_CHARACTER.search, lines)):
            raise ValueError("a SIP header may hold no line break")
        return "\r\n".join([*lines, f"Content-Length: {len(self.body)}", "", ""]).encode(errors="replace") + self.body

    def for_log(self) -> str:
        """Only lines that are known to be harmless: any other may hold a digest, a media key or a token."""
        headers = (
            f"{name}: {value if full_name(name) in _LOGGED or (name, value) in self.facts else HIDDEN}"
            for name, value in self.headers
        )
        lines = self.body.decode(errors="replace").splitlines()
        return " | ".join(
            [self.start_line, *headers, *(one if _PUBLIC_SDP_LINE.match(one) else HIDDEN for one in lines)]
        )


def parse_message(data: bytes) -> SipMessage:
    head, ending, body = data.lstrip(b"\r\n").partition(b"\r\n\r\n")
    first, *lines = re.sub(r"\r\n[ \t]+", " ", head.decode(errors="replace")).split("\r\n")
    start = _START.fullmatch(first)
    if not (ending and start) or any(map(CONTROL_CHARACTER.search, [first, *lines])):
        raise MalformedSipError("it is not a SIP message")
    message = SipMessage(start[3] or "", start[4] or "", int(start[1] or 0), start[2] or "", _headers(lines))
    for name in ("via", "from", "to", "call-id"):
        if not message.get(name):
            raise MalformedSipError(f"it has no {name} header")
    sequence = _SEQUENCE.fullmatch(message.get("cseq"))
    if not sequence or message.method not in ("", sequence[2]):
        raise MalformedSipError("its CSeq is missing or wrong")
    length = message.get("content-length") or str(len(body))
    if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > len(body):
        raise MalformedSipError("its Content-Length is wrong")
    message.body = body[: int(length)]
    return message


def _headers(lines: list[str]) -> Headers:
    if any(len(line) > _MAX_HEADER_CHARACTERS for line in lines):
        raise MalformedSipError(f"one of its headers is over {_MAX_HEADER_CHARACTERS} characters long")
    matches = [_HEADER.fullmatch(line) for line in lines]
    if not all(matches):
        raise MalformedSipError("one of its headers has no name")
    return [(match[1], match[2].strip()) for match in matches if match]


def framed_length(stream: bytes) -> int | None:
    """Of the first message in a stream, or None while it is incomplete."""
    head, ending, _ = stream.partition(b"\r\n\r\n")
    stated = _LENGTH.search(head + b"\r\n")
    length = len(head) + len(ending) + (int(stated[1]) if stated else 0)
    if length > MAX_MESSAGE_BYTES:
        raise MalformedSipError(f"it is over {MAX_MESSAGE_BYTES} bytes long")
    return length if ending and length <= len(stream) else None
