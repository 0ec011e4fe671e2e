"""Retell's custom LLM socket. Retell hears the caller, keeps the transcript, and asks for each reply by number."""

import re
import time
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import Field

from haize_voice.model.base import DurationMs
from haize_voice.model.frame import CallerInput, Frame, HangUp, Prompt, Quiet, Spoken, Transfer, Words
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, Codec, Message, UnknownMessageError
from haize_voice.transports.messages import Json, parse_object, require, require_of_tool, to_json, tool_frame
from haize_voice.transports.protocols.carrier import CarrierOptions, hex_id

_PING_INTERVAL_S = 2
_CALL_ID_SLOT = re.compile(r"(?:\{|%7B)call_?id(?:\}|%7D)|(?<=/):call_?id\b", re.IGNORECASE)
"""As a route is written for FastAPI, or for Express."""
_ANY_INPUT: frozenset[CallerInput] = frozenset({"speech", "keys"})


class RetellOptions(CarrierOptions):
    direction: Literal["inbound", "outbound"] = "inbound"
    reminder_after: DurationMs = 10_000
    reminders: int = Field(1, ge=0)
    """These two are the agent's settings at Retell, for a caller who stays silent."""
    shows_tools: bool = False
    """The agent reports every tool call, which Retell leaves to its choice."""


class RetellCodec(Codec[RetellOptions]):
    options_model = RetellOptions
    shows_transfers = True
    is_common = True
    adds_to_path = True
    carries_text = True
    carries_dtmf = True

    def __init__(self, call: CallSetup, options: RetellOptions) -> None:
        super().__init__(call, options)
        self.shows_tools = options.shows_tools
        self._call_id = "call_" + hex_id("call", call.call_id)[:27]
        self._transcript: list[dict[str, str]] = []
        self._response_id = 0
        """The greeting has the first, and is never asked for."""
        self._awaited_id: int | None = 0
        self._interrupt_id: Any = None
        self._is_interrupt_open = self._is_interrupt_void = False
        self._reminder_after_ms, self._most_reminders, self._reminders = options.reminder_after, options.reminders, 0
        self._next_ping_s: float | None = None

    @classmethod
    def recognises(cls, message: Any) -> bool:
        return find(message, "response_type") in ("config", "response", "ping_pong")

    @property
    def is_idle(self) -> bool:
        return self._awaited_id is None and not self._is_interrupt_open

    def socket_url(self, url: str) -> str:
        if _CALL_ID_SLOT.search(url):
            return _CALL_ID_SLOT.sub(self._call_id, url)
        parts = urlsplit(url)
        return parts._replace(path=f"{parts.path.rstrip('/')}/{self._call_id}").geturl()

    def encode(self, frame: Frame) -> list[Message]:
        messages = self._ping()
        match frame:
            case Prompt(text):
                self._note("user", text)
                self._reminders = 0
                messages += [self._update(turntaking="agent_turn"), self._ask("response_required")]
            case Spoken(text, _, was_interrupted):
                self._note("agent", text)
                if was_interrupted:
                    self._awaited_id, self._is_interrupt_open, self._is_interrupt_void = None, False, True
                messages.append(self._update(turntaking="user_turn") if was_interrupted else self._update())
            case Quiet(ms) if ms >= self._reminder_after_ms and self._reminders < self._most_reminders and self.is_idle:
                self._reminders += 1
                messages.append(self._ask("reminder_required"))
        return messages

    def decode(self, message: Message) -> list[Frame]:
        event = parse_object(message)
        # The first version of the protocol had only responses, and did not name them.
        match event.get("response_type", "response" if "response_id" in event else None):
            case "response":
                return self._read_response(event)
            case "agent_interrupt":
                return self._read_interrupt(event)
            case "tool_call_invocation":
                return [tool_frame(require_of_tool(event, "name", str), event.get("arguments"))]
            case "config":
                self._configure(event.get("config"))
            case "update_agent":
                self._update_agent(event.get("agent_config"))
            case "ping_pong" | "tool_call_result" | "metadata":
                pass
            case kind:
                raise UnknownMessageError(f"the agent sent a `response_type` that Retell does not know: {kind}")
        return []

    def _read_response(self, event: Json) -> list[Frame]:
        response_id = require(event, "response_id", int)
        if response_id > self._response_id:
            self.warn("the agent answered a `response_id` that it was never sent, which Retell ignores")
        words = self._words(event, preempts=False)
        if response_id != self._awaited_id:
            return []
        if words.is_last:
            self._awaited_id = None
        return [words]

    def _read_interrupt(self, event: Json) -> list[Frame]:
        """Speech that nobody asked for. It takes the floor from any reply."""
        is_new = require(event, "interrupt_id", int) != self._interrupt_id
        words = self._words(event, preempts=is_new)
        if self._is_interrupt_void and not is_new:
            return []
        self._interrupt_id, self._is_interrupt_open = event["interrupt_id"], not words.is_last
        self._is_interrupt_void = False
        return [words]

    def _words(self, event: Json, preempts: bool) -> Words:
        text = "" if event.get("content") is None else require(event, "content", str)
        number = event.get("transfer_number")
        then = Transfer(str(number)) if number else HangUp() if event.get("end_call") else None
        yields_to = frozenset() if event.get("no_interruption_allowed") else _ANY_INPUT
        return Words(text, bool(event.get("content_complete")), yields_to, _ANY_INPUT, preempts, then)

    def _configure(self, config: Any) -> None:
        if find(config, "auto_reconnect"):
            self._next_ping_s = time.monotonic()
        if find(config, "call_details"):
            call = {
                "call_type": "phone_call",
                "call_id": self._call_id,
                "agent_id": "agent_" + hex_id("agent")[:26],
                "agent_version": 0,
                "call_status": "ongoing",
                "direction": self.options.direction,
                "from_number": self.options.from_number,
                "to_number": self.options.to_number,
                "metadata": {},
                "retell_llm_dynamic_variables": dict(self.call.parameters),
            }
            self.replies.append(to_json({"interaction_type": "call_details", "call": call}))
        elif self.call.parameters:
            self.warn("the agent's `config` does not ask for `call_details`, so it gets none of the parameters")

    def _update_agent(self, config: Any) -> None:
        if isinstance(after_ms := find(config, "reminder_trigger_ms"), int):
            self._reminder_after_ms = after_ms
        if isinstance(most := find(config, "reminder_max_count"), int):
            self._most_reminders = most

    def _note(self, role: str, text: str) -> None:
        if self._transcript and self._transcript[-1]["role"] == role:
            text = f"{self._transcript.pop()['content']} {text}".strip()
        if text:
            self._transcript.append({"role": role, "content": text})

    def _ask(self, interaction: str) -> str:
        """A newer id voids all before it."""
        self._awaited_id = self._response_id = self._response_id + 1
        request = {"interaction_type": interaction, "response_id": self._response_id, "transcript": self._transcript}
        return to_json(request)

    def _update(self, **more: str) -> str:
        return to_json({"interaction_type": "update_only", "transcript": self._transcript, **more})

    def _ping(self) -> list[Message]:
        if self._next_ping_s is None or time.monotonic() < self._next_ping_s:
            return []
        self._next_ping_s = time.monotonic() + _PING_INTERVAL_S
        return [to_json({"interaction_type": "ping_pong", "timestamp": round(time.time() * 1000)})]
