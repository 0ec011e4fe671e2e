"""A chat model, served or local, behind one cache and one meter."""

import re
from typing import Any

from haize_voice.llm.completion import Backend, Completion, Messages, Request
from haize_voice.llm.meter import Meter, total_usage
from haize_voice.model.base import stable_hash
from haize_voice.model.errors import InputError
from haize_voice.model.settings import Endpoint
from haize_voice.model.verdict import Usage

_CACHE_FORMAT = 1
_THINKING_TOKENS = 8192
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


class Chat:
    """Thread-safe. Failures, and the spending cap, raise ModelError."""

    def __init__(self, endpoint: Endpoint, backend: Backend, meter: Meter, cache: Any = None) -> None:
        self.endpoint, self.meter = endpoint, meter
        self._backend, self._cache = backend, cache
        self._thinks = False

    def complete(
        self,
        messages: Messages,
        *,
        temperature: float = 0.0,
        max_tokens: int = 256,
        seed: int | None = None,
        json_schema: dict[str, Any] | None = None,
        probabilities: bool = False,
    ) -> Completion:
        """`json_schema` and `probabilities` are wishes: a back end that lacks them answers without."""
        request = Request(
            messages=messages,
            temperature=temperature,
            max_tokens=max_tokens,
            seed=None if seed is None else seed % 2**31,
            json_schema=json_schema,
            probabilities=probabilities,
        )
        if self._cache is None or (temperature > 0 and seed is None):
            return self._answer(request)
        key = stable_hash(_CACHE_FORMAT, self._backend.identity, request.model_dump())
        if (stored := self._cache.get(key)) is not None:
            return Completion.model_validate_json(stored)
        completion = self._answer(request)
        if completion.text:
            self._cache.set(key, completion.model_dump_json(exclude={"usage"}))
        return completion

    def _answer(self, request: Request) -> Completion:
        """A reasoning model can spend all of `max_tokens` thinking. Once one has, it is always given room to."""
        roomy = request.model_copy(update={"max_tokens": request.max_tokens + _THINKING_TOKENS})
        if self._thinks:
            return self._send(roomy)
        first = self._send(request)
        if first.text or not first.cut_off:
            return first
        self._thinks = True
        second = self._send(roomy)
        return second.model_copy(update={"usage": total_usage([first.usage, second.usage])})

    def _send(self, request: Request) -> Completion:
        with self.meter.reserve(self._cost_usd(request.most_input_tokens, request.max_tokens)):
            completion = self._backend.complete(request)
            read, written = completion.usage.input_tokens, completion.usage.output_tokens
            usage = Usage(llm_calls=1, input_tokens=read, output_tokens=written, cost_usd=self._cost_usd(read, written))
            self.meter.add(usage)
        return completion.model_copy(update={"text": _THINKING.sub("", completion.text).strip(), "usage": usage})

    def _cost_usd(self, input_tokens: int, output_tokens: int) -> float:
        prices = self.endpoint
        return (input_tokens * prices.input_usd_per_million + output_tokens * prices.output_usd_per_million) / 1e6


def load_chat(endpoint: Endpoint, meter: Meter | None = None, *, cached: bool = True) -> Chat:
    """Repeatable requests (temperature 0, or seeded) are cached on disk, unless `cached` is off."""
    from haize_voice.model.hub import result_cache

    is_priced = {"input_usd_per_million", "output_usd_per_million"} & endpoint.model_fields_set
    if endpoint.url and meter and meter.max_cost_usd is not None and not is_priced:
        raise InputError(
            f"llm.max_cost_usd cannot be enforced without prices; give {endpoint.model} its input_usd_per_million and "
            "output_usd_per_million (0 for a free server)"
        )
    backend: Backend
    if endpoint.url is None:
        from haize_voice.llm.local_chat import load_local_model

        backend = load_local_model(endpoint.model, endpoint.adapter)
    else:
        from haize_voice.llm.served_chat import ServedModel

        backend = ServedModel(endpoint)
    return Chat(endpoint, backend, meter or Meter(), result_cache("chat") if cached else None)
