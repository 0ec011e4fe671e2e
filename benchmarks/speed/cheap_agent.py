"""An agent that costs next to nothing: it tells sound from silence, and answers with phrases rendered beforehand."""

import asyncio
import base64
import contextlib
import json
import random
import threading
from collections import deque

import numpy as np
import soxr
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from haize_voice.model.audio import SAMPLE_RATE_HZ, to_int16
from haize_voice.speech.g711 import ulaw_decode, ulaw_encode
from haize_voice.speech.synthesis import Synthesiser

OPENINGS = (
    "Thank you.",
    "I understand.",
    "All right.",
    "I see.",
    "That's fine.",
    "Very well.",
    "Got it.",
    "Of course.",
)
NEWS = (
    "I have made a note of that", "I have written that down", "My colleague will read that", "That goes in my notes",
    "I will pass that on", "Our office will look at that", "I will tell my manager", "The team will see that",
)  # fmt: skip
TIMES = ("this morning.", "right now.", "this afternoon.", "today.", "straight away.", "as we speak.")
QUESTIONS = (
    "Is there anything else?", "What else should I know?", "Could you tell me more?", "Would you like to go on?",
    "What would you like to add?", "Do you have any questions?", "How does that sound?", "Is that all right with you?",
)  # fmt: skip
PROMPTS = 5
END_OF_TURN_MS = 700
LONGEST_TURN_MS = 10_000
LOUD_RMS = 600


class CheapAgent:
    """Speaks Twilio in real time, or the native protocol in lockstep.

    A fresh turn is one of 3,072 wordings at a loudness of its own, so no cache has met its audio. The others are
    among five prompts. On Twilio a turn is sent at once or, if `paced`, a frame for each that arrives.
    """

    def __init__(self, fresh_share=1.0, paced=False):
        self.fresh_share, self.paced = fresh_share, paced
        self.calls = self.open_calls = self.most_open_calls = 0
        self.spoken_s = 0.0
        self.on_first_call = lambda: None
        self._random = random.Random(0)
        speak = Synthesiser().speak
        self._parts = [[speak(text, "ljspeech") for text in part] for part in (OPENINGS, NEWS, TIMES, QUESTIONS)]

    @contextlib.contextmanager
    def serving(self):
        async def open_server():
            return await serve(self._take_call, "127.0.0.1", 0, compression=None)

        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(open_server())
        threading.Thread(target=loop.run_forever, daemon=True).start()
        try:
            yield f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        finally:
            loop.call_soon_threadsafe(server.close)

    def _turn(self):
        fresh = self._random.random() < self.fresh_share
        prompt = self._random.randrange(PROMPTS)
        clips = [self._random.choice(part) if fresh else part[prompt] for part in self._parts]
        gap = np.zeros(SAMPLE_RATE_HZ // 5, np.float32)
        audio = np.concatenate([clips[0], gap, clips[1], clips[2], gap, clips[3]])
        self.spoken_s += len(audio) / SAMPLE_RATE_HZ
        return audio * np.float32(self._random.uniform(0.7, 1.3) if fresh else 1)

    async def _take_call(self, socket):
        if not self.calls:
            self.on_first_call()
        self.calls += 1
        self.open_calls += 1
        self.most_open_calls = max(self.most_open_calls, self.open_calls)
        await self._converse(socket)
        self.open_calls -= 1

    async def _converse(self, socket):
        with contextlib.suppress(ConnectionClosed):
            first = json.loads(await socket.recv())
            await (self._native(socket, first["opens"]) if "opens" in first else self._twilio(socket))

    async def _twilio(self, socket):
        stream, ears, unsent = json.loads(await socket.recv())["streamSid"], Ears(8_000), deque()
        chunk_bytes = 160 if self.paced else 1600

        def speak():
            codes = ulaw_encode(to_int16(soxr.resample(self._turn(), SAMPLE_RATE_HZ, 8_000)))
            ears.wait_out(len(codes))
            unsent.extend(codes[start : start + chunk_bytes] for start in range(0, len(codes), chunk_bytes))

        speak()
        async for message in socket:
            media = json.loads(message).get("media")
            if media and ears.turn_ends(ulaw_decode(base64.b64decode(media["payload"]))):
                speak()
            for _ in range(min(len(unsent), 1) if self.paced else len(unsent)):
                media = {"payload": base64.b64encode(unsent.popleft()).decode()}
                await socket.send(json.dumps({"event": "media", "streamSid": stream, "media": media}))

    async def _native(self, socket, opens):
        ears = Ears(SAMPLE_RATE_HZ)

        async def speak():
            samples = to_int16(self._turn())
            ears.wait_out(len(samples))
            await socket.send(samples.tobytes())

        await socket.send(json.dumps({"type": "ready", "version": 1, "clock": "lockstep"}))
        if opens == "agent":
            await speak()
        async for message in socket:
            if isinstance(message, bytes):
                if ears.turn_ends(np.frombuffer(message, "<i2")):
                    await speak()
            elif (event := json.loads(message))["type"] == "tick":
                await socket.send(json.dumps({"type": "ack", "elapsed_ms": event["elapsed_ms"]}))


class Ears:
    """On a line too noisy to fall quiet, a turn is taken to end after a while."""

    def __init__(self, rate_hz):
        self._ms_a_sample = 1000 / rate_hz
        self._deaf_ms = self._turn_ms = self._quiet_ms = 0

    def wait_out(self, samples):
        self._deaf_ms, self._turn_ms, self._quiet_ms = samples * self._ms_a_sample, 0, 0

    def turn_ends(self, samples):
        ms = len(samples) * self._ms_a_sample
        self._deaf_ms -= ms
        if self._deaf_ms > 0:
            return False
        floats = samples.astype(np.float32)
        is_loud = floats @ floats > LOUD_RMS**2 * len(floats)
        self._turn_ms += ms if is_loud or self._turn_ms else 0
        self._quiet_ms = 0 if is_loud else self._quiet_ms + ms
        return self._turn_ms > 0 and (self._quiet_ms >= END_OF_TURN_MS or self._turn_ms >= LONGEST_TURN_MS)
