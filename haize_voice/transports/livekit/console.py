"""One call on the console port. Each message is a four-byte length and an AgentSessionMessage."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError
from livekit.protocol.agent_pb.agent_session import ASSISTANT, AgentSessionEvent, AgentSessionMessage

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Cleared, Dtmf, Frame, HangUp, Mark, Sound, Text, Transfer
from haize_voice.runtime.logs import log
from haize_voice.transports.capture import current_capture
from haize_voice.transports.codec import MAX_WARNINGS, CallSetup
from haize_voice.transports.livekit.agent_process import AgentProcess
from haize_voice.transports.livekit.inbox import Inbox
from haize_voice.transports.livekit.launcher import NOTE
from haize_voice.transports.livekit.options import KEY_CODES, ConsoleOptions
from haize_voice.transports.livekit.playback import PausablePlayback
from haize_voice.transports.message_log import log_message
from haize_voice.transports.messages import text_frames, tool_frame
from haize_voice.transports.network.faults import oversized_fault
from haize_voice.transports.target import Target
from haize_voice.transports.transport import Capabilities, Connection
from haize_voice.transports.wire_audio import AudioReader, AudioWriter, WireFormat

_WIRE = WireFormat("pcm16", 48_000)
_SHUTDOWN_GRACE_S = 3.0
_EXIT_WAIT_S = 2.0


class ConsoleConnection(Connection):
    def __init__(self, target: Target, options: ConsoleOptions) -> None:
        self._target, self._options = target, options
        self._inbox, self._playback = Inbox(), PausablePlayback()
        self._audio_writer, self._audio_reader = AudioWriter(_WIRE), AudioReader(_WIRE)
        self._warnings: list[str] = []
        self._process: AgentProcess | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._reading: asyncio.Task[None] | None = None

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(clears=True, keys=True, tool_calls=True, transfers=True, drops_audio_on_close=True)

    @property
    def warnings(self) -> list[str]:
        return self._warnings

    async def start(self, python: str, file: Path, call: CallSetup) -> None:
        """Return once the agent's session has started, so that its start-up is no part of the call."""
        password, timeout_s = secrets.token_hex(16), self._options.start_timeout / 1000
        connected: asyncio.Future[asyncio.StreamReader] = asyncio.get_running_loop().create_future()

        async def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with suppress(AgentError, OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
                async with asyncio.timeout(timeout_s):
                    if _note_in((await self._next_message(reader)).event) == ("hello", password):
                        self._writer = writer
                        return connected.set_result(reader)
            return writer.close()  # Some other program on this machine found the port.

        server = await asyncio.start_server(accept, "127.0.0.1", 0)
        try:
            request = {
                "address": f"127.0.0.1:{server.sockets[0].getsockname()[1]}",
                "password": password,
                "metadata": self._options.job_metadata(call.parameters),
                "attributes": dict(call.parameters),
                "start_timeout_s": timeout_s,
            }
            log.info("starting %s", self._target.shown)
            process = self._process = AgentProcess(python, file, request, self._target.secrets)
            waited: list[asyncio.Future[Any]] = [connected, process.exited]
            await asyncio.wait(waited, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
        finally:
            server.close()
        if not connected.done() and process.exited.done():
            raise process.exit_fault("before it took the call", "unreachable")
        if not connected.done():
            problem = f"the agent started no AgentSession within {timeout_s:g} s (the option start_timeout)"
            raise process.fault(problem, "timeout")
        if capture := current_capture.get():
            capture.connected = True
        self._reading = asyncio.create_task(self._read(connected.result(), process))

    async def send(self, frames: Sequence[Frame]) -> None:
        for frame in frames:
            message = AgentSessionMessage()
            match frame:
                case Sound(audio):
                    sound, data = message.audio_input, self._audio_writer.write(audio)
                    sound.data, sound.samples_per_channel = data, len(data) // 2
                    sound.sample_rate, sound.num_channels = _WIRE.rate_hz, 1
                case Mark() if self._playback.has_played(frame):
                    message.audio_playback_finished.SetInParent()
                case Dtmf(digit):
                    note: dict[str, Any] = {NOTE: "key", "detail": digit, "code": KEY_CODES.index(digit.upper())}
                    message.event.debug_message.payload.update(note)
                case Cleared(dropped_samples):
                    self._inbox.put(self._playback.cleared(dropped_samples))
            self._write(message)

    async def receive(self) -> list[Frame]:
        return await self._inbox.take()

    async def close(self) -> None:
        """LiveKit's console cannot tell a closed socket from a quiet caller, so the hang-up is a note."""
        message = AgentSessionMessage()
        message.event.debug_message.payload.update({NOTE: "hang_up"})
        self._write(message)
        self._inbox.end(HangUp())
        process, self._process = self._process, None
        try:
            if process:
                await process.end(_SHUTDOWN_GRACE_S if self._reading else 0)
        finally:
            if self._reading:
                self._reading.cancel()
            if self._writer:
                self._writer.transport.abort()

    def _write(self, message: AgentSessionMessage) -> None:
        if self._writer and not self._writer.is_closing() and (data := message.SerializeToString()):
            self._writer.write(len(data).to_bytes(4, "big") + data)

    async def _next_message(self, reader: asyncio.StreamReader) -> AgentSessionMessage:
        length = int.from_bytes(await reader.readexactly(4), "big")
        if length > self._target.limits.message_bytes:
            raise oversized_fault(self._target)
        message = AgentSessionMessage()
        try:
            message.ParseFromString(await reader.readexactly(length))
        except DecodeError:
            raise AgentError("the agent sent a message that is no AgentSessionMessage") from None
        return message

    async def _read(self, reader: asyncio.StreamReader, process: AgentProcess) -> None:
        try:
            while True:
                self._inbox.put(self._decode(await self._next_message(reader), process))
                await asyncio.sleep(0)  # A whole reply comes at once, and other calls' frames fall due meanwhile.
        except AgentError as error:
            self._inbox.end(error)
        except (OSError, asyncio.IncompleteReadError):
            await asyncio.wait([process.exited], timeout=_EXIT_WAIT_S)
            if self._inbox.ending:
                return
            if not process.exited.done():
                self._inbox.end(process.fault("the agent closed its console during the call", "dropped"))
            else:
                self._inbox.end(process.exit_fault("during the call", "dropped"))

    def _decode(self, message: AgentSessionMessage, process: AgentProcess) -> list[Frame]:
        match message.WhichOneof("message"):
            case "audio_output":
                self._audio_reader.expect(WireFormat("pcm16", message.audio_output.sample_rate))
                return self._playback.add(self._audio_reader.read(message.audio_output.data))
            case "audio_playback_flush":
                return self._playback.end_segment()
            case "audio_playback_clear":
                log_message("received", "audio_playback_clear")
                self._audio_reader.reset()
                return self._playback.clear()
            case "event":
                log_message("received", process.scrub(" ".join(str(message.event).split())))
                return self._decode_event(message.event, process)
        return []

    def _decode_event(self, event: AgentSessionEvent, process: AgentProcess) -> list[Frame]:
        if event.user_input_transcribed.is_final:
            return text_frames(False, event.user_input_transcribed.transcript)
        if (said := event.conversation_item_added.item.message).role == ASSISTANT:
            return [Text("agent", part.text, follows_audio=True) for part in said.content if part.text.strip()]
        # Told as it starts, since a tool that hangs up is never reported as done.
        if (function := event.tool_execution_updated.started.function_call).name:
            return [tool_frame(function.name, function.arguments)]
        if event.error.message:
            self._warn(process.scrub(f"the agent reported an error: {event.error.message}"))
        match _note_in(event):
            case "pause", _:
                return self._playback.pause()
            case "resume", _:
                return self._playback.resume()
            case "hang_up", _:
                self._inbox.end(HangUp())
            case "transfer", target:
                self._inbox.end(Transfer(target))
            case "failed", error:
                self._inbox.end(AgentError(process.scrub(f"the agent's session closed with an error: {error}")))
            case "warning", problem:
                self._warn(process.scrub(problem))
        return []

    def _warn(self, problem: str) -> None:
        if len(self._warnings) < MAX_WARNINGS and problem not in self._warnings:
            self._warnings.append(problem)


def _note_in(event: AgentSessionEvent) -> tuple[str, str]:
    note = dict(event.debug_message.payload.items())
    return str(note.get(NOTE, "")), str(note.get("detail", ""))
