"""How many calls at once the LiveKit room path carries with usable audio. It needs Linux, and takes under two minutes.

python -m benchmarks.livekit_calls [CALLS_AT_ONCE ...]

The real SDK calls the tests' stand-in server, which echoes, and shares the cores. No speech model runs. Each call sends
a tone every second. It is usable if it has no fault, and every tone comes back once, whole, and within 600 ms.
"""

import asyncio
import gc
import multiprocessing
import os
import sys
import time
from contextlib import aclosing

import numpy as np

from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, silence, to_ms
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Sound
from haize_voice.model.settings import Settings
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.opening import make_transport
from tests.transports.livekit import stand_in
from tests.transports.loopback import sounds, tone

LEVELS = (1, 4, 8, 12, 16, 20)
TONES, TONE_MS, TOLERANCE_MS, SLOWEST_ECHO_MS = 6, 300, 80, 600
LAST_START_S = 80
SECOND = sounds(np.concatenate([tone(700, TONE_MS / 1000), silence(16 * (1000 - TONE_MS))]))
PAUSE = [Sound(silence(FRAME_SAMPLES))] * 50


def serve(urls):
    async def for_ever():
        async with stand_in.stand_in_server() as server:
            urls.put(server.url)
            await asyncio.Event().wait()

    gc.disable()  # A full collection would stall every echo, and the stand-in is not what is measured.
    asyncio.run(for_ever())


async def listen(connection, echoes):
    """Notes when each tone began to arrive, and its length."""
    was_loud = False
    while True:
        for frame in await connection.receive():
            if not isinstance(frame, Sound):
                return
            is_loud = np.abs(frame.audio).max() > 0.1
            if is_loud and not was_loud:
                echoes.append([time.monotonic(), 0])
            if is_loud:
                echoes[-1][1] += to_ms(len(frame.audio))
            was_loud = is_loud


async def talk(connection, lateness_ms, delays_ms):
    echoes, started_s = [], time.monotonic()
    listening = asyncio.create_task(listen(connection, echoes))
    for count, frame in enumerate(PAUSE + SECOND * TONES + PAUSE[:10]):
        due_s = started_s + count * FRAME_MS / 1000
        await asyncio.sleep(due_s - time.monotonic())
        lateness_ms.append((time.monotonic() - due_s) * 1000)
        await connection.send([frame])
    has_failed = listening.done() or connection.unreadable
    listening.cancel()
    await asyncio.gather(listening, return_exceptions=True)
    whole_ms = [(at_s - started_s) % 1 * 1000 for at_s, ms in echoes if abs(ms - TONE_MS) <= TOLERANCE_MS]
    delays_ms += whole_ms
    in_time = [ms for ms in whole_ms if ms <= SLOWEST_ECHO_MS]
    return not has_failed and len(in_time) == len(echoes) == TONES and echoes[0][0] - started_s < 2


async def measure(url, calls):
    options = {"api_key": stand_in.KEY, "api_secret": stand_in.SECRET, "start_timeout": "5s"}
    lateness_ms, delays_ms, connections = [], [], []

    async def join(number):
        await asyncio.sleep(number * 0.15)
        try:
            connections.append(await transport.open(CallSetup(f"call-{number}")))
        except AgentError as error:
            print(error, file=sys.stderr)

    async with aclosing(make_transport(Settings(agent=url, protocol="livekit", options=options))) as transport:
        await asyncio.gather(*map(join, range(calls)))
        cpu_s, wall_s = time.process_time(), time.monotonic()
        usable = sum(await asyncio.gather(*(talk(one, lateness_ms, delays_ms) for one in connections)))
        cpu_s, wall_s = time.process_time() - cpu_s, time.monotonic() - wall_s
        await asyncio.gather(*(one.close() for one in connections))
    print(
        f"{calls:3} at once: {usable:3} usable, {len(delays_ms)} of {calls * TONES} tones whole, "
        f"median echo {np.median(delays_ms or [np.nan]):4.0f} ms, "
        f"p99 frame lateness {np.percentile(lateness_ms or [np.nan], 99):4.0f} ms, "
        f"{cpu_s / wall_s * 60 / calls:4.1f} CPU s a call-minute",
        flush=True,
    )


async def main(levels):
    context, started_s = multiprocessing.get_context("spawn"), time.monotonic()
    urls = context.Queue()
    server = context.Process(target=serve, args=(urls,), daemon=True)
    server.start()
    url = urls.get(timeout=60)
    for calls in levels:
        if time.monotonic() - started_s > LAST_START_S:
            sys.exit(f"out of time before {calls} at once")
        await measure(url, calls)


if __name__ == "__main__":
    if "IN_OWN_NETWORK" not in os.environ:
        if not stand_in.can_make_own_network():
            sys.exit(stand_in.NO_OWN_NETWORK)
        command = [*stand_in.IN_OWN_NETWORK, sys.executable, "-m", "benchmarks.livekit_calls", *sys.argv[1:]]
        os.execvpe(command[0], command, {**os.environ, "IN_OWN_NETWORK": "1"})
    asyncio.run(main([int(level) for level in sys.argv[1:]] or LEVELS))
