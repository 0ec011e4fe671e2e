"""Where the URLs in a webhook's TwiML lead from this machine, and whether they may be opened."""

from urllib.parse import SplitResult, urljoin, urlsplit

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import public_url
from haize_voice.model.settings import LOOPBACK_HOSTS
from haize_voice.transports.protocols.twilio_call import TwilioOptions

_USUAL_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}


def request_url(named: str, document_url: str, options: TwilioOptions) -> str | None:
    """For a <Redirect> or an `action`. None unless it is the webhook's own origin."""
    try:
        place, webhook = urlsplit(urljoin(document_url, named)), urlsplit(document_url)
        if place.scheme in ("http", "https") and _is_the_webhooks_server(place, webhook, options):
            return place._replace(scheme=webhook.scheme, netloc=webhook.netloc, fragment="").geturl()
    except ValueError:
        raise AgentError(f"the webhook's TwiML has a URL that is not valid: {public_url(named)}") from None
    return None


def socket_url(named: str, document_url: str, options: TwilioOptions) -> str:
    try:
        return _socket_url(named, document_url, options).geturl()
    except ValueError:
        raise AgentError(f"the stream's URL is not valid: {public_url(options.stream_url or named)}") from None


def _socket_url(named: str, document_url: str, options: TwilioOptions) -> SplitResult:
    stream, webhook = urlsplit(named), urlsplit(document_url)
    own_scheme = webhook.scheme.replace("http", "ws")
    if not stream.scheme:
        stream = urlsplit(urljoin(document_url, named))._replace(scheme=own_scheme)
    if options.stream_url:
        given = urlsplit(options.stream_url)
        return given if given.path else given._replace(path=stream.path, query=given.query or stream.query)
    if stream.scheme not in ("ws", "wss") or not stream.hostname:
        raise AgentError(f"the webhook's stream needs a wss:// URL, but has {public_url(named)}")
    if webhook.scheme == "https" and stream.scheme == "ws" and stream.hostname not in LOOPBACK_HOSTS:
        raise AgentError("the webhook uses TLS but its stream does not; Twilio needs a wss:// stream")
    if _is_the_webhooks_server(stream, webhook, options):
        credentials, at, _ = stream.netloc.rpartition("@")
        netloc = credentials + at + webhook.netloc.rpartition("@")[2] if at else webhook.netloc
        return stream._replace(scheme=own_scheme, netloc=netloc)
    if stream.hostname in ("none", "undefined", "null"):
        raise AgentError(
            f"the webhook names the host {stream.hostname!r}, so the agent does not know its own address; "
            f"set the option stream_url={own_scheme}://{webhook.netloc.rpartition('@')[2]}"
        )
    if not _is_same_host(stream, webhook) and stream.hostname != (options.stream_host or "").lower():
        raise AgentError(
            f"the webhook sends the stream to {stream.hostname}, a host that you did not configure; allow it with "
            f"the option stream_host={stream.hostname}, or give the stream's address as stream_url. If that is this "
            f"agent's public name, set public_origin=https://{stream.hostname}"
        )
    return stream


def _is_the_webhooks_server(place: SplitResult, webhook: SplitResult, options: TwilioOptions) -> bool:
    public = urlsplit(options.public_origin or "")
    if public.hostname and (place.hostname, _port(place)) == (public.hostname, _port(public)):
        return True
    # Twilio demands TLS, so agents write wss or https, often with no port, even when run locally on plain HTTP.
    is_local = webhook.scheme == "http" and _port(webhook) != _USUAL_PORTS["http"]
    return _is_same_host(place, webhook) and (_port(place) == _port(webhook) or (is_local and place.port is None))


def _is_same_host(one: SplitResult, other: SplitResult) -> bool:
    return one.hostname == other.hostname or {one.hostname, other.hostname} <= LOOPBACK_HOSTS


def _port(url: SplitResult) -> int:
    return url.port or _USUAL_PORTS[url.scheme]
