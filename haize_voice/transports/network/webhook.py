"""Asking a webhook where the call's websocket is, as a carrier does when a call comes in."""

import asyncio
from contextlib import aclosing
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import holds_secret, public_url, secrets_in_url
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.transports.codec import Codec, WebhookCodec
from haize_voice.transports.network.http_client import HttpClient
from haize_voice.transports.target import Target


async def follow_webhook(target: Target, codec: Codec[Any]) -> Target:
    """The websocket to open, which is the target itself unless that is a webhook."""
    if not (isinstance(codec, WebhookCodec) and urlsplit(target.url).scheme in ("http", "https")):
        return target
    form = codec.webhook_form()
    signature, timeout_s = codec.signature_headers(target.url, form), target.connect_timeout_s
    headers = {"Content-Type": "application/x-www-form-urlencoded", **signature}
    hide_in_log(signature.values())
    log.info("asking the webhook %s for its stream", target.shown)
    try:
        async with aclosing(HttpClient(target)) as client, asyncio.timeout(timeout_s):
            answer = await client.post(target.url, urlencode(form).encode(), headers)
    except TimeoutError:
        problem = f"the webhook {target.shown} did not answer within {timeout_s:g} s (limits.connect_timeout)"
        raise AgentError(problem, "timeout") from None
    except AgentError as error:
        if error.kind == "credentials" and not signature:
            raise AgentError(f"the webhook may need the option auth_token: {error}", error.kind) from None
        raise
    url = codec.read_webhook(target.url, answer)
    secrets = target.secrets | secrets_in_url(url)
    hide_in_log([*secrets, *(value for name, value in codec.call.parameters.items() if holds_secret(name, value))])
    return replace(target, url=url, shown=public_url(url), secrets=secrets)
