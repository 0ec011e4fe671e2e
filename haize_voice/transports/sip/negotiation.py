"""Offers and answers (RFC 3264), for one call."""

import secrets
from dataclasses import dataclass, replace

from haize_voice.transports.sip.options import SipOptions
from haize_voice.transports.sip.sdp import (
    KEYS,
    SRTP_SUITES,
    STATIC_TYPES,
    Crypto,
    Description,
    MediaError,
    parse_description,
)

_KEYS_TYPE = 101
_KEY_BYTES = 30
_ANSWERING = {"sendrecv": "sendrecv", "sendonly": "recvonly", "recvonly": "sendonly", "inactive": "inactive"}


@dataclass(frozen=True)
class Agreement:
    ours: Description
    theirs: Description
    audio_type: int
    cryptos: tuple[Crypto, Crypto] | None
    """Ours and theirs."""

    @property
    def codec(self) -> str:
        return self.theirs.formats[self.audio_type]

    @property
    def keys_type(self) -> int | None:
        return _keys_type(self.theirs)

    @property
    def is_held(self) -> bool:
        """The peer is not listening."""
        return self.theirs.direction in ("sendonly", "inactive")


class Negotiation:
    """Each step raises MediaError, and then changes nothing."""

    def __init__(self, host: str, port: int, options: SipOptions, needs_srtp: bool) -> None:
        self._codecs, self._needs_srtp = options.codecs, needs_srtp
        self._key = secrets.token_bytes(_KEY_BYTES)
        types = {name: number for number, name in STATIC_TYPES.items()}
        self._ours = Description(host, port, {**{types[name]: name for name in options.codecs}, _KEYS_TYPE: KEYS})
        if needs_srtp:
            cryptos = tuple(Crypto(tag, suite, self._key) for tag, suite in enumerate(SRTP_SUITES, 1))
            self._ours = replace(self._ours, profile="RTP/SAVP", cryptos=cryptos)
        self._session, self._version = secrets.randbits(31), 1

    def offer(self) -> bytes:
        return self._describe(replace(self._ours, direction="sendrecv"))

    def take_answer(self, body: bytes) -> Agreement:
        theirs = parse_description(body)
        audio_type = self._choose(theirs)
        pairs = ((own, other) for other in theirs.cryptos for own in self._ours.cryptos if own.suite == other.suite)
        return Agreement(self._ours, theirs, audio_type, self._secured(next(pairs, None), theirs))

    def answer(self, body: bytes) -> tuple[bytes, Agreement]:
        theirs = parse_description(body)
        audio_type, keys_type = self._choose(theirs), _keys_type(theirs)
        is_secure = theirs.profile == "RTP/SAVP" or self._needs_srtp
        pairs = ((replace(other, key=self._key), other) for other in theirs.cryptos if is_secure)
        cryptos = self._secured(next(pairs, None), theirs)
        ours = replace(
            self._ours,
            formats={number: name for number, name in theirs.formats.items() if number in (audio_type, keys_type)},
            direction=_ANSWERING[theirs.direction],
            profile=theirs.profile,
            cryptos=cryptos[:1] if cryptos else (),
            other_streams=theirs.other_streams,
        )
        return self._describe(ours), Agreement(ours, theirs, audio_type, cryptos)

    def _describe(self, ours: Description) -> bytes:
        self._version += ours != self._ours
        self._ours = ours
        return ours.to_bytes(self._session, self._version)

    def _choose(self, theirs: Description) -> int:
        for number, name in theirs.formats.items():
            if name in self._codecs:
                return number
        named = ", ".join(name for name in theirs.formats.values() if not name.startswith(KEYS)) or "none"
        raise MediaError(f"it has none of the codecs {', '.join(self._codecs)}, only {named}")

    def _secured(self, cryptos: tuple[Crypto, Crypto] | None, theirs: Description) -> tuple[Crypto, Crypto] | None:
        if cryptos is None and self._needs_srtp:
            raise MediaError("it gave no SRTP key that we can use; for audio in the clear, set the option srtp=false")
        if cryptos is None and theirs.profile == "RTP/SAVP":
            raise MediaError(f"it wants SRTP, which needs the option srtp=true and {' or '.join(SRTP_SUITES)}")
        return cryptos


def _keys_type(description: Description) -> int | None:
    return next((number for number, name in description.formats.items() if name == KEYS), None)
