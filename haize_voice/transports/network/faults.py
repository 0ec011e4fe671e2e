"""Turning network failures into diagnoses that a newcomer can act on."""

import re
import socket
import ssl
from collections.abc import Container, Iterator, Mapping

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.model.secrets import public_url
from haize_voice.runtime.retry_after import retry_after_s
from haize_voice.transports.target import Target

_CLEAN_CLOSES = (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY, CloseCode.NO_STATUS_RCVD)
_ABOUT_CREDENTIALS = re.compile(r"auth|token|key|credential|signature|forbidden|denied", re.IGNORECASE)
_REFUSALS = (3000, 3003, 4001, 4003, 4401, 4403)
_CLOSE_MEANINGS: dict[int, tuple[FaultKind, str]] = {
    CloseCode.PROTOCOL_ERROR: ("protocol", "it found a protocol error; check --protocol"),
    CloseCode.UNSUPPORTED_DATA: ("protocol", "it cannot use our messages; check --protocol"),
    CloseCode.ABNORMAL_CLOSURE: ("dropped", "it ended with no close message, so the agent may have crashed"),
    CloseCode.INVALID_DATA: ("protocol", "it cannot read our messages; check --protocol"),
    CloseCode.MESSAGE_TOO_BIG: ("oversized", "one of our messages was too big for it"),
    CloseCode.INTERNAL_ERROR: ("dropped", "it hit an internal error; see its log"),
    CloseCode.SERVICE_RESTART: ("dropped", "it is restarting"),
    CloseCode.TRY_AGAIN_LATER: ("rate_limited", "it is overloaded; lower --concurrency"),
}


def network_fault(error: BaseException, target: Target) -> AgentError:
    """For a connection that never opened. Libraries wrap the telling error, so its causes are searched."""
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            advice = "for a private authority, set `ca_file`"
            problem = f"the TLS certificate of {target.shown} is not trusted ({cause.verify_message}); {advice}"
        elif isinstance(cause, ssl.SSLError):
            problem = f"TLS failed with {target.shown} ({cause.reason}); if it has no TLS, use ws:// or http://"
        elif isinstance(cause, socket.gaierror):
            problem = f"the host name in {target.shown} was not found; check its spelling and your DNS"
        elif isinstance(cause, ConnectionRefusedError) or "Connect call failed" in str(cause):
            listener = "LiveKit server" if target.protocol == "livekit" else "agent"
            problem = f"the connection to {target.shown} was refused; is the {listener} running, and on that port?"
        else:
            continue
        return AgentError(problem, "unreachable")
    reason = str(error) or type(error).__name__
    return AgentError(f"cannot reach {target.shown}; check its port and whether it uses TLS ({reason})", "unreachable")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error.__context__


def status_fault(status: int, headers: Mapping[str, str], body: bytes, target: Target) -> AgentError:
    """For an HTTP status that is not the wanted one. Header names are in lower case."""
    kind, advice = _explain_status(status, headers)
    said = " ".join(body.decode(errors="replace").split())
    message = f"{target.shown} answered HTTP {status}: {advice}" + (f". It said: {said}" if said else "")
    return AgentError(message, kind, retry_after_s(headers.get("retry-after", "")))


def _explain_status(status: int, headers: Mapping[str, str]) -> tuple[FaultKind, str]:
    if status == 401:
        return "credentials", "it wants credentials, or refused ours; check `headers` and any token"
    if status == 403:
        return "credentials", "it refused us; check `headers`, any token or signature, and the URL's path"
    if status == 404:
        return "unreachable", "nothing is served there; check the URL's path"
    if status == 429:
        return "rate_limited", "too many requests; lower --concurrency or limits.calls_per_minute"
    if status == 426:
        return "protocol", "it is a websocket server; use a ws:// or wss:// URL"
    if 300 <= status < 400:
        place = public_url(headers.get("location", "nowhere"))
        return "unreachable", f"it redirects to {place}; if that is the agent, give that URL"
    if status == 500:
        return "dropped", "it hit an internal error; see its log"
    if status > 500:
        return "unreachable", "the server is down or not ready; see its log"
    return "protocol", "it did not accept our request; check the URL, the protocol and its options"


def oversized_fault(target: Target) -> AgentError:
    limit = target.limits.message_bytes
    return AgentError(f"the agent sent a message larger than {limit} bytes (limits.message_bytes)", "oversized")


def close_fault(
    closed: ConnectionClosed, target: Target, has_spoken: bool, failure_codes: Container[int]
) -> AgentError | None:
    """None for a clean close, which is how most agents hang up."""
    if closed.sent and not closed.rcvd_then_sent:
        if closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
            return oversized_fault(target)
        if closed.sent.code in (CloseCode.PROTOCOL_ERROR, CloseCode.INVALID_DATA):
            return AgentError(f"the agent broke the websocket protocol: {closed.sent.reason}")
    code, reason = (closed.rcvd.code, closed.rcvd.reason) if closed.rcvd else (CloseCode.ABNORMAL_CLOSURE, "")
    if code in _CLEAN_CLOSES:
        return None
    kind, meaning = _CLOSE_MEANINGS.get(code, ("dropped", "see its log"))
    if code in failure_codes:
        kind, meaning = "dropped", "its service failed or timed out; see its log"
    elif not has_spoken and kind == "dropped":
        check_protocol = f"check that its protocol is {target.protocol} (see --protocol)"
        # Servers use this one code both for bad credentials and for a first message that they cannot read.
        is_policy = code == CloseCode.POLICY_VIOLATION
        if code in _REFUSALS or (is_policy and _ABOUT_CREDENTIALS.search(reason)):
            kind, meaning = "credentials", "it refused the call; check `headers` and any token"
        elif is_policy:
            kind, meaning = "protocol", f"it refused the call; {check_protocol}, then `headers` and any token"
        else:
            meaning += f". It never spoke, so {check_protocol}"
    said = f". It said: {reason}" if reason else ""
    return AgentError(f"the agent's connection closed with code {code}: {meaning}{said}", kind)
