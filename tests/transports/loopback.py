"""Servers on loopback for the tests to call, and sounds to send them."""

import asyncio
import json
import threading
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
from websockets.asyncio.server import serve

from haize_voice.model.audio import FRAME_SAMPLES
from haize_voice.model.frame import HangUp, Sound
from haize_voice.model.settings import Settings
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport

CALL = CallSetup("call-7", {"debtor": "Jordan Miller"}, "agent")


def tone(hz, seconds=0.2, rate=16_000):
    return (0.3 * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def pcm(audio):
    return (audio * 32768).astype("<i2").tobytes()


def samples_of(data):
    return np.frombuffer(data, "<i2") / 32768


def pitch_hz(audio, rate=16_000):
    return np.abs(np.fft.rfft(audio, rate)).argmax()


def sounds(audio):
    return [Sound(audio[at : at + FRAME_SAMPLES]) for at in range(0, len(audio), FRAME_SAMPLES)]


def audio_of(frames):
    return np.concatenate([frame.audio for frame in frames if isinstance(frame, Sound)])


def events_of(frames):
    return [frame for frame in frames if not isinstance(frame, Sound)]


async def receive_until(connection, kind=HangUp):
    frames = []
    while not any(isinstance(frame, kind | HangUp) for frame in frames):
        frames += await asyncio.wait_for(connection.receive(), 30)
    return frames


async def next_json(socket):
    return json.loads(await socket.recv())


def says(*messages, code=1000, reason=""):
    """An agent that sends these and hangs up."""

    async def agent(socket):
        for message in messages:
            await socket.send(json.dumps(message) if isinstance(message, dict) else message)
        await socket.close(code, reason)

    return agent


@asynccontextmanager
async def websocket_server(agent, **options):
    """Yields the port. An assertion that fails inside the agent fails the test."""
    failures = []

    async def handler(socket):
        try:
            await agent(socket)
        except Exception as error:
            failures.append(error)

    async with serve(handler, "127.0.0.1", 0, close_timeout=1, max_queue=None, **options) as server:
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            server.close()
            await server.wait_closed()
            if failures:
                raise failures[0]


@asynccontextmanager
async def calling(url, protocol, call=CALL, **settings):
    settings = Settings(agent=url, protocol=protocol, **settings)
    connection = await make_transport(settings).open(replace(call, offers_lockstep=settings.clock == "auto"))
    try:
        yield connection
    finally:
        await connection.close()


@asynccontextmanager
async def call_to(agent, protocol, call=CALL, **settings):
    async with websocket_server(agent) as port, calling(f"ws://127.0.0.1:{port}", protocol, call, **settings) as line:
        yield line


@contextmanager
def http_server(answer, tls=None):
    """Yields the URL and the requests so far. `answer(request)` gives a body, or (status, headers, body)."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            reply = answer(requests[-1])
            if reply is None:
                return
            status, headers, content = reply if isinstance(reply, tuple) else (200, {}, reply)
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        def do_GET(self):
            self.do_POST()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
