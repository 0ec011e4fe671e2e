"""A Python function as the agent: finding it, and what goes in and comes out."""

import copy
import importlib
import importlib.util
import inspect
import json
import sys
import threading
from collections.abc import Callable
from functools import cache, partial, reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from haize_voice.model.base import stable_hash
from haize_voice.model.errors import AgentError, InputError, unknown_name
from haize_voice.model.frame import Frame
from haize_voice.transports.messages import parse_json
from haize_voice.transports.text.conversation import TextOptions, TextProtocol

_REPLY_KEYS = ("content", "tool_calls", "hang_up")
_loading = threading.RLock()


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
    with _loading:
        module = _load_module(place)
    try:
        function: Any = reduce(getattr, name.split("."), module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise InputError(unknown_name("function", name, known), place) from None
    try:
        inspect.signature(function).bind([], **_wanted(function, {"parameters": {}, "call_id": ""}))
    except (TypeError, ValueError) as error:
        shape = "a function of the messages, and optionally of `parameters` and `call_id`"
        raise InputError(f"{name} must be {shape} ({error})", place) from None
    found: Callable[..., Any] = function
    return found


def _load_module(place: str) -> ModuleType:
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise InputError("there is no such file", place)
    # As under `python file.py` or `python -m module`, the agent can import its neighbours.
    folder = str(Path(place).resolve().parent if is_file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        return _run_file(Path(place).resolve()) if is_file else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import the agent: {type(error).__name__}: {error}", place) from error


@cache
def _run_file(path: Path) -> ModuleType:
    name = f"haize_voice_agent_{stable_hash(path)[:8]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("it is not Python source")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
