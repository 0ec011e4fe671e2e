"""The two clocks that run the call engine against a connection."""

import asyncio
import itertools
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from haize_voice.call.engine import CallEngine, EngineRequest
from haize_voice.model.audio import FRAME_MS, to_ms
from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame, Tick
from haize_voice.transports.transport import Connection

Serve = Callable[[EngineRequest], Awaitable[None]]
BetweenSteps = Callable[[], Awaitable[None]]
"""It may hold a call in lockstep back, and must not hold one on the wall clock."""

# Round trips are most of a lockstep call's cost, so ticks are short only where the agent may have to react.
_TICK_MS = {"both_talk": 100, "open": 200, "agent_talks": 1000}
_ACK_TIMEOUT_S = 120
# Each frame lets go of the interpreter a few times, and by default a busy thread then keeps it for 5 ms.
_SWITCH_INTERVAL_S = 0.00025
_earlier_intervals_s: list[float] = []
_changing_interval = threading.Lock()
_FRAME_S = FRAME_MS / 1000
# Waking up costs more than a frame's work, so calls send together; but not so many that the last waits long.
_CALLS_A_GROUP = 10
_calls_in_group = dict.fromkeys((0.0, _FRAME_S / 2, _FRAME_S / 4, _FRAME_S * 3 / 4), 0)
_MESSAGES_IN_A_ROW = 8


@asynccontextmanager
async def _switching_threads_often() -> AsyncIterator[None]:
    """Calls overlap and end in any order, so the last one to end puts back what the first one found."""
    with _changing_interval:
        _earlier_intervals_s.append(sys.getswitchinterval())
        sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_INTERVAL_S))
    try:
        yield
    finally:
        with _changing_interval:
            sys.setswitchinterval(_earlier_intervals_s.pop())


@contextmanager
def _joining_a_group(now_s: float) -> Iterator[float]:
    """Gives the next moment at which its frames leave."""
    offset_s = min(_calls_in_group, key=lambda one: _calls_in_group[one] // _CALLS_A_GROUP)
    _calls_in_group[offset_s] += 1
    try:
        yield now_s + (offset_s - now_s) % _FRAME_S
    finally:
        _calls_in_group[offset_s] -= 1


@_switching_threads_often()
async def run_on_wall_clock(
    engine: CallEngine, connection: Connection, serve: Serve, lateness_ms: list[float], between_steps: BetweenSteps
) -> None:
    """Send a frame every 20 ms, noting how late each left. Requests are served meanwhile."""
    loop = asyncio.get_running_loop()
    has_begun = asyncio.Event()
    reading = asyncio.create_task(_read(engine, connection, has_begun))
    serving: list[asyncio.Future[None]] = []
    try:
        with _joining_a_group(loop.time()) as due_s:
            await asyncio.sleep(due_s - loop.time())
            has_begun.set()
            while not engine.ending and not reading.done():
                lateness_ms.append((loop.time() - due_s) * 1000)
                frames = engine.step()
                for request in engine.take_requests():
                    serving.append(asyncio.ensure_future(serve(request)))
                if serving and serving[0].done():
                    serving.pop(0).result()
                await connection.send(frames)
                await between_steps()
                due_s += _FRAME_S
                await asyncio.sleep(due_s - loop.time())
        lateness_ms.append((loop.time() - due_s) * 1000)  # Of the call's end.
        if reading.done():
            reading.result()
    except asyncio.CancelledError:
        for task in serving:
            task.cancel()
        raise
    finally:
        reading.cancel()
        # Speech heard before a fault is still evidence.
        await asyncio.gather(*serving)


async def _read(engine: CallEngine, connection: Connection, has_begun: asyncio.Event) -> None:
    """Not before the first frame, since a sound that is there from the start is taken for the line's background."""
    await has_begun.wait()
    counts = itertools.cycle(range(_MESSAGES_IN_A_ROW))
    while not engine.ending:
        engine.receive(await connection.receive())
        if not next(counts):
            await asyncio.sleep(0)  # A reply may come as hundreds of messages at once, and frames fall due meanwhile.


async def run_in_lockstep(
    engine: CallEngine, connection: Connection, serve: Serve, between_steps: BetweenSteps
) -> None:
    """Advance by acknowledged ticks. Time stands still while either side computes."""
    while not engine.ending:
        frames: list[Frame] = []
        tick_start = engine.now
        while not engine.ending and to_ms(engine.now - tick_start) < _TICK_MS[engine.activity]:
            frames += engine.step()
            for request in engine.take_requests():
                await serve(request)
        await between_steps()
        tick = Tick(to_ms(engine.now))
        try:
            async with asyncio.timeout(_ACK_TIMEOUT_S):
                await connection.send([*frames, tick])
                received: list[Frame] = []
                while not engine.ending and tick not in received:
                    engine.receive(received := await connection.receive())
        except TimeoutError:
            message = f"the agent did not acknowledge the tick at {tick.elapsed_ms} ms within {_ACK_TIMEOUT_S} s"
            raise AgentError(message, "timeout") from None
