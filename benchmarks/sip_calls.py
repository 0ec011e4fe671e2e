"""Twenty SIP calls at once. Targets: p99 packet lateness under 20 ms, and none unjudged.

python -m benchmarks.sip_calls [CALLS_AT_ONCE]

The agent never repeats itself, and shares the cores. Lateness is taken as each packet leaves.
"""

import asyncio
import contextlib
import sys
import threading
from collections import deque
from ipaddress import ip_network

import numpy as np

from benchmarks.speed.calls_at_once import measure_at_once
from benchmarks.speed.cheap_agent import CheapAgent, Ears
from haize_voice.model.audio import FRAME_MS, FRAME_SAMPLES, SAMPLE_RATE_HZ, silence, to_int16
from haize_voice.model.frame import Sound
from haize_voice.transports.sip.endpoint import Binding, open_endpoint
from haize_voice.transports.sip.inbound import answer_call
from haize_voice.transports.sip.options import SipOptions

HOST = "127.0.0.1"


class CheapSipAgent(CheapAgent):
    @contextlib.contextmanager
    def serving(self):
        loop, calls = asyncio.new_event_loop(), []
        endpoint = loop.run_until_complete(open_endpoint(Binding("udp", (HOST, 0), HOST, (ip_network(HOST),))))
        endpoint.on_invite = lambda invite, flow: calls.append(
            loop.create_task(self._take_call(answer_call(endpoint, SipOptions(), invite, flow)))
        )
        threading.Thread(target=loop.run_forever, daemon=True).start()
        try:
            yield endpoint.uri("agent")
        finally:
            loop.call_soon_threadsafe(endpoint.close)

    async def _converse(self, line):
        loop, ears, unsent = asyncio.get_running_loop(), Ears(SAMPLE_RATE_HZ), deque()

        def speak():
            audio = self._turn()
            ears.wait_out(len(audio))
            unsent.extend(np.pad(audio, (0, -len(audio) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES))

        async def listen():
            while not line.is_over:
                for frame in await line.receive():
                    if isinstance(frame, Sound) and ears.turn_ends(to_int16(frame.audio)):
                        speak()

        speak()
        listening, due_s = asyncio.create_task(listen()), loop.time()
        while not listening.done():
            await line.send([Sound(unsent.popleft() if unsent else silence(FRAME_SAMPLES))])
            due_s += FRAME_MS / 1000
            await asyncio.sleep(due_s - loop.time())
        await line.close()


if __name__ == "__main__":
    measure_at_once(int(sys.argv[1]) if len(sys.argv) > 1 else 20, CheapSipAgent(), "sip")
