"""A Ray actor that places calls, several at a time, and listens for the search and for triage."""

import asyncio
import contextlib
import os
import pickle
import shutil
import tempfile
from functools import partial
from logging import LogRecord
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue

from haize_voice import __version__
from haize_voice.cluster.file_sync import relocate, relocate_request, relocate_screening
from haize_voice.cluster.spending import Claim, WorkersMeter
from haize_voice.cluster.worker_paths import under, with_drivers_paths
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.policy import Policy
from haize_voice.model.settings import Settings
from haize_voice.model.take import Call
from haize_voice.model.verdict import RuleResult, Usage
from haize_voice.perturb.custom.loading import load_effects
from haize_voice.runtime.cache_scope import caching_scope, stop_caching_results
from haize_voice.runtime.hook_processes import end_survivors
from haize_voice.runtime.logs import log
from haize_voice.runtime.stop import Stop, raise_if_stopped, use_stop
from haize_voice.runtime.threads import run_in_thread
from haize_voice.session.call_request import CallRequest
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.screening import Screening
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.registry import check_target, is_text_protocol
from haize_voice.triage.reference import ReferenceListener


class Worker:
    def __init__(self, drivers_folder: str, shares_disk: bool) -> None:
        self._root = "" if shares_disk else tempfile.mkdtemp(prefix="haize-voice-worker-")
        self._move = partial(under, self._root)
        self._calls: set[asyncio.Task[bytes]] = set()
        self._stop = Stop()
        self._executor: LocalExecutor | None = None
        self._for_life = contextlib.ExitStack()
        self._for_life.enter_context(caching_scope())  # A worker serves one run.
        self._log_records: SimpleQueue[LogRecord] = SimpleQueue()
        folder = Path(self._move(drivers_folder))
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)

    async def describe(self) -> tuple[str, str, str]:
        """Its version of haize-voice, its kind of system and its root."""
        return __version__, os.name, self._root

    async def store(self, path: str, content: bytes, executable: bool) -> None:
        copy = Path(self._move(path))
        copy.parent.mkdir(parents=True, exist_ok=True)
        await asyncio.to_thread(copy.write_bytes, content)
        copy.chmod(0o700 if executable else 0o600)

    async def start(self, settings: Settings, variables: dict[str, str], log_level: int, may_cache: bool) -> None:
        """Secrets come this way: Ray stores a constructor's arguments, and logs a runtime environment."""
        os.environ.update(variables)
        if not may_cache:
            stop_caching_results()
        log.setLevel(log_level)
        log.logger.addHandler(QueueHandler(self._log_records))
        shared = SharedModels(settings)
        if settings.llm.endpoints:
            shared.meter = self._meter = WorkersMeter(settings.llm.max_cost_usd)
        await run_in_thread(check_target, settings)
        if not is_text_protocol(settings.protocol):
            await run_in_thread(load_effects, settings.custom_effects)
            await run_in_thread(shared.listener)
        self._executor, self._reference = LocalExecutor(shared), ReferenceListener(shared)

    async def place(self, request: CallRequest) -> bytes | None:
        """The result comes back pickled: Ray would hand over read-only arrays that pin its shared memory.

        None is a call that was hung up.
        """
        call = asyncio.create_task(self._place(request))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        await asyncio.wait([call])
        return None if call.cancelled() else call.result()

    async def _place(self, request: CallRequest) -> bytes:
        use_stop(self._stop)
        raise_if_stopped()
        assert self._executor is not None
        result = await self._executor.place(relocate_request(request, self._move))
        with contextlib.suppress(asyncio.CancelledError):  # A call that was over when the run stopped goes back too.
            await asyncio.sleep(0)
        return pickle.dumps(result._replace(call=self._for_the_driver(result.call)), pickle.HIGHEST_PROTOCOL)

    def _for_the_driver(self, call: Call) -> Call:
        if not self._root:
            return call
        return Call.model_validate(with_drivers_paths(self._root, call.model_dump(mode="json", by_alias=True)))

    async def screen(self, screening: Screening) -> float:
        assert self._executor is not None
        return await self._executor.screen(relocate_screening(screening, self._move))

    async def hear_caller(self, dialled: bytes, result: RuleResult) -> tuple[IntelligibilityCheck, ...]:
        return await self._reference.check_caller(pickle.loads(dialled), result)

    async def hear_agent_again(self, dialled: bytes, policy: Policy) -> Call:
        reheard = await self._reference.check_agent(pickle.loads(dialled), relocate(policy, self._move))
        return self._for_the_driver(reheard.call)

    async def take_log_records(self) -> list[LogRecord]:
        return [self._log_records.get() for _ in range(self._log_records.qsize())]

    async def next_claim(self) -> Claim:
        return await self._meter.claims.get()

    async def answer_claim(self, number: int, reason_to_refuse: str | None) -> Usage:
        return await self._meter.answer(number, reason_to_refuse)

    async def hang_up(self) -> None:
        """End the calls in flight, whose teardown hooks then run, and begin no other."""
        self._stop.requested = True
        for call in self._calls:
            call.cancel()

    async def stop(self) -> None:
        """Leave behind neither a hook's process nor any of the driver's files."""
        await self.hang_up()
        await asyncio.gather(*self._calls, return_exceptions=True)
        if self._executor:
            await self._executor.aclose()
        await asyncio.to_thread(end_survivors, self._stop.run_id)
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)
