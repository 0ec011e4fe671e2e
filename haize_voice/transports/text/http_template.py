"""Any HTTP endpoint that takes JSON: the user says what to send, and where the reply is."""

import json
from difflib import get_close_matches
from typing import Any, Self
from urllib.parse import quote

from pydantic import model_validator

from haize_voice.files.call_logs.keys import TOOL_KEYS
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame
from haize_voice.model.paths import find, find_all, walk
from haize_voice.transports.codec import CallSetup, JsonObject
from haize_voice.transports.messages import fill_template, parse_json
from haize_voice.transports.text.conversation import HttpTextProtocol, TextOptions


class HttpOptions(TextOptions):
    """All but `body` are paths into the JSON answer, such as `choices.0.text` or `*.text`."""

    body: JsonObject = {"message": "{text}", "session_id": "{session_id}"}
    reply: str = "reply"
    """Empty when the whole answer is the reply."""
    tool_calls: str | None = None
    hang_up: str | None = None
    session_id: str | None = None
    """For a server that issues its own ids."""

    @model_validator(mode="after")
    def _body_carries_the_caller(self) -> Self:
        if not any(placeholder in json.dumps(self.body) for placeholder in ("{text}", "{messages}")):
            raise ValueError("`body` needs {text} or {messages}, or the agent would never hear the caller")
        if not self.reply and (self.tool_calls or self.hang_up or self.session_id):
            raise ValueError("with an empty `reply` the whole answer is text, so the other paths cannot be followed")
        return self


class HttpTemplate(HttpTextProtocol[HttpOptions]):
    options_model = HttpOptions

    def __init__(self, call: CallSetup, options: HttpOptions) -> None:
        super().__init__(call, options)
        self._session_id: Any = None if options.session_id else call.call_id

    def request(self, url: str) -> tuple[str, Any]:
        named = {**self.call.parameters, "call_id": self.call.call_id, "session_id": self._session_id}
        conversation = {
            "text": self.messages[-1]["content"] if self.messages else "",
            "messages": self.messages,
            "history": self.messages[:-1],
            "parameters": dict(self.call.parameters),
        }
        quoted = {name: quote(str(value or ""), safe="") for name, value in named.items()}
        return fill_template(url, quoted), fill_template(self.options.body, {**named, **conversation})

    def read(self, body: str) -> list[Frame]:
        if not self.options.reply:
            return self.record_reply(_unquoted(body), None, hangs_up=False)
        answer = parse_json(body)

        def at(path: str | None) -> Any:
            if path is None or "*" not in path.split("."):
                return None if path is None else find(answer, path)
            found = (one for value in find_all(answer, path) for one in (value if isinstance(value, list) else [value]))
            return [one for one in found if one] or None

        text, tool_calls, hangs_up = at(self.options.reply), at(self.options.tool_calls), bool(at(self.options.hang_up))
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = " ".join(text)
        if not isinstance(text, str) and not (text is None and (tool_calls or hangs_up)):
            raise AgentError(f"the answer has no text at `{self.options.reply}`; set the option `reply`. It is: {body}")
        self._check_tool_path(answer)
        self._session_id = at(self.options.session_id) or self._session_id
        return self.record_reply(text, tool_calls, hangs_up)

    def _check_tool_path(self, answer: Any) -> None:
        """A server may leave the key out when it calls no tool, so tools show only once an answer has had it."""
        if (path := self.options.tool_calls) is None:
            return
        parent, _, key = path.rpartition(".")
        has_key = any(isinstance(holder, dict) and key in holder for holder in find_all(answer, parent))
        if has_key or any(found is not None for found in find_all(answer, path)):
            self.shows_tools = True
            self.warnings.clear()
        elif not self.shows_tools:
            if other := _likely_tool_path(answer, key):
                raise AgentError(f"the answer has nothing at `{path}`; set the option `tool_calls` to `{other}`")
            self.warn(
                f"no answer had anything at `{path}`, so the agent's tool calls did not show; check the option "
                "`tool_calls`, or have the agent send [] when it calls none"
            )


def _likely_tool_path(answer: Any, key: str) -> str | None:
    """The path of a list that has nearly that key, or holds something like tool calls."""
    for path, value in walk(answer):
        if isinstance(value, list):
            first = find(value, "0.function") or find(value, "0")
            is_call = isinstance(first, dict) and "name" in first and "description" not in first
            has_arguments = is_call and first.keys() & TOOL_KEYS["arguments"]
            if has_arguments or get_close_matches(key, [path.rpartition(".")[2]], cutoff=0.8):
                return path
    return None


def _unquoted(body: str) -> str:
    """Web frameworks send a returned string as JSON."""
    try:
        value = parse_json(body)
    except AgentError:
        return body
    return value if isinstance(value, str) else body
