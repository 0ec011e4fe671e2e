"""One call's websocket: frames in, frames out, and a diagnosis for every failure."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection
from websockets.asyncio.server import broadcast
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from haize_voice.model.audio import to_samples
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Clear, Frame, HangUp, Sound, Transfer, Words
from haize_voice.runtime.logs import hide_in_log, log
from haize_voice.runtime.stop import raise_if_stopped
from haize_voice.transports.capture import Capture, current_capture
from haize_voice.transports.codec import CallSetup, Codec, MalformedMessageError, Message, UnknownMessageError
from haize_voice.transports.message_log import log_message, logs_messages
from haize_voice.transports.network.faults import close_fault
from haize_voice.transports.network.websocket import CLOSE_TIMEOUT_S, open_websocket
from haize_voice.transports.registry import guess_protocol
from haize_voice.transports.target import Target
from haize_voice.transports.transport import Capabilities, Connection, Transport

_MAX_MALFORMED_IN_A_ROW = 50
_PAUSE_SAMPLES = to_samples(500)


class WebsocketTransport(Transport):
    """Opens a websocket for each call. A subclass may choose the codec, and find the socket in its own way."""

    def codec_for(self, call: CallSetup) -> Codec[Any]:
        assert issubclass(self.target.implementation, Codec)
        return self.target.implementation(call, self.target.options)

    async def locate(self, codec: Codec[Any]) -> Target:
        """The websocket to open for one call."""
        return self.target

    async def open(self, call: CallSetup) -> Connection:
        codec = self.codec_for(call)
        hide_in_log(self.target.secrets)
        try:
            target = await self.locate(codec)
        except AgentError as error:
            raise self.target.scrubbed(error) from None
        return await dial(codec, target)


async def dial(codec: Codec[Any], target: Target) -> "WebsocketConnection":
    """Open the socket, and finish the protocol's handshake."""
    headers = codec.signature_headers(target.url, {})
    hide_in_log(value for name, value in headers.items() if not name.startswith("X-Forwarded"))
    raise_if_stopped()
    log.info("connecting to %s over %s", target.shown, target.protocol)
    try:
        socket = await open_websocket(target, codec.socket_url(target.url), headers)
    except AgentError as error:
        raise target.scrubbed(error) from None
    connection = WebsocketConnection(socket, codec, target)
    try:
        await connection.handshake()
    except BaseException:
        await connection.close()
        raise
    log.info("connected, on the %s clock", connection.capabilities.clock)
    return connection


class WebsocketConnection(Connection):
    def __init__(self, socket: ClientConnection, codec: Codec[Any], target: Target) -> None:
        self._socket, self.codec, self._target = socket, codec, target
        self._received = codec.first_frames()
        self._has_spoken = self._is_over = self._is_closed = False
        self._malformed_in_a_row = 0
        self._unplayed_samples = 0
        """The agent's audio less ours, which keeps the time. Below zero, it is how long the agent has sent none."""
        self._first_skipped: str | None = None
        self._sending = asyncio.Lock()
        self._logs_messages = logs_messages()
        self._capture = current_capture.get() or Capture()
        self._capture.connected = True

    @property
    def capabilities(self) -> Capabilities:
        codec = self.codec
        return Capabilities(
            clears=True,
            keys=codec.carries_dtmf,
            tool_calls=codec.shows_tools,
            transfers=codec.shows_transfers,
            text=codec.carries_text,
            drops_audio_on_close=codec.is_carrier and not codec.carries_text,
            clock="lockstep" if codec.carries_text else codec.clock,
        )

    @property
    def is_idle(self) -> bool:
        return self.codec.is_idle and not self._received

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys(map(self._target.scrub, self.codec.warnings)))

    @property
    def unreadable(self) -> AgentError | None:
        if self._has_spoken or self._first_skipped is None:
            return None
        what = "text" if self.codec.carries_text else "audio"
        return AgentError(f"no {what} could be read as {self._target.protocol}: {self._first_skipped}")

    async def handshake(self) -> None:
        timeout_s = self._target.connect_timeout_s
        advice = f"it may speak another protocol than {self._target.protocol} (see --protocol)"
        await self._transmit(self.codec.opening())
        try:
            async with asyncio.timeout(timeout_s):
                while self.codec.awaiting and not self._is_over:
                    await self._read_message()
        except TimeoutError:
            problem = f"the agent did not send `{self.codec.awaiting}` within {timeout_s:g} s; {advice}"
            raise AgentError("; ".join([problem, *self.warnings[:1]]), "timeout") from None
        except AgentError as error:
            if error.kind != "dropped":
                raise
            raise AgentError(f"the agent left before `{self.codec.awaiting}`: {error}") from None
        if self.codec.awaiting:
            problem = f"the agent hung up before `{self.codec.awaiting}`; {advice}"
            raise AgentError(self._target.scrub("; ".join(filter(None, [problem, self._socket.close_reason]))))

    async def send(self, frames: Sequence[Frame]) -> None:
        messages: list[Message] = []
        for frame in _join_sounds(frames) if self.codec.clock == "lockstep" else frames:
            messages += self.codec.encode(frame)
            if isinstance(frame, Sound):
                self._unplayed_samples -= len(frame.audio)
            elif isinstance(frame, HangUp):
                self._is_over = True
        await self._transmit(messages)

    async def receive(self) -> list[Frame]:
        while not self._received:
            if self._is_closed:
                return [HangUp()]
            await self._read_message()
        frames, self._received = self._received, []
        return frames

    async def close(self) -> None:
        self._is_over = self._is_closed = True
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(CLOSE_TIMEOUT_S):
                    await asyncio.gather(self._socket.close(), self._discard_messages())
        finally:
            self._socket.transport.abort()

    async def _discard_messages(self) -> None:
        """Unread messages would hold back the agent's answer to our close. RuntimeError: another task is reading."""
        with suppress(ConnectionClosed, RuntimeError):
            while True:
                await self._next_message()

    async def _transmit(self, messages: Sequence[Message]) -> None:
        for position, message in enumerate(messages):
            if self._socket.transport.get_write_buffer_size() or self._sending.locked():
                await self._transmit_when_read(messages[position:])
                return
            if self._may_send(message):
                broadcast([self._socket], message)  # It never waits, so it needs no timeout, and costs far less.

    async def _transmit_when_read(self, messages: Sequence[Message]) -> None:
        timeout_s = self._target.connect_timeout_s
        try:
            async with asyncio.timeout(timeout_s), self._sending:
                for message in filter(self._may_send, messages):
                    await self._socket.send(message)
        except ConnectionClosed:
            return
        except TimeoutError:
            raise AgentError(f"the agent stopped reading from its socket for {timeout_s:g} s", "timeout") from None

    def _may_send(self, message: Message) -> bool:
        is_open = self._socket.state is State.OPEN and not self._socket.transport.is_closing()
        if is_open and self._logs_messages:
            log_message("sent", self.codec.for_log(message))
        return is_open

    async def _next_message(self) -> Message:
        message = await self._socket.recv()
        if self._logs_messages:
            log_message("received", self.codec.for_log(message))
        return message

    async def _read_message(self) -> None:
        try:
            frames = self._decode(await self._next_message())
        except ConnectionClosed as closed:
            log_message("closed:", str(closed))
            fault = close_fault(closed, self._target, self._has_spoken, self.codec.failure_codes) or self.unreadable
            if fault and not self._is_over:
                raise self._target.scrubbed(fault) from None
            frames = [HangUp()]
        except AgentError as error:
            raise self._target.scrubbed(error) from None
        for frame in frames:
            self._note(frame)
        self._received += frames
        if self.codec.replies:
            replies, self.codec.replies = self.codec.replies, []
            await self._transmit(replies)

    def _note(self, frame: Frame) -> None:
        if isinstance(frame, Sound):
            self._has_spoken, self._unplayed_samples = True, max(self._unplayed_samples, 0) + len(frame.audio)
        elif isinstance(frame, Words):
            self._has_spoken |= bool(frame.text)
        elif isinstance(frame, Clear):
            self._unplayed_samples = 0
        elif isinstance(frame, HangUp | Transfer):
            self._is_over = True

    def _decode(self, message: Message) -> list[Frame]:
        if self._unplayed_samples <= -_PAUSE_SAMPLES:
            self.codec.note_pause()
        try:
            frames = self.codec.decode(message)
        except MalformedMessageError as error:
            self._skip(message, error)
            return []
        self._malformed_in_a_row = 0
        return frames

    def _skip(self, message: Message, error: MalformedMessageError) -> None:
        """Carriers forgive a bad message, and so do we, unless it shows that nothing will ever be understood."""
        problem, protocol = self._target.scrub(str(error)), self._target.protocol
        guess = None if self._has_spoken else guess_protocol(message)
        if guess and guess != protocol:
            self._capture.other_protocol = guess
            advice = f"the agent seems to speak {guess}, not {protocol}; try --protocol {guess}"
            raise AgentError(f"{advice} ({problem})")
        self.codec.warn(problem)
        if not self.codec.awaiting:
            self._first_skipped = self._first_skipped or problem
        if not isinstance(error, UnknownMessageError):
            self._malformed_in_a_row += 1
            if self._malformed_in_a_row >= _MAX_MALFORMED_IN_A_ROW:
                raise AgentError(f"{self._malformed_in_a_row} messages in a row were not valid {protocol}: {problem}")


def _join_sounds(frames: Sequence[Frame]) -> Iterator[Frame]:
    for is_sound, run in groupby(frames, lambda frame: isinstance(frame, Sound)):
        if is_sound:
            yield Sound(np.concatenate([frame.audio for frame in run if isinstance(frame, Sound)]))
        else:
            yield from run
