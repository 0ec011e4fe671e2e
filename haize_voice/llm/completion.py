"""What is asked of a chat model, and what comes back."""

import re
from typing import Any, Protocol

from haize_voice.model.base import Value
from haize_voice.model.verdict import Usage

Messages = list[dict[str, str]]
ALTERNATIVES_PER_TOKEN = 5
"""The most that some Azure deployments allow."""
THINKING = re.compile(r"\A(?:\s*<think>.*?(?:</think>|\Z)|.*?</think>)", re.DOTALL)
"""Some chat templates open the tag themselves, so that only its end is in the answer."""


class ChatRequest(Value):
    messages: Messages
    temperature: float
    max_tokens: int
    seed: int | None = None
    json_schema: dict[str, Any] | None = None
    probabilities: bool = False

    @property
    def most_input_tokens(self) -> int:
        """A token is at least a byte; the rest allows for the chat template."""
        sizes = (len(message["content"].encode(errors="replace")) + 16 for message in self.messages)
        return 64 + sum(sizes) + len(str(self.json_schema or ""))


class GeneratedToken(Value):
    text: str
    alternatives: tuple[tuple[str, float], ...] = ()
    """The likeliest tokens at this position, with their probabilities."""


class Completion(Value):
    text: str
    tokens: tuple[GeneratedToken, ...] = ()
    """Empty unless probabilities were asked for and the back end gives them."""
    cut_off: bool = False
    reasoned: bool = False
    """The model spent tokens on reasoning that `text` does not hold."""
    usage: Usage = Usage()
    """Nothing, for an answer from the cache."""


class ChatBackend(Protocol):
    def complete(self, request: ChatRequest) -> Completion: ...
