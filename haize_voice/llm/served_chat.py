"""A model behind an OpenAI-compatible chat endpoint.

It is one POST through httpx. The openai client would add headers, and perhaps a key, from OPENAI_* variables that were
meant for another host, and some of that cannot be turned off.
"""

import json
import math
import random
import re
import time
from typing import Any

import httpx

from haize_voice.llm.completion import ALTERNATIVES_PER_TOKEN, ChatRequest, Completion, GeneratedToken, LostAnswerError
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.secrets import mask, public_url, secrets_of_endpoint
from haize_voice.model.settings import Endpoint, expand_secrets
from haize_voice.model.verdict import Usage

_TIMEOUT = httpx.Timeout(300, connect=10)
_RETRY_DELAYS_S = (0.5, 2.0, 6.0)
_LONGEST_RETRY_AFTER_S = 60.0
_REST_AFTER_FAILURE_S = 30.0
_PASSING_STATUSES = {408, 409, 429, 500, 502, 503, 504, 529}
_OPTIONS = ("logprobs", "response_format", "seed", "temperature", "max_tokens")
"""What some servers refuse, in the order in which it is given up. `max_tokens` is renamed instead."""


class ServedModel:
    def __init__(self, endpoint: Endpoint) -> None:
        if endpoint.adapter:
            raise InputError("`adapter` is for a local model: remove `url`, or have the server load the adapter")
        self._model = endpoint.model
        self._url = _chat_url(endpoint.url or "")
        key = expand_secrets(endpoint.api_key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("the LLM endpoint's api_key holds characters that an HTTP header cannot carry")
        self._secrets = secrets_of_endpoint(endpoint)
        self._place = self._redact(public_url(str(self._url)))
        self._client = httpx.Client(
            headers={"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=_TIMEOUT,
            trust_env=self._url.host not in {"localhost", "127.0.0.1", "::1"},  # a proxy cannot reach our loopback
        )
        self._refused: frozenset[str] = frozenset()
        self._resting_until, self._last_failure = 0.0, ""

    def complete(self, request: ChatRequest) -> Completion:
        refused = self._refused
        while True:
            body = self._body(request, refused)
            response = self._post(body)
            if response.is_success:
                self._refused |= refused  # only now, since a request that is too long is refused whatever it carries
                return self._read(response, request)
            option = _refused_option(response, body)
            if option is None:
                raise ModelError(self._describe(response))
            refused |= {option}

    def _body(self, request: ChatRequest, refused: frozenset[str]) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._model, "messages": request.messages}
        body["max_completion_tokens" if "max_tokens" in refused else "max_tokens"] = request.max_tokens
        if "temperature" not in refused:
            body["temperature"] = request.temperature
        if request.seed is not None and "seed" not in refused:
            body["seed"] = request.seed
        if request.json_schema and "response_format" not in refused:
            schema = {"name": "answer", "strict": True, "schema": request.json_schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.probabilities and "logprobs" not in refused:
            body |= {"logprobs": True, "top_logprobs": ALTERNATIVES_PER_TOKEN}
        return body

    def _post(self, body: dict[str, Any]) -> httpx.Response:
        """Retry what may pass. A server that stays down then gets a rest, or every rule would wait for it again."""
        if time.monotonic() < self._resting_until:
            raise ModelError(self._last_failure)
        kind = ModelError
        for delay_s in (*_RETRY_DELAYS_S, None):
            asked_s = None
            try:
                response = self._client.post(self._url, content=json.dumps(body))
            except httpx.HTTPError as error:
                failure = self._redact(
                    f"the LLM endpoint {self._place} did not answer: {error or type(error).__name__}"
                )
                if isinstance(error, httpx.ReadTimeout):
                    kind = LostAnswerError  # the server may still be working on it, and charging for it
                    break
            else:
                if response.status_code not in _PASSING_STATUSES:
                    return response
                failure, asked_s = self._describe(response), _retry_after_s(response)
            if delay_s is not None:
                time.sleep(delay_s * random.uniform(0.75, 1) if asked_s is None else asked_s)
        self._last_failure, self._resting_until = failure, time.monotonic() + _REST_AFTER_FAILURE_S
        raise kind(failure)

    def _read(self, response: httpx.Response, request: ChatRequest) -> Completion:
        try:
            answer = response.json()
            choice, counts = answer["choices"][0], answer.get("usage") or {}
            text = self._redact(choice["message"].get("content") or "")
            tokens = _read_tokens(choice)
            return Completion(
                text=text.encode(errors="replace").decode(),
                tokens=() if self._redact(spelt := "".join(token.text for token in tokens)) != spelt else tokens,
                cut_off=choice.get("finish_reason") == "length",
                # A server that counts nothing must still run into the cap.
                usage=Usage(
                    input_tokens=counts.get("prompt_tokens") or request.most_input_tokens // 4,
                    output_tokens=counts.get("completion_tokens") or math.ceil(len(text) / 4),
                ),
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise LostAnswerError(f"{self._describe(response)}, which is not a chat completion") from None

    def _describe(self, response: httpx.Response) -> str:
        hints = {401: "; check api_key", 403: "; check api_key", 404: "; check model, and url (most end in /v1)"}
        said = " ".join(self._redact(response.text).split())[:200]
        return f"the LLM endpoint {self._place} answered {response.status_code} {said!r}" + hints.get(
            response.status_code, ""
        )

    def _redact(self, text: str) -> str:
        return mask(text, self._secrets)


def _chat_url(written: str) -> httpx.URL:
    try:
        url = httpx.URL(expand_secrets(written).strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in {"http", "https"} or not url.host:
        raise InputError("an LLM endpoint's url must be an http or https address, such as http://127.0.0.1:8080/v1")
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions")


def _refused_option(response: httpx.Response, body: dict[str, Any]) -> str | None:
    """The option to do without: the one that the server names, or else the next that is only a nicety."""
    if response.status_code not in {400, 422, 501}:
        return None
    sent = [option for option in _OPTIONS if option in body]
    named = [option for option in sent if option in response.text]
    if re.search(r"context|too (long|large)", response.text, re.IGNORECASE):
        return None
    return next(iter(named or [option for option in sent if option in {"logprobs", "response_format"}]), None)


def _retry_after_s(response: httpx.Response) -> float | None:
    written = response.headers.get("Retry-After", "")
    return min(float(written), _LONGEST_RETRY_AFTER_S) if re.fullmatch(r"\d+(\.\d+)?", written) else None


def _read_tokens(choice: dict[str, Any]) -> tuple[GeneratedToken, ...]:
    """Probabilities are a bonus, so malformed ones do not spoil the answer."""
    try:
        return tuple(
            GeneratedToken(
                text=entry["token"],
                alternatives=tuple(
                    (other["token"], math.exp(min(other["logprob"], 0))) for other in entry["top_logprobs"]
                ),
            )
            for entry in choice["logprobs"]["content"]
        )
    except (ValueError, LookupError, TypeError):
        return ()
