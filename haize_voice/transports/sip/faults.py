"""Why a SIP call did not connect, in words that say what to do."""

import socket
import ssl

from haize_voice.model.errors import AgentError, FaultKind
from haize_voice.transports.network.faults import network_fault
from haize_voice.transports.sip.message import MalformedSipError, SipMessage
from haize_voice.transports.sip.uri import parameters_of, uri_in
from haize_voice.transports.target import Target

_MEANINGS: dict[tuple[int, ...], tuple[FaultKind, str]] = {
    (403,): ("credentials", "it refused us; check the options username, password and from_number, and its allow list"),
    (404, 410, 484, 604): ("refused", "it knows no such address; check the part before the @"),
    (408, 480, 487): ("no_answer", "nobody answered"),
    (415, 488, 606): ("protocol", "it cannot use our audio; check the options codecs and srtp"),
    (486, 600): ("busy", "the line is busy; if it takes only so many calls at once, lower --concurrency"),
    (503,): ("rate_limited", "it is overloaded or down; see its log, or lower --concurrency"),
    (603, 607, 608): ("refused", "the call was declined"),
}
_NETWORK_CAUSES = {"q.850": {"34", "38", "41", "42", "44", "47", "102"}, "sip": {"408", "502", "503", "504"}}
"""Congestion, failures and expired timers, as a Reason header gives them (RFC 3326)."""


def bye_fault(bye: SipMessage) -> AgentError | None:
    """A BYE with which the network gives up on a call is no hang-up of the agent's."""
    for reason in bye.listed("reason"):
        protocol, cause = reason.partition(";")[0].strip().lower(), parameters_of(reason).get("cause")
        if cause in _NETWORK_CAUSES.get(protocol, ()):
            return AgentError(f"the network ended the call, with the {protocol.upper()} cause {cause}", "timeout")
    return None


def refusal_fault(request: SipMessage, response: SipMessage, target: Target, has_password: bool) -> AgentError:
    status = response.status
    kind, meaning = next((found for codes, found in _MEANINGS.items() if status in codes), ("refused", "see its log"))
    was_answered = bool(request.get("proxy-authorization" if status == 407 else "authorization"))
    if status in (401, 407):
        kind, meaning = "credentials", "it wants credentials; give the options username and password"
        if was_answered:
            meaning = "it refused our credentials; check the options username and password"
        elif has_password:
            meaning = "it wants credentials in a form that we lack; we answer digests in MD5, SHA-256 or SHA-512-256"
    elif status < 400:
        place = uri_in(response.get("contact")) or "nowhere"
        meaning = f"it redirects to {place}, which was not dialled; if that is the agent, give that address"
    wait = response.get("retry-after").partition(" ")[0].partition(";")[0]
    wait_s = float(wait) if wait.isascii() and wait.isdecimal() else None
    return AgentError(f"{target.shown} answered {status} {response.reason}: {meaning}", kind, wait_s)


def flow_fault(error: Exception, target: Target) -> AgentError:
    if isinstance(error, MalformedSipError):
        return AgentError(f"{target.shown} sent a message that cannot be read, since {error}")
    if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLCertVerificationError):
        problem = f"TLS failed with {target.shown} ({error.reason}); if it has no TLS, use sip: with ;transport=tcp"
        return AgentError(problem, "unreachable")
    if isinstance(error, ssl.SSLError | socket.gaierror | ConnectionRefusedError):
        return network_fault(error, target)
    reason = str(error) or type(error).__name__
    return AgentError(f"cannot reach {target.shown}; check its port and its ;transport= ({reason})", "unreachable")


def with_ignored(problem: str, ignored: str) -> str:
    return f"{problem}. We ignored {ignored}" if ignored else problem
