"""SRTP (RFC 3711), through libsrtp."""

import importlib.util

from haize_voice.transports.sip.sdp import Crypto, MediaError

NEEDS_EXTRA = "SRTP needs the `sip` extra: pip install 'haize-voice[sip]'"


def has_srtp() -> bool:
    return importlib.util.find_spec("pylibsrtp") is not None


class SrtpStream:
    """One direction of a call."""

    def __init__(self, crypto: Crypto, is_ours: bool) -> None:
        if not has_srtp():
            raise MediaError(NEEDS_EXTRA)
        from pylibsrtp import Error, Policy, Session

        self.crypto, self._error = crypto, Error
        has_long_tag = crypto.suite.endswith("80")
        policy = Policy(
            key=crypto.key,
            ssrc_type=Policy.SSRC_ANY_OUTBOUND if is_ours else Policy.SSRC_ANY_INBOUND,
            srtp_profile=Policy.SRTP_PROFILE_AES128_CM_SHA1_80
            if has_long_tag
            else Policy.SRTP_PROFILE_AES128_CM_SHA1_32,
        )
        self._session = Session(policy)

    def protect(self, packet: bytes) -> bytes:
        return self._session.protect(packet)

    def unprotect(self, packet: bytes) -> bytes:
        """Empty for one that is forged, damaged or repeated."""
        try:
            return self._session.unprotect(packet)
        except (self._error, ValueError):
            return b""
