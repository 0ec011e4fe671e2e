"""Lets DSPy use the project's chat model, so that local models, secrets and the spending cap work as elsewhere."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dspy
from dspy.lm15 import Message, Response, TextPart, Usage
from dspy.utils.exceptions import AdapterParseError

from haize_voice.llm.chat import Chat
from haize_voice.model.base import derive_seed, stable_hash
from haize_voice.model.errors import ModelError

_MAX_TOKENS = 100
_FIELD_MARKER = re.compile(r"\[\[ *##.*?## *]]")


class ChatEngine:
    """Within `replaying(seed)`, the same requests in the same order get the same answers, and are paid for once."""

    def __init__(self, chat: Chat) -> None:
        self._chat, self._seed = chat, 0
        self._asked: Counter[str] = Counter()
        self._answers: dict[int, str] = {}
        self._failure: ModelError | None = None

    def complete(self, request: Any) -> Any:
        messages = [{"role": "system", "content": _text(request.system)}] if request.system else []
        messages += [{"role": message.role, "content": _text(message.parts)} for message in request.messages]
        self._asked[key := stable_hash(messages)] += 1
        seed = derive_seed(self._seed, key, self._asked[key])
        if seed not in self._answers:
            try:
                self._answers[seed] = self._chat.complete(
                    messages, temperature=0.9, max_tokens=_MAX_TOKENS, seed=seed
                ).text
            except ModelError as error:
                self._failure = error
                raise
        answer = Message.assistant([TextPart(self._answers[seed] or "None.")])
        return Response(id=None, model=self._chat.endpoint.model, message=answer, finish_reason="stop", usage=Usage())

    @contextmanager
    def replaying(self, seed: int) -> Iterator[None]:
        self._seed, self._asked, self._failure = seed, Counter(), None
        model = dspy.BaseLM(self._chat.endpoint.model, engine=self, cache=False, num_retries=0)
        logger = logging.getLogger("dspy")
        level = logger.level
        logger.setLevel(logging.CRITICAL)
        try:
            with dspy.context(lm=model, adapter=_LenientAdapter(use_json_adapter_fallback=False), disable_history=True):
                yield
        finally:
            logger.setLevel(level)
            # DSPy wraps an engine's error, or scores it as 0 and goes on.
            if self._failure:
                raise self._failure


class _LenientAdapter(dspy.ChatAdapter):  # type: ignore[misc]
    def parse(self, signature: Any, completion: str) -> Any:
        """Small models ignore the field markers. What they wrote is then taken as the first field."""
        try:
            return super().parse(signature, completion)
        except AdapterParseError:
            first, *others = signature.output_fields
            return {first: " ".join(_FIELD_MARKER.sub(" ", completion).split()), **dict.fromkeys(others, "")}


def _text(content: Any) -> str:
    return content if isinstance(content, str) else "".join(getattr(part, "text", "") for part in content)
