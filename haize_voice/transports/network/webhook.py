"""Asking a Twilio webhook where its stream is, as Twilio does when a call comes in."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import urlencode, urlsplit

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import holds_secret, public_url, secrets_in_url
from haize_voice.model.settings import LOOPBACK_HOSTS
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.network.http_client import HttpClient
from haize_voice.transports.protocols.twilio import TwilioOptions
from haize_voice.transports.protocols.twiml import read_stream, signature, webhook_form
from haize_voice.transports.target import Target


def signature_header(options: TwilioOptions, url: str, form: Mapping[str, str]) -> dict[str, str]:
    if not options.auth_token:
        return {}
    parts = urlsplit(url)
    # The server never sees credentials as part of its URL.
    seen = parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path or "/").geturl()
    return {"X-Twilio-Signature": signature(options.auth_token, seen, form)}


async def follow_webhook(target: Target, options: TwilioOptions, call: CallSetup) -> tuple[Target, CallSetup]:
    """The stream to dial, and the call with the TwiML's parameters added."""
    form = webhook_form(call, options)
    headers = {"Content-Type": "application/x-www-form-urlencoded", **signature_header(options, target.url, form)}
    log.info("asking the webhook %s for its stream", target.shown)
    client = HttpClient(target)
    timeout_s = target.limits.connect_timeout / 1000
    try:
        twiml = await asyncio.wait_for(client.post(target.url, urlencode(form).encode(), headers), timeout_s)
    except TimeoutError:
        problem = f"the webhook {target.shown} did not answer within {timeout_s:g} s (limits.connect_timeout)"
        raise AgentError(problem, "timeout") from None
    except AgentError as error:
        if error.kind == "credentials" and not options.auth_token:
            raise AgentError(f"the webhook may need the option auth_token: {error}", error.kind) from None
        raise
    finally:
        await client.close()
    stream = read_stream(twiml)
    try:
        url = options.stream_url or _permitted(stream.url, target.url, options.stream_host)
        secrets = target.secrets | secrets_in_url(url)
    except ValueError:
        raise AgentError(f"the stream's URL is not valid: {public_url(options.stream_url or stream.url)}") from None
    hide_in_log([*secrets, *(value for name, value in stream.parameters.items() if holds_secret(name, value))])
    return (
        replace(target, url=url, shown=public_url(url), secrets=secrets),
        replace(call, parameters={**call.parameters, **stream.parameters}),
    )


def _permitted(stream_url: str, webhook_url: str, stream_host: str | None) -> str:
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
