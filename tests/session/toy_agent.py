"""A Twilio agent with known delays, which notes on its own clock what it really did."""

import asyncio
import base64
import contextlib
import json
import time

import numpy as np
import soxr
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from haize_voice.model.audio import to_int16
from haize_voice.speech.g711 import ulaw_decode, ulaw_encode
from haize_voice.speech.synthesis import Synthesiser


def spoken(text):
    audio = Synthesiser().speak(text, "ljspeech")
    return audio[np.flatnonzero(np.abs(audio) > 0.002)[0] :]


class ToyAgent:
    """A line is text, audio, None for silence or "drop". The first is the greeting."""

    def __init__(self, lines, delay_s=0.4, stop_s=None):
        self.lines = [spoken(line) if isinstance(line, str) and line != "drop" else line for line in lines]
        self.delay_s, self.stop_s = delay_s, stop_s
        self.latencies_ms, self.stop_times_ms, self.starts = [], [], []

    @contextlib.asynccontextmanager
    async def serving(self):
        async with serve(self._call, "127.0.0.1", 0) as server:
            yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    async def _call(self, socket):
        lines, began, last_heard, playing_until = list(self.lines), None, None, 0

        async def say_next():
            nonlocal playing_until
            line = lines.pop(0) if lines else None
            if isinstance(line, str):
                await socket.close(1011)
            elif line is not None:
                payload = base64.b64encode(ulaw_encode(to_int16(soxr.resample(line, 16_000, 8_000)))).decode()
                await socket.send(json.dumps({"event": "media", "streamSid": sid, "media": {"payload": payload}}))
                playing_until = time.monotonic() + len(line) / 16_000

        with contextlib.suppress(ConnectionClosed):
            async for message in socket:
                event, now = json.loads(message), time.monotonic()
                if event["event"] == "start":
                    sid = event["streamSid"]
                    self.starts.append(event["start"])
                    await say_next()
                if event["event"] != "media":
                    continue
                if np.abs(ulaw_decode(base64.b64decode(event["media"]["payload"]))).max() > 60:
                    began, last_heard = began or now, now
                if self.stop_s and began and now < playing_until and now - began >= self.stop_s:
                    await socket.send(json.dumps({"event": "clear", "streamSid": sid}))
                    self.stop_times_ms.append((now - began) * 1000)
                    playing_until = 0
                if last_heard and now - last_heard >= self.delay_s:
                    await say_next()
                    self.latencies_ms.append((time.monotonic() - last_heard) * 1000)
                    began = last_heard = None
                await asyncio.sleep(0)
