"""A chat model, served or local, behind one cache and one meter."""

import threading
from typing import Any

from haize_voice.llm.completion import THINKING, ChatBackend, ChatRequest, Completion, Messages
from haize_voice.llm.meter import Meter, total_usage
from haize_voice.model.base import stable_hash
from haize_voice.model.errors import InputError, LostAnswerError, TooLongError
from haize_voice.model.settings import Endpoint
from haize_voice.model.verdict import Usage
from haize_voice.runtime.logs import log

_MOST_KEPT_ANSWERS = 5000
_MOST_THINKING_TOKENS, _LEAST_THINKING_TOKENS = 8192, 512


class Chat:
    """Thread-safe. Failures, and the spending cap, raise ModelError."""

    def __init__(self, endpoint: Endpoint, backend: ChatBackend, meter: Meter, cached: bool = False) -> None:
        self.endpoint, self.meter = endpoint, meter
        self._backend, self._cached = backend, cached
        self._answers: dict[str, Completion] = {}
        self._lock = threading.Lock()
        self._thinking_tokens = 0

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
        request = ChatRequest(
            messages=messages,
            temperature=temperature,
            max_tokens=max_tokens,
            seed=None if seed is None else seed % 2**31,
            json_schema=json_schema,
            probabilities=probabilities,
        )
        if not self._cached or (temperature > 0 and seed is None):
            return self._answer(request)
        key = stable_hash(request.model_dump())
        if kept := self._answers.get(key):
            return kept
        completion = self._answer(request)
        if completion.text and not completion.cut_off:
            with self._lock:
                self._answers[key] = completion.model_copy(update={"usage": Usage()})
                if len(self._answers) > _MOST_KEPT_ANSWERS:
                    del self._answers[next(iter(self._answers))]
        return completion

    def _answer(self, request: ChatRequest) -> Completion:
        """A reasoning model can spend all of `max_tokens` thinking. Once one has, it is always given room to."""
        if self._thinking_tokens:
            return self._send_with_room(request, self._thinking_tokens)
        first = self._send(request)
        if not first.cut_off or (first.text and not first.reasoned):
            return first
        second = self._send_with_room(request, _MOST_THINKING_TOKENS)
        return second.model_copy(update={"usage": total_usage([first.usage, second.usage])})

    def _send_with_room(self, request: ChatRequest, thinking_tokens: int) -> Completion:
        """vLLM refuses room that its context does not have, so ask for less until it fits."""
        try:
            completion = self._send(request.model_copy(update={"max_tokens": request.max_tokens + thinking_tokens}))
        except TooLongError:
            if thinking_tokens <= _LEAST_THINKING_TOKENS:
                raise
            return self._send_with_room(request, thinking_tokens // 2)
        self._thinking_tokens = self._thinking_tokens or thinking_tokens
        return completion

    def _send(self, request: ChatRequest) -> Completion:
        worst = self._usage(request.most_input_tokens, request.max_tokens)
        with self.meter.reserve(worst):
            log.info("asking the LLM %s", self.endpoint.model)
            try:
                completion = self._backend.complete(request)
            except LostAnswerError:
                self.meter.add(worst)
                raise
            usage = self._usage(completion.usage.input_tokens, completion.usage.output_tokens)
            self.meter.add(usage)
        log.info("the LLM %s read %d tokens and wrote %d", self.endpoint.model, usage.input_tokens, usage.output_tokens)
        text, thoughts = THINKING.subn("", completion.text)
        reasoned = completion.reasoned or bool(thoughts)
        return completion.model_copy(update={"text": text.strip(), "reasoned": reasoned, "usage": usage})

    def _usage(self, read: int, written: int) -> Usage:
        prices = self.endpoint
        cost_usd = (read * (prices.input_usd_per_million or 0) + written * (prices.output_usd_per_million or 0)) / 1e6
        priced = int(prices.has_price)
        return Usage(llm_calls=1, input_tokens=read, output_tokens=written, cost_usd=cost_usd, priced_calls=priced)


def load_chat(endpoint: Endpoint, meter: Meter | None = None, *, cached: bool = True) -> Chat:
    """Unless `cached` is off, the chat keeps its answers to repeatable requests (temperature 0, or seeded).

    They are never kept on disk: a server may put another model behind the same name, and answers quote calls.
    """
    has_no_prices = endpoint.input_usd_per_million is None and endpoint.output_usd_per_million is None
    if endpoint.url and meter and meter.max_cost_usd is not None and has_no_prices:
        raise InputError(
            f"llm.max_cost_usd cannot be enforced without prices; give {endpoint.model} its input_usd_per_million and "
            "output_usd_per_million (0 for a free server)"
        )
    backend: ChatBackend
    if endpoint.url is None:
        from haize_voice.llm.local_chat import load_local_model

        backend = load_local_model(endpoint.model, endpoint.adapter)
    else:
        from haize_voice.llm.served_chat import ServedModel

        backend = ServedModel(endpoint)
    return Chat(endpoint, backend, meter or Meter(), cached)
