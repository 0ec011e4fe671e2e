import asyncio
import threading
from types import SimpleNamespace

from haize_voice.campaign.screener import Screener
from haize_voice.model.settings import Settings
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.screening import WhisperSurrogate
from haize_voice.session.shared_models import SharedModels


def test_screenings_leave_the_strategys_thread_only_in_real_time_and_end_with_the_run(monkeypatch):
    may_finish, dialler = threading.Event(), SimpleNamespace(in_real_time=False)
    monkeypatch.setattr(WhisperSurrogate, "mishearing_score", lambda _, score: may_finish.wait(5) and score)

    async def run():
        shared = SharedModels(Settings())
        screener = Screener(LocalExecutor(shared), dialler, shared)
        may_finish.set()
        assert not screener.screens_ahead() and screener.screen(0.1).result(0) == 0.1
        dialler.in_real_time = True
        may_finish.clear()
        ahead = await asyncio.to_thread(screener.screen, 0.2)
        assert screener.screens_ahead() and not ahead.done()
        may_finish.set()
        assert await asyncio.wrap_future(ahead) == 0.2
        left_over = screener.screen(0.3)
        screener.close()
        assert left_over.cancelled() and screener.screen(0.4).cancelled()

    asyncio.run(run())
