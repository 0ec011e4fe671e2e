"""Digest authentication (RFC 3261 and RFC 8760).

aiosipua 0.7 is not used: it reads only a response's first challenge, and lacks SHA-512-256, `-sess` and `auth-int`.
"""

import hashlib
import re
import secrets
from dataclasses import dataclass, field

from haize_voice.transports.sip.message import Headers, SipMessage

_HASHES = {"SHA-512-256": "sha512_256", "SHA-256": "sha256", "MD5": "md5"}
"""The strongest first."""
_FIELD = re.compile(r'([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))')
_ANSWERED_BY = {"www-authenticate": "Authorization", "proxy-authenticate": "Proxy-Authorization"}


@dataclass
class _Challenge:
    fields: dict[str, str]
    uses: int = 0

    @property
    def algorithm(self) -> str:
        return self.fields.get("algorithm", "MD5").upper().removesuffix("-SESS")

    @property
    def qop(self) -> str:
        offered = re.findall(r"[\w-]+", self.fields.get("qop", "").lower())
        return next((one for one in ("auth", "auth-int") if one in offered), "")


@dataclass
class Digest:
    """Answers the challenges to one request. A proxy and the agent behind it may each make one."""

    username: str
    password: str = field(repr=False)
    _challenges: dict[tuple[str, str], _Challenge] = field(default_factory=dict, repr=False)

    def learn(self, response: SipMessage) -> bool:
        """Whether the request is worth sending again. A realm that asks twice has refused the password."""
        if response.status not in (401, 407) or not self.password:
            return False
        best: dict[tuple[str, str], _Challenge] = {}
        for asks, answers in _ANSWERED_BY.items():
            offered = [_read(value) for value in response.all(asks) if value.lower().startswith("digest")]
            for algorithm in _HASHES:
                for challenge in offered:
                    if challenge.algorithm == algorithm and "nonce" in challenge.fields:
                        best.setdefault((answers, challenge.fields.get("realm", "")), challenge)
        is_new = any(
            key not in self._challenges or one.fields.get("stale", "").lower() == "true" for key, one in best.items()
        )
        self._challenges |= best
        return is_new

    def headers(self, request: SipMessage) -> Headers:
        return [(name, self._answer(challenge, request)) for (name, _), challenge in self._challenges.items()]

    def _answer(self, challenge: _Challenge, request: SipMessage) -> str:
        def hashed(*parts: str | bytes) -> str:
            joined = b":".join(part.encode() if isinstance(part, str) else part for part in parts)
            return hashlib.new(_HASHES[challenge.algorithm], joined).hexdigest()

        challenge.uses += 1
        fields, qop = challenge.fields, challenge.qop
        realm, nonce, cnonce, count = fields.get("realm", ""), fields["nonce"], _cnonce(), f"{challenge.uses:08x}"
        who = hashed(self.username, realm, self.password)
        if fields.get("algorithm", "").lower().endswith("-sess"):
            who = hashed(who, nonce, cnonce)
        what = hashed(request.method, request.uri, *([hashed(request.body)] if qop == "auth-int" else []))
        proof = hashed(who, nonce, *((count, cnonce, qop) if qop else ()), what)
        quoted = {"username": self.username, "realm": realm, "nonce": nonce, "uri": request.uri, "response": proof}
        quoted |= {"opaque": fields["opaque"]} if "opaque" in fields else {}
        quoted |= {"cnonce": cnonce} if qop else {}
        plain = [f"algorithm={fields.get('algorithm', 'MD5')}", *([f"qop={qop}", f"nc={count}"] if qop else [])]
        return "Digest " + ", ".join([*(f"{name}={_quoted(value)}" for name, value in quoted.items()), *plain])


def _cnonce() -> str:
    return secrets.token_hex(8)


def _read(header: str) -> _Challenge:
    found = _FIELD.findall(header)
    return _Challenge({name.lower(): re.sub(r"\\(.)", r"\1", quoted) or plain for name, quoted, plain in found})


def _quoted(value: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", value) + '"'
