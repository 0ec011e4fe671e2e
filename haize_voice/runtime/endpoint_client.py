"""Requests to an OpenAI-compatible server, for chat or for speech.

The openai client would add headers, and perhaps a key, from OPENAI_* variables that were meant for another host, and
some of that cannot be turned off.
"""

import json
import random
import time
from typing import Any

import httpx

from haize_voice.model.errors import InputError, LostAnswerError, ModelError
from haize_voice.model.secrets import mask, public_url, secrets_of_endpoint
from haize_voice.model.settings import LOOPBACK_HOSTS, Endpoint, expand_secrets
from haize_voice.runtime.logs import httpx_unlogged, log
from haize_voice.runtime.retry_after import retry_after_s

_RETRY_DELAYS_S = (0.5, 2.0, 6.0)
_LONGEST_RETRY_AFTER_S = 60.0
_REST_AFTER_FAILURE_S = 30.0
_PASSING_STATUSES = {408, 409, 429, 500, 502, 503, 504, 529}
_HINTS = {401: "; check api_key", 403: "; check api_key", 404: "; check model, and url (most end in /v1)"}


class EndpointClient:
    """`name` is for messages, as in "LLM endpoint". None of them holds a secret."""

    def __init__(self, endpoint: Endpoint, path: str, name: str, timeout_s: float) -> None:
        try:
            url = httpx.URL(expand_secrets(endpoint.url or "").strip())
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in {"http", "https"} or not url.host:
            raise InputError(f"the {name}'s url must be an http or https address, such as http://127.0.0.1:8080/v1")
        key = expand_secrets(endpoint.api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"the {name}'s api_key holds characters that an HTTP header cannot carry")
        self._url = url.copy_with(path=url.path.rstrip("/").removesuffix(path) + path)
        self._secrets = secrets_of_endpoint(endpoint)
        self._shown = f"the {name} {self.mask(public_url(str(self._url)))}"
        self._client = httpx.Client(
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(timeout_s, connect=10),
            trust_env=url.host not in LOOPBACK_HOSTS,  # a proxy cannot reach our loopback
        )
        self._resting_until, self._last_failure = 0.0, ""

    def post(self, body: dict[str, Any]) -> httpx.Response:
        """Retry what may pass. A server that stays down then gets a rest, or every request would wait for it again."""
        if time.monotonic() < self._resting_until:
            raise ModelError(self._last_failure)
        kind = ModelError
        for delay_s in (*_RETRY_DELAYS_S, None):
            asked_s = None
            try:
                with httpx_unlogged():
                    response = self._client.post(self._url, content=json.dumps(body))
            except httpx.HTTPError as error:
                failure = self.mask(f"{self._shown} did not answer: {error or type(error).__name__}")
                if isinstance(error, httpx.ReadTimeout):
                    kind = LostAnswerError  # the server may still be working on it, and charging for it
                    break
            else:
                if response.status_code not in _PASSING_STATUSES:
                    return response
                failure, asked_s = self.describe(response), retry_after_s(response.headers.get("Retry-After", ""))
            if delay_s is not None:
                log.info("retrying: %s", failure)
                time.sleep(
                    delay_s * random.uniform(0.75, 1) if asked_s is None else min(asked_s, _LONGEST_RETRY_AFTER_S)
                )
        self._last_failure, self._resting_until = failure, time.monotonic() + _REST_AFTER_FAILURE_S
        raise kind(failure)

    def close(self) -> None:
        self._client.close()

    def describe(self, response: httpx.Response) -> str:
        said = " ".join(self.mask(response.text).split())[:200]
        return f"{self._shown} answered {response.status_code} {said!r}{_HINTS.get(response.status_code, '')}"

    def mask(self, text: str) -> str:
        return mask(text, self._secrets)
