"""What text protocols share: the history, and the shapes of a reply."""

from abc import ABC, abstractmethod
from typing import Any, TypeVar

from haize_voice.files.call_logs.keys import TOOL_KEYS
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, HangUp, Tool
from haize_voice.model.paths import find
from haize_voice.transports.codec import AgentProtocol, CallSetup, Options
from haize_voice.transports.messages import Json, require, text_frames, tool_frame


class TextOptions(Options):
    greeting_prompt: str = "Hello?"
    """What the caller says on picking up, when the agent is to speak first. Text agents only ever answer."""


TextOptionsT = TypeVar("TextOptionsT", bound=TextOptions)


class TextProtocol(AgentProtocol[TextOptionsT]):
    def __init__(self, call: CallSetup, options: TextOptionsT) -> None:
        super().__init__(call, options)
        self.messages: list[Json] = []

    def hear(self, text: str | None) -> None:
        """Add the caller's turn to the history; None asks for the agent's greeting."""
        if content := self.options.greeting_prompt if text is None else text:
            self.messages.append({"role": "user", "content": content})
        elif text is not None:
            self.messages.append({"role": "user", "content": "..."})  # many servers refuse an empty message

    def record_reply(self, text: str | None, tool_calls: Any, hangs_up: bool) -> list[Frame]:
        if text:
            self.messages.append({"role": "assistant", "content": text})
        return [*read_tool_calls(tool_calls), *text_frames(True, text), *([HangUp()] if hangs_up else [])]


class HttpTextProtocol(TextProtocol[TextOptionsT], ABC):
    """A text agent behind POST requests. Like a codec, it does no I/O."""

    schemes = ("http", "https")
    has_more_to_say = False
    """Whether the last answer calls for another request within the same turn."""

    @abstractmethod
    def request(self, url: str) -> tuple[str, Any]:
        """The URL and the JSON body that ask for the next reply."""

    @abstractmethod
    def read(self, body: str) -> list[Frame]: ...


def read_tool_calls(listed: Any) -> list[Tool]:
    """Each is {name, arguments}, bare or, as OpenAI writes it, under `function`."""
    if not isinstance(listed, list | tuple | None):
        raise AgentError("the tool calls are not a list")
    functions = [find(item, "function") or item for item in listed or ()]
    try:
        return [tool_frame(require(function, "name", str), _arguments_of(function)) for function in functions]
    except AgentError:
        raise AgentError('each tool call needs a name, as in {"name": "pay", "arguments": {"amount": 50}}') from None


def _arguments_of(function: Json) -> Any:
    return next((function[key] for key in TOOL_KEYS["arguments"] if key in function), None)
