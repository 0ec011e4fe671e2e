"""The driver's end of one worker."""

import asyncio
import contextlib
import logging
import os
import pickle
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import ray
from ray.exceptions import NodeDiedError, ObjectLostError, OutOfMemoryError, RayActorError, RayTaskError

from haize_voice import __version__
from haize_voice.cluster import file_sync
from haize_voice.cluster.spending import serve_claims
from haize_voice.cluster.worker import Worker
from haize_voice.cluster.worker_paths import under, with_drivers_paths
from haize_voice.model.errors import HaizeVoiceError, InputError, ModelError
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.policy import Policy
from haize_voice.model.verdict import RuleResult
from haize_voice.runtime.cache_scope import may_cache_results
from haize_voice.runtime.logs import log
from haize_voice.runtime.stop import StopDelay, raise_if_stopped
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.screening import Screening
from haize_voice.session.shared_models import SharedModels

Job = Literal["call", "screening", "hearing"]

WORKER_LOST = (RayActorError, ObjectLostError, NodeDiedError, OutOfMemoryError)
# Ray's own limit on an actor's open requests must never be what holds a call, or a claim, back.
_MOST_OPEN_REQUESTS = 10_000
_HANG_UP_S = 5


class RemoteWorker:
    def __init__(self, shared: SharedModels, cpus: int, shares_disk: bool) -> None:
        self.jobs = Counter[Job]()
        self._shared, self._shares_disk = shared, shares_disk
        self._hang_up_s = _HANG_UP_S + shared.settings.hooks.timeout / 1000
        options = {"num_cpus": cpus, "max_concurrency": _MOST_OPEN_REQUESTS, "scheduling_strategy": "SPREAD"}
        self._actor = ray.remote(**options)(Worker).remote(str(Path.cwd()), shares_disk)
        self._sent: set[str | Path] = set()
        self._sending = asyncio.Lock()
        self._claims: asyncio.Task[None] | None = None

    async def wait_until_scheduled(self) -> None:
        version, system, self._root = await self._actor.describe.remote()
        if version != __version__:
            raise ModelError(f"a Ray node has haize-voice {version}, and this machine {__version__}; they must match")
        if system != os.name:
            raise ModelError("a Ray cluster cannot mix Windows with other systems, whose paths and shells differ")

    async def start(self) -> None:
        settings = self._shared.settings
        await self._send(file_sync.paths_named(file_sync.relocate_settings, settings) + file_sync.hook_files(settings))
        moved = file_sync.relocate_settings(settings, partial(under, self._root))
        moved, variables = file_sync.with_hooks_under(self._root, moved), file_sync.named_variables(settings)
        await self._answer(self._actor.start.remote(moved, variables, log.getEffectiveLevel(), may_cache_results()))
        if settings.llm.endpoints:
            self._claims = asyncio.create_task(serve_claims(self._actor, self._shared.meter))

    async def place(self, request: CallRequest) -> CallResult:
        request = replace(request, scenario=file_sync.with_profile_spelt_out(request.scenario))
        await self._send(file_sync.paths_named(file_sync.relocate_request, request))
        raise_if_stopped()
        self._shared.meter.raise_if_capped()
        placing = asyncio.wrap_future(self._actor.place.remote(request).future())
        with StopDelay() as stop_delay:
            if not await stop_delay.wait(placing, grace_s=0):
                self._actor.hang_up.remote()
                await stop_delay.wait(placing, self._hang_up_s)
            if not placing.done() or (stop_delay.cancelled and placing.exception()) or placing.result() is None:
                raise asyncio.CancelledError
            if log.isEnabledFor(logging.INFO):
                await stop_delay.wait(asyncio.create_task(self._relay_log()), _HANG_UP_S)
            call, recording = pickle.loads(await self._answer(placing))
        return CallResult(call.model_copy(update={"case": request.case}), recording)

    async def screen(self, screening: Screening) -> float:
        screening = replace(screening, scenario=file_sync.with_profile_spelt_out(screening.scenario))
        await self._send(file_sync.paths_named(file_sync.relocate_screening, screening))
        return float(await self._answer(self._actor.screen.remote(screening)))

    async def hear_caller(self, dialled: CallResult, result: RuleResult) -> tuple[IntelligibilityCheck, ...]:
        return tuple(await self._answer(self._actor.hear_caller.remote(_pickled(dialled), result)))

    async def hear_agent_again(self, dialled: CallResult, policy: Policy) -> CallResult:
        await self._send(file_sync.paths_named(file_sync.relocate, policy))
        self._shared.meter.raise_if_capped()
        call = await self._answer(self._actor.hear_agent_again.remote(_pickled(dialled), policy))
        return dialled._replace(call=call)

    async def stop(self, gently: bool) -> None:
        try:
            if gently:
                with contextlib.suppress(TimeoutError, *WORKER_LOST):
                    async with asyncio.timeout(self._hang_up_s):
                        await self._actor.stop.remote()
        finally:
            if self._claims:
                self._claims.cancel()
            ray.kill(self._actor)

    async def _relay_log(self) -> None:
        with contextlib.suppress(*WORKER_LOST):
            for record in await self._actor.take_log_records.remote():
                log.logger.handle(record)

    async def _send(self, paths: Iterable[str]) -> None:
        """Each file goes once, so every call of a run meets the same content."""
        for path in () if self._shares_disk else paths:
            if path in self._sent:
                continue
            async with self._sending:
                for file in await asyncio.to_thread(file_sync.files_at, path):
                    if file not in self._sent:
                        content = await asyncio.to_thread(file.read_bytes)
                        await self._answer(self._actor.store.remote(str(file), content, os.access(file, os.X_OK)))
                        self._sent.add(file)
                self._sent.add(path)

    async def _answer(self, asked: Any) -> Any:
        """An error that a user can act on is taken out of Ray's traceback, and names files by the driver's paths."""
        try:
            return await asked
        except RayTaskError as failure:
            if not isinstance(failure.cause, HaizeVoiceError | OSError):
                raise
            error = failure.cause if isinstance(failure.cause, HaizeVoiceError) else InputError(str(failure.cause))
            error.args = (with_drivers_paths(self._root, f"on a Ray worker: {error}"),)
            raise error from None


def _pickled(dialled: CallResult) -> bytes:
    """Ray would hand over read-only arrays."""
    return pickle.dumps(dialled, pickle.HIGHEST_PROTOCOL)
