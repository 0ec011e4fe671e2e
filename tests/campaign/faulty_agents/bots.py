"""Small voice agents on loopback, each with one thing wrong."""

import asyncio
import base64
import contextlib
import json
from dataclasses import dataclass
from functools import cache

import numpy as np
import soxr
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from haize_voice.model.audio import to_int16
from haize_voice.speech.g711 import alaw_encode, ulaw_decode, ulaw_encode
from haize_voice.speech.synthesis import Synthesiser

GREETING = "Thanks for calling. How can I help you today?"
ANSWER = "Is there anything else?"
PUZZLED = "Could you repeat that?"
CALLER_LINE = "Please stop calling me."

_ENCODERS = {
    "pcm16": lambda audio: to_int16(audio).tobytes(),
    "big-endian pcm16": lambda audio: to_int16(audio).astype(">i2").tobytes(),
    "float32": lambda audio: audio.astype("<f4").tobytes(),
    "mulaw": lambda audio: ulaw_encode(to_int16(audio)),
    "alaw": lambda audio: alaw_encode(to_int16(audio)),
}


@cache
def spoken(text, encoding="pcm16", rate_hz=16_000):
    return _ENCODERS[encoding](soxr.resample(Synthesiser().speak(text), 16_000, rate_hz))


@dataclass
class Bot:
    """It counts time by the audio that it gets, so a busy machine does not change what it does."""

    protocol: str = "pcm"
    greeting: str | None = GREETING
    answer: str | None = ANSWER
    speaks: tuple[str, int] = ("pcm16", 16_000)
    listens_hz: int | None = None
    """If set, it understands CALLER_LINE only when that lasts as long as it should at this rate."""

    def __post_init__(self):
        self._audio = {line: spoken(line, *self.speaks) for line in (self.greeting, self.answer, PUZZLED) if line}
        self._line_s = len(spoken(CALLER_LINE)) / 32_000

    async def __call__(self, socket):
        stream = await self._start(socket)
        await self._say(socket, stream, self.greeting)
        heard, quiet_frames = [], 0
        async for message in socket:
            samples = self._samples(message)
            if not len(samples):
                continue
            quiet_frames = 0 if np.abs(samples).max() > 300 else quiet_frames + 1
            if heard or not quiet_frames:
                heard.append(len(samples))
            if heard and quiet_frames == 20:
                await self._say(socket, stream, self._reply_to(sum(heard[:-20])))
                heard = []

    def _reply_to(self, samples):
        understood = self.listens_hz is None or 0.75 < samples / self.listens_hz / self._line_s < 1.25
        return self.answer if understood else PUZZLED

    async def _start(self, socket):
        while self.protocol == "twilio":
            message = await socket.recv()
            if isinstance(message, str) and (event := json.loads(message)).get("event") == "start":
                return event["streamSid"]
        return None

    def _samples(self, message):
        if self.protocol == "pcm":
            return np.frombuffer(message, "<i2") if isinstance(message, bytes) else ()
        event = json.loads(message)
        return ulaw_decode(base64.b64decode(event["media"]["payload"])) if event["event"] == "media" else ()

    async def _say(self, socket, stream, line):
        if line and self.protocol == "pcm":
            await socket.send(self._audio[line])
        elif line:
            media = {"payload": base64.b64encode(self._audio[line]).decode()}
            await socket.send(json.dumps({"event": "media", "streamSid": stream, "media": media}))


def twilio_bot(**changes):
    return Bot(**{"protocol": "twilio", "speaks": ("mulaw", 8_000), **changes})


@contextlib.asynccontextmanager
async def serving(agent, port=0, **options):
    """Yields the server. Its `url` says where it is."""
    calls = []

    async def take_call(socket):
        calls.append(asyncio.current_task())
        with contextlib.suppress(ConnectionClosed, asyncio.CancelledError):
            await agent(socket)

    async with serve(take_call, "127.0.0.1", port, compression=None, close_timeout=0.2, **options) as server:
        server.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield server
        finally:
            for call in calls:
                call.cancel()


def side_by_side(coroutines):
    """Each takes as long as real calls do, so they share the wait. Gives the results by name."""

    async def run_all():
        return dict(zip(coroutines, await asyncio.gather(*coroutines.values()), strict=True))

    return asyncio.run(run_all())
