import asyncio
import sys
from functools import partial

import pytest

from haize_voice.session.drivers import run_on_wall_clock
from tests.transports.loopback import call_to

pytestmark = pytest.mark.anyio


class SilentEngine:
    now, ending = 0, None

    def step(self):
        self.now += 320
        return []

    def receive(self, frames):
        pass

    def take_requests(self):
        return []


async def test_audio_that_is_already_waiting_arrives_after_the_first_frame():
    class Engine(SilentEngine):
        def receive(self, frames):
            self.ending = self.now or "too early"

    async def agent(socket):
        await socket.send(bytes(640))
        await socket.wait_closed()

    async with call_to(agent, "pcm") as call:
        await asyncio.sleep(0.02)
        await run_on_wall_clock(engine := Engine(), call, None, [], partial(asyncio.sleep, 0))
    assert engine.ending == engine.now > 0


async def test_the_switch_interval_is_put_back_when_the_last_of_overlapping_calls_ends():
    async def agent(socket):
        await socket.wait_closed()

    before, engine = sys.getswitchinterval(), SilentEngine()
    async with call_to(agent, "pcm") as one, call_to(agent, "pcm") as other:
        first = asyncio.create_task(run_on_wall_clock(engine, one, None, [], partial(asyncio.sleep, 0)))
        second = asyncio.create_task(run_on_wall_clock(SilentEngine(), other, None, [], partial(asyncio.sleep, 0)))
        await asyncio.sleep(0.05)
        engine.ending = "caller_hung_up"
        await first
        assert sys.getswitchinterval() < before
        second.cancel()
        await asyncio.wait([second])
    assert sys.getswitchinterval() == before
