"""Runs a strategy's screenings where they delay no call."""

import asyncio
import threading
from concurrent.futures import Future

from haize_voice.campaign.dialler import Dialler
from haize_voice.campaign.executors import RunExecutor
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.screening import Screening, WhisperSurrogate, at_once
from haize_voice.session.shared_models import SharedModels


class Screener:
    """Made on the event loop, and used from the strategy's threads."""

    def __init__(self, executor: RunExecutor, dialler: Dialler, shared: SharedModels) -> None:
        self._executor, self._dialler = executor, dialler
        self._at_once = at_once(WhisperSurrogate(shared.settings, shared.renderer).mishearing_score)
        self._loop = asyncio.get_running_loop()
        self._open: set[Future[float]] = set()
        self._lock = threading.RLock()
        self._is_closed = False

    def screens_ahead(self) -> bool:
        """Not in a local lockstep run, whose calls must not depend on when a score arrives."""
        return self._dialler.in_real_time or not isinstance(self._executor, LocalExecutor)

    def screen(self, screening: Screening) -> Future[float]:
        if not self.screens_ahead():
            return self._at_once(screening)
        with self._lock:
            if self._is_closed:
                score = Future[float]()
                score.cancel()
                return score
            score = asyncio.run_coroutine_threadsafe(self._executor.screen(screening), self._loop)
            self._open.add(score)
        score.add_done_callback(self._forget)
        return score

    def close(self) -> None:
        """Cancel the screenings that are not done, and any that a strategy's last thread still asks for."""
        with self._lock:
            self._is_closed = True
            for score in list(self._open):
                score.cancel()

    def _forget(self, score: Future[float]) -> None:
        with self._lock:
            self._open.discard(score)
