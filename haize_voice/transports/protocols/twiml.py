"""The stream that a Twilio webhook's answer names, and whether it may be opened."""

from urllib.parse import urlsplit

from defusedxml import ElementTree

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import public_url
from haize_voice.model.settings import LOOPBACK_HOSTS


def read_stream(twiml: bytes) -> tuple[str, dict[str, str]]:
    """Its URL and its parameters."""
    try:
        response = ElementTree.fromstring(twiml.strip(), forbid_dtd=True)
    except (ElementTree.ParseError, ValueError, LookupError):
        body = twiml.decode(errors="replace").strip() or "(nothing)"
        raise AgentError(f"the webhook did not answer with TwiML, but with: {body}") from None
    stream = response.find("Connect/Stream")
    if stream is None or not stream.get("url"):
        if response.find("Start/Stream") is not None:
            raise AgentError("the webhook's TwiML has <Start><Stream>, which only listens; use <Connect><Stream>")
        verbs = ", ".join(f"<{verb.tag}>" for verb in response) or "nothing"
        raise AgentError(f"the webhook's TwiML has no <Connect><Stream url=...>; it has {verbs}")
    parameters = {item.get("name"): item.get("value", "") for item in stream.findall("Parameter[@name]")}
    return stream.get("url").strip(), parameters


def permitted_url(stream_url: str, webhook_url: str, stream_host: str | None) -> str:
    stream, webhook = urlsplit(stream_url), urlsplit(webhook_url)
    if stream.scheme not in ("ws", "wss") or not stream.hostname:
        raise AgentError(f"the webhook's <Stream> needs a wss:// URL, but has {public_url(stream_url)}")
    is_own_host = stream.hostname == webhook.hostname or {stream.hostname, webhook.hostname} <= LOOPBACK_HOSTS
    if not is_own_host and stream.hostname != (stream_host or "").lower():
        raise AgentError(
            f"the webhook sends the stream to {stream.hostname}, a host that you did not configure; allow it with "
            f"the option stream_host={stream.hostname}, or give the stream's address as stream_url"
        )
    if webhook.scheme == "https" and stream.scheme == "ws" and stream.hostname not in LOOPBACK_HOSTS:
        raise AgentError("the webhook uses TLS but its stream does not; Twilio needs a wss:// stream")
    # Twilio demands wss, so agents write it even when run locally on a port that has just spoken plain HTTP.
    if webhook.scheme == "http" and is_own_host and stream.port and stream.port == webhook.port:
        return stream._replace(scheme="ws").geturl()
    return stream_url
