"""A model behind an OpenAI-compatible chat endpoint."""

import math
import re
from typing import Any

import httpx

from haize_voice.llm.completion import ALTERNATIVES_PER_TOKEN, ChatRequest, Completion, GeneratedToken
from haize_voice.model.errors import InputError, LostAnswerError, ModelError, TooLongError
from haize_voice.model.settings import Endpoint
from haize_voice.model.verdict import Usage
from haize_voice.runtime.endpoint_client import EndpointClient

_TIMEOUT_S = 300
_OPTIONS = ("logprobs", "response_format", "seed", "temperature", "max_tokens")
"""What some servers refuse, in the order in which it is given up. `max_tokens` is renamed instead."""
_OUT_OF_TOKENS = re.compile(r"output limit was reached", re.IGNORECASE)
_TOO_LONG = re.compile(r"context|too (long|large)", re.IGNORECASE)
_AT_LEAST_A_TOKEN = re.compile(r"[\w']+|[^\w\s]+(?=\s)")
_SMALLEST_CONTEXT_TOKENS = 2000


class ServedModel:
    def __init__(self, endpoint: Endpoint) -> None:
        if endpoint.adapter:
            raise InputError("`adapter` is for a local model: remove `url`, or have the server load the adapter")
        self._model = endpoint.model
        self._client = EndpointClient(endpoint, "/chat/completions", "LLM endpoint", _TIMEOUT_S)
        self._refused: frozenset[str] = frozenset()

    def complete(self, request: ChatRequest) -> Completion:
        refused = self._refused
        while True:
            body = self._body(request, refused)
            response = self._client.post(body)
            if response.is_success:
                self._refused |= refused  # only now, since a request that is too long is refused whatever it carries
                return self._read(response, request)
            if _OUT_OF_TOKENS.search(response.text):  # OpenAI's way to say that the model was still reasoning
                usage = Usage(input_tokens=request.most_input_tokens // 4, output_tokens=request.max_tokens)
                return Completion(text="", cut_off=True, reasoned=True, usage=usage)
            if _TOO_LONG.search(response.text):
                raise TooLongError(self._client.describe(response))
            option = _refused_option(response, body)
            if option is None:
                raise ModelError(self._client.describe(response))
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

    def _read(self, response: httpx.Response, request: ChatRequest) -> Completion:
        try:
            answer = response.json()
            choice, counts = answer["choices"][0], answer.get("usage") or {}
            message, read = choice["message"], counts.get("prompt_tokens") or 0
            _check_read_whole(request, read)
            text = self._client.mask(_text_of(message.get("content") or ""))
            tokens = _read_tokens(choice)
            return Completion(
                text=text.encode(errors="replace").decode(),
                tokens=() if self._client.mask(spelt := "".join(token.text for token in tokens)) != spelt else tokens,
                cut_off=choice.get("finish_reason") == "length",
                reasoned=bool(
                    message.get("reasoning_content")
                    or message.get("reasoning")
                    or (counts.get("completion_tokens_details") or {}).get("reasoning_tokens")
                ),
                # A server that counts nothing must still run into the cap.
                usage=Usage(
                    input_tokens=read or request.most_input_tokens // 4,
                    output_tokens=counts.get("completion_tokens") or math.ceil(len(text) / 4),
                ),
            )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise LostAnswerError(f"{self._client.describe(response)}, which is not a chat completion") from None


def _text_of(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _check_read_whole(request: ChatRequest, read_tokens: int) -> None:
    """Ollama cuts a prompt down to its context and answers as if it had not."""
    sent = sum(len(_AT_LEAST_A_TOKEN.findall(message["content"])) for message in request.messages)
    if _SMALLEST_CONTEXT_TOKENS <= read_tokens < sent:
        raise LostAnswerError(
            f"the LLM endpoint read only {read_tokens} tokens of a prompt of at least {sent}; give the model a longer "
            "context (in Ollama, with OLLAMA_CONTEXT_LENGTH)"
        )


def _refused_option(response: httpx.Response, body: dict[str, Any]) -> str | None:
    """The option to do without: the one that the server names, or else the next that is only a nicety."""
    sent = [option for option in _OPTIONS if option in body]
    named = [option for option in sent if option in response.text]
    if response.status_code == httpx.codes.FORBIDDEN:  # how OpenAI's reasoning models refuse logprobs
        return next(iter(named), None)
    if response.status_code not in {400, 422, 501}:
        return None
    return next(iter(named or [option for option in sent if option in {"logprobs", "response_format"}]), None)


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
