"""Conversations with text agents, under the same limits and diagnoses as calls."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import Awaitable
from functools import cached_property
from typing import Any

from haize_voice.language.sentences import sentence_spans
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import MAX_REPLY_CHARACTERS, Frame, Prompt, Text, Tool
from haize_voice.model.settings import Settings
from haize_voice.runtime.function_runner import FunctionError, run_function
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.transports.codec import AgentProtocol, CallSetup
from haize_voice.transports.message_log import log_message
from haize_voice.transports.network.faults import oversized_fault
from haize_voice.transports.network.http_client import HttpClient
from haize_voice.transports.network.relayed_agent import RelayedConversation
from haize_voice.transports.opening import make_transport
from haize_voice.transports.registry import check_target
from haize_voice.transports.target import Target
from haize_voice.transports.text.conversation import HttpTextProtocol, TextProtocol
from haize_voice.transports.text.python_function import PythonFunction, load_function
from haize_voice.transports.text.relayed import RelayedText
from haize_voice.transports.transport import Connection

_MAX_REPLY_SENTENCES = 250
_MAX_REPLY_TOOL_CALLS = 100
_MAX_REQUESTS_A_TURN = 8
_JSON_HEADERS = {"Content-Type": "application/json"}


async def connect_text(settings: Settings, call: CallSetup) -> "TextAgent":
    target = await asyncio.to_thread(check_target, settings)  # it may import the user's module
    hide_in_log(target.secrets)
    log.info("talking to %s over %s", target.shown, target.protocol)
    if issubclass(target.implementation, RelayedText):
        transport = make_transport(settings.model_copy(update={"protocol": target.implementation.spoken_protocol}))
        return _RelayedAgent(target, target.implementation(call, target.options), await transport.open(call))
    assert issubclass(target.implementation, TextProtocol)
    protocol = target.implementation(call, target.options)
    return (_HttpAgent if isinstance(protocol, HttpTextProtocol) else _FunctionAgent)(target, protocol)


class TextAgent(ABC):
    speaks_unasked = False
    """So it may greet a caller who is to open, and a reply takes as long as we wait for more of it."""

    def __init__(self, target: Target, protocol: AgentProtocol[Any]) -> None:
        self._target, self.protocol = target, protocol

    async def reply(self, text: str | None) -> list[Frame]:
        """The agent's answer to one turn; None asks for its greeting."""
        return await self._checked(self._reply(text))

    @property
    def fault(self) -> AgentError | None:
        """What went wrong after the frames that it last gave, which are still evidence."""
        return None

    async def press(self, keys: str) -> list[Frame]:
        return await self.reply(keys)

    async def wait(self) -> list[Frame]:
        """What it adds after asking for a moment. Most agents only ever answer."""
        return []

    async def _checked(self, answer: Awaitable[list[Frame]]) -> list[Frame]:
        timeout_s = self._target.limits.agent_turn_length / 1000
        try:
            async with asyncio.timeout(timeout_s):
                return _within_limits(await answer)
        except TimeoutError:
            problem = f"{self._target.shown} did not answer within {timeout_s:g} s (limits.agent_turn_length)"
            raise AgentError(problem, "timeout") from None
        except AgentError as error:
            raise self._target.scrubbed(error) from None

    async def aclose(self) -> None:  # noqa: B027
        """Only some hold anything open."""

    @abstractmethod
    async def _reply(self, text: str | None) -> list[Frame]: ...


def _within_limits(frames: list[Frame]) -> list[Frame]:
    """The judge reads every sentence, so a runaway reply is refused before it gets there."""

    def check(count: int, limit: int, what: str) -> None:
        if count > limit:
            raise AgentError(f"the agent's reply has {count:,} {what}, over the limit of {limit:,}", "oversized")

    said = " ".join(frame.text for frame in frames if isinstance(frame, Text))
    check(len(said), MAX_REPLY_CHARACTERS, "characters")
    check(len(sentence_spans(said)), _MAX_REPLY_SENTENCES, "sentences or lines")
    check(sum(isinstance(frame, Tool) for frame in frames), _MAX_REPLY_TOOL_CALLS, "tool calls")
    return frames


class _HttpAgent(TextAgent):
    protocol: HttpTextProtocol[Any]

    @cached_property
    def _client(self) -> HttpClient:
        return HttpClient(self._target)

    async def _reply(self, text: str | None) -> list[Frame]:
        self.protocol.hear(text)
        frames: list[Frame] = []
        for _ in range(_MAX_REQUESTS_A_TURN):
            url, body = self.protocol.request(self._target.url)
            answer = await self._client.request("POST", url, json.dumps(body).encode(), _JSON_HEADERS)
            frames += self.protocol.read(answer.decode("utf-8-sig", errors="replace"))
            if not self.protocol.has_more_to_say:
                break
        # An agent that never stops calling tools is cut off, and judged on what it did.
        return frames

    async def aclose(self) -> None:
        await self._client.aclose()


class _RelayedAgent(TextAgent):
    speaks_unasked = True

    def __init__(self, target: Target, protocol: RelayedText, connection: Connection) -> None:
        super().__init__(target, protocol)
        self._connection, self._conversation = connection, RelayedConversation(connection, target.limits)

    @property
    def fault(self) -> AgentError | None:
        return self._conversation.fault

    async def _reply(self, text: str | None) -> list[Frame]:
        if text is None:
            return await self._conversation.answer(None, is_owed=self.protocol.call.opens == "agent")
        return await self._conversation.answer(Prompt(text))

    async def press(self, keys: str) -> list[Frame]:
        return await self._checked(self._conversation.answer(Prompt(keys, "keys")))

    async def wait(self) -> list[Frame]:
        return await self._checked(self._conversation.answer(None))

    async def aclose(self) -> None:
        await self._connection.close()
        self.protocol.warnings = self._connection.warnings
        self.protocol.shows_tools = self._connection.capabilities.tool_calls
        self.protocol.shows_transfers = self._connection.capabilities.transfers


class _FunctionAgent(TextAgent):
    protocol: PythonFunction

    async def _reply(self, text: str | None) -> list[Frame]:
        if text is None and not self.protocol.messages:
            try:
                return await self._ask()
            except FunctionError as error:
                # A function that reads `messages[-1]` cannot speak first, so it is prompted.
                if not isinstance(error.cause, IndexError | StopIteration):
                    raise
        self.protocol.hear(text)
        return await self._ask()

    async def _ask(self) -> list[Frame]:
        log_message("sent", self.protocol.messages)
        returned = await run_function(self.protocol.bind(load_function(self._target.url)))
        log_message("received", returned)
        frames = self.protocol.read(returned)
        said_bytes = sum(len(frame.text.encode()) for frame in frames if isinstance(frame, Text))
        if said_bytes > self._target.limits.message_bytes:
            raise oversized_fault(self._target)
        return frames
