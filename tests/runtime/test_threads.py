import asyncio
import threading

from haize_voice.runtime import threads


def test_other_work_waits_while_live_calls_need_every_core(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 1)
    monkeypatch.setattr(threads, "_LONGEST_YIELD_S", 60)

    async def run():
        heard = threading.Event()
        live = asyncio.create_task(threads.run_urgent(heard.wait))
        await asyncio.sleep(0)
        other = threads.start_in_thread(threads.yield_to_live_calls)
        went_first, _ = await asyncio.wait([other], timeout=0.1)
        heard.set()
        await asyncio.wait_for(asyncio.gather(live, other), 30)
        return went_first

    assert not asyncio.run(run())
