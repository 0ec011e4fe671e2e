"""A Python function as the agent: finding it, and what goes in and comes out."""

import copy
import inspect
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.frame import Frame
from haize_voice.runtime import user_modules
from haize_voice.transports.messages import parse_json
from haize_voice.transports.text.conversation import TextOptions, TextProtocol

_REPLY_KEYS = ("content", "tool_calls", "hang_up")


class PythonFunction(TextProtocol[TextOptions]):
    options_model = TextOptions
    schemes = ()

    @classmethod
    def prepare(cls, address: str) -> None:
        load_function(address)

    def bind(self, function: Callable[..., Any]) -> Callable[[], Any]:
        """The call that asks for the next reply. The function gets copies, and may change them."""
        offered = {"parameters": dict(self.call.parameters), "call_id": self.call.call_id}
        return partial(function, copy.deepcopy(self.messages), **_wanted(function, offered))

    def read(self, returned: Any) -> list[Frame]:
        reply = returned if isinstance(returned, dict) else {"content": returned}
        if not isinstance(reply.get("content"), str | None) or not reply.keys() & _REPLY_KEYS:
            shape = f"a str, or a dict with {', '.join(_REPLY_KEYS)}"
            raise AgentError(f"the function must return {shape}; it returned {returned!r}")
        try:
            reply = parse_json(json.dumps(reply, default=str))
        except (TypeError, ValueError) as error:
            raise AgentError(f"the function's reply cannot be stored as JSON: {error}") from None
        self.shows_tools |= "tool_calls" in reply
        return self.record_reply(reply.get("content"), reply.get("tool_calls"), bool(reply.get("hang_up")))


def _wanted(function: Callable[..., Any], offered: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in offered.items() if name in inspect.signature(function).parameters}


def load_function(address: str) -> Callable[..., Any]:
    place, _, name = address.rpartition(":")
    if not place or not all(part.isidentifier() for part in name.split(".")) or "://" in address:
        raise InputError("the python protocol needs an agent of the form module:function or file.py:function")
    function = user_modules.load_function(address, "agent")
    try:
        inspect.signature(function).bind([], **_wanted(function, {"parameters": {}, "call_id": ""}))
    except (TypeError, ValueError) as error:
        shape = "a function of the messages, and optionally of `parameters` and `call_id`"
        raise InputError(f"{name} must be {shape} ({error})", place) from None
    return function
