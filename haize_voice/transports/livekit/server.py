"""What is asked of a LiveKit server over HTTP, and the tokens that allow it."""

import asyncio
import json
import warnings
from contextlib import aclosing
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

from livekit import api

from haize_voice.model.errors import AgentError
from haize_voice.runtime.logs import hide_in_log
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.livekit.options import RoomOptions
from haize_voice.transports.network.http_client import HttpClient
from haize_voice.transports.target import Target

_TOKEN_LIFE = timedelta(minutes=10)
_EMPTY_ROOM_LIFE_S = 10
_DELETE_TIMEOUT_S = 2.0


class RoomAccess:
    """One call's room: a new one, or the one that the user's token names."""

    def __init__(self, target: Target, options: RoomOptions, call: CallSetup, room_name: str) -> None:
        self._options, self._room_name = options, room_name
        self.token = options.token or self._caller_token(call)
        self._admin_token = "" if options.token else _signed(self._token(api.VideoGrants(room_create=True)))
        self.target = replace(target, secrets=target.secrets | {self.token, self._admin_token})
        hide_in_log(self.target.secrets)

    def _token(self, grants: api.VideoGrants) -> api.AccessToken:
        token = api.AccessToken(self._options.api_key, self._options.api_secret)
        return token.with_ttl(_TOKEN_LIFE).with_grants(grants)

    def _caller_token(self, call: CallSetup) -> str:
        """The server makes the room as we join, and dispatches the agent. It closes the room even if we are killed."""
        room = api.RoomConfiguration(empty_timeout=_EMPTY_ROOM_LIFE_S, departure_timeout=_EMPTY_ROOM_LIFE_S)
        if self._options.agent_name:
            room.agents.add(agent_name=self._options.agent_name, metadata=self._options.job_metadata(call.parameters))
        token = self._token(api.VideoGrants(room_join=True, room=self._room_name))
        token = token.with_identity(f"caller-{call.call_id}").with_attributes(dict(call.parameters))
        return _signed(token.with_room_config(room))

    async def validate(self) -> None:
        """The SDK retries a refusal, and then says little about it."""
        timeout_s = self.target.connect_timeout_s
        try:
            async with asyncio.timeout(timeout_s):
                await self._request("GET", "/rtc/validate", b"", self.token)
        except TimeoutError:
            problem = f"{self.target.shown} did not answer within {timeout_s:g} s (limits.connect_timeout)"
            raise AgentError(problem, "timeout") from None
        except AgentError as error:
            if error.kind != "credentials":
                raise
            options = "token" if self._options.token else "api_key and api_secret"
            said = "".join(str(error).partition(". It said:")[1:])
            raise AgentError(f"{self.target.shown} refused us; check the options {options}{said}", error.kind) from None

    async def delete_room(self) -> str | None:
        """What went wrong, if anything did. A room that the agent has deleted is not found."""
        if not self._admin_token:
            return None
        body = json.dumps({"room": self._room_name}).encode()
        try:
            async with asyncio.timeout(_DELETE_TIMEOUT_S):
                await self._request("POST", "/twirp/livekit.RoomService/DeleteRoom", body, self._admin_token)
        except (AgentError, TimeoutError) as error:
            if "HTTP 404" not in str(error):
                return self.target.scrub(f"a call's room could not be deleted: {str(error) or 'no answer came'}")
        return None

    async def _request(self, method: str, path: str, body: bytes, token: str) -> None:
        parts = urlsplit(self.target.url)
        scheme = parts.scheme.replace("ws", "http")
        url = parts._replace(scheme=scheme, path=parts.path.rstrip("/") + path).geturl()
        async with aclosing(HttpClient(replace(self.target, url=url))) as client:
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            await client.request(method, url, body, headers)


def _signed(token: api.AccessToken) -> str:
    """PyJWT warns of a short secret, such as that of LiveKit's development server. The server chose it, not we."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The HMAC key is")
        return token.to_jwt()
