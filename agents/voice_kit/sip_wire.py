"""The agent's side of a SIP call. The event loop paces its audio, while the call's own thread thinks."""

import asyncio
from collections import deque
from contextlib import suppress
from queue import SimpleQueue

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, Audio, silence
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Dtmf, Frame, HangUp, Mark, Sound
from haize_voice.transports.transport import Connection
from voice_kit.wire import Receiver, Wire


class SipWire(Wire):
    def __init__(self, connection: Connection, parameters: dict[str, str]) -> None:
        super().__init__(parameters)
        self._connection, self._loop = connection, asyncio.get_running_loop()
        self._arrived: SimpleQueue[Frame] = SimpleQueue()
        self._unsent: deque[Sound | Mark] = deque()
        self._has_heard = self._is_done = False

    def run(self, receiver: Receiver) -> None:
        while not receiver.ended:
            match self._arrived.get():
                case Sound(audio):
                    receiver.on_audio(audio)
                case Dtmf(digit):
                    receiver.on_key(digit)
                case Mark(name):
                    receiver.on_mark(name)
                case HangUp():
                    return

    def send_audio(self, audio: Audio) -> None:
        frames = np.pad(audio, (0, -len(audio) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
        self._loop.call_soon_threadsafe(self._unsent.extend, [Sound(frame) for frame in frames])

    def send_clear(self) -> None:
        self._loop.call_soon_threadsafe(self._unsent.clear)

    def send_mark(self, name: str) -> None:
        self._loop.call_soon_threadsafe(self._unsent.append, Mark(name))

    def hang_up(self) -> None:
        """Once all has been said."""
        self._is_done = True

    async def carry(self) -> None:
        """Send a frame every 20 ms, until either side ends the call."""
        reading, due_s = asyncio.create_task(self._read()), self._loop.time()
        try:
            while not reading.done() and (self._unsent or not self._is_done):
                await self._connection.send([self._next_sound()])
                due_s += FRAME_MS / 1000
                await asyncio.sleep(due_s - self._loop.time())
                if not self._has_heard:  # The pipeline's clock is the audio that it gets.
                    self._arrived.put(Sound(silence(FRAME_SAMPLES)))
                self._has_heard = False
        finally:
            reading.cancel()
            self._arrived.put(HangUp())
            await self._connection.close()

    def _next_sound(self) -> Sound:
        while self._unsent:
            if isinstance(frame := self._unsent.popleft(), Sound):
                return frame
            self._arrived.put(frame)
        return Sound(silence(FRAME_SAMPLES))

    async def _read(self) -> None:
        with suppress(AgentError):
            while HangUp not in map(type, frames := await self._connection.receive()):
                self._has_heard |= Sound in map(type, frames)
                for frame in frames:
                    self._arrived.put(frame)
