"""Creating a call at Vapi. The key goes only to the API, and the socket's URL is a credential in itself."""

import asyncio
import json
from contextlib import aclosing
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.paths import find
from haize_voice.model.secrets import secrets_in_url
from haize_voice.model.settings import LOOPBACK_HOSTS
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.runtime.stop import raise_if_stopped
from haize_voice.transports.codec import CallSetup, Codec, MalformedMessageError
from haize_voice.transports.messages import parse_json
from haize_voice.transports.network.connection import WebsocketTransport
from haize_voice.transports.network.http_client import HttpClient
from haize_voice.transports.protocols.vapi import VapiCodec, VapiOptions
from haize_voice.transports.target import Target

_DOMAIN = ".vapi.ai"


class VapiTransport(WebsocketTransport):
    options_model = VapiOptions
    schemes = ("https", "http")

    @classmethod
    def prepare(cls, address: str) -> None:
        parts = urlsplit(address)
        if parts.scheme == "http" and parts.hostname not in LOOPBACK_HOSTS:
            raise InputError("the vapi protocol sends your key, so its URL must start with https://")

    @property
    def is_metered(self) -> bool:
        """A proxy on loopback may stand in front of the real service, whose socket is then elsewhere."""
        assert isinstance(self.target.options, VapiOptions)
        return not {urlsplit(self.target.url).hostname, self.target.options.stream_host} <= {None, *LOOPBACK_HOSTS}

    def codec_for(self, call: CallSetup) -> VapiCodec:
        assert isinstance(self.target.options, VapiOptions)
        return VapiCodec(call, self.target.options)

    async def locate(self, codec: Codec[Any]) -> Target:
        assert isinstance(codec, VapiCodec)
        url = await self._create_call(codec)
        try:
            socket, api = urlsplit(url), urlsplit(self.target.url)
            host, api_host, port = socket.hostname or "", api.hostname or "", socket.port
        except ValueError:
            raise AgentError("the API named a socket whose URL is not valid") from None
        is_own = host == api_host or (host.endswith(_DOMAIN) and api_host.endswith(_DOMAIN))
        if not (is_own or host == (codec.options.stream_host or "").lower()):
            advice = f"allow it with the option stream_host={host}"
            raise AgentError(f"the API puts the call on {host}, a host that you did not configure; {advice}")
        if socket.scheme != "wss" and not (socket.scheme == "ws" and api.scheme == "http"):
            raise AgentError("the API named a socket whose URL does not start with wss://")
        secrets = self.target.secrets | secrets_in_url(url) | {url, *set(socket.path.split("/")) - {"transport"}}
        hide_in_log(secrets)
        shown = f"{socket.scheme}://{host}{f':{port}' if port else ''}"
        return replace(self.target, url=url, shown=shown, headers={}, secrets=secrets)

    async def _create_call(self, codec: VapiCodec) -> str:
        target, api = self.target, urlsplit(self.target.url)
        url = api._replace(path=api.path.rstrip("/").removesuffix("/call") + "/call").geturl()
        body = json.dumps(codec.call_request(target.limits.call_length)).encode()
        raise_if_stopped()
        log.info("creating a call at %s", target.shown)
        try:
            async with aclosing(HttpClient(target, logs_answers=False)) as client:
                async with asyncio.timeout(target.connect_timeout_s):
                    answer = await client.request("POST", url, body, {"Content-Type": "application/json"})
            socket_url = find(parse_json(answer.decode(errors="replace")), "transport.websocketCallUrl")
        except TimeoutError:
            problem = f"{target.shown} did not answer within {target.connect_timeout_s:g} s (limits.connect_timeout)"
            raise AgentError(problem, "timeout") from None
        except MalformedMessageError:
            socket_url = None
        if not isinstance(socket_url, str):
            raise AgentError(f"{target.shown} did not answer with a call's `transport.websocketCallUrl`; is it Vapi?")
        return socket_url
