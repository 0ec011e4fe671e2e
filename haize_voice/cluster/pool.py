"""The Ray executor: shares calls and listening out among workers, and replaces a worker that dies."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import ray

from haize_voice.cluster.ray_connection import joined_cluster
from haize_voice.cluster.remote import WORKER_LOST, Job, RemoteWorker
from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.events import Emit, Stage, Warned
from haize_voice.model.finding import IntelligibilityCheck
from haize_voice.model.policy import Policy
from haize_voice.model.verdict import RuleResult
from haize_voice.session.call_request import CallRequest, CallResult
from haize_voice.session.screening import Screening
from haize_voice.session.shared_models import SharedModels

T = TypeVar("T")

# One process keeps about two cores busy: its Python runs on one, and its models beside it.
_CPUS_A_WORKER = 2
_MOST_WORKERS_A_JOB = 3
_MOST_FAILED_STARTS_IN_A_ROW = 3
_ROOM_TIMEOUT_S = 300


@contextlib.asynccontextmanager
async def open_pool(shared: SharedModels, emit: Emit) -> AsyncIterator["Pool"]:
    emit(Stage("Starting Ray workers"))
    async with joined_cluster() as is_our_own:
        pool = Pool(shared, emit, shares_disk=is_our_own)
        try:
            await pool.wait_for_a_worker()
            yield pool
        finally:
            await pool.close()


class Pool:
    """A call has one answer however often it was dialled, and only the driver numbers and stores it."""

    def __init__(self, shared: SharedModels, emit: Emit, shares_disk: bool) -> None:
        self._shared, self._emit, self._shares_disk = shared, emit, shares_disk
        concurrency = shared.settings.limits.concurrency
        self._cpus, count = plan_workers([node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"]])
        count = min(count, concurrency)
        # While some are loading or dead, the others must not take more than their cores can keep in time.
        self._jobs_a_worker: dict[Job, int] = {"call": math.ceil(concurrency / count), "screening": 1, "hearing": 1}
        self._ready: dict[RemoteWorker, asyncio.Event] = {}
        self._loading = 0
        self._failure: Exception | None = None
        self._changed = asyncio.Event()
        self._supervisors = [asyncio.create_task(self._supervise_a_worker()) for _ in range(count)]

    async def place(self, request: CallRequest) -> CallResult:
        if request.line:
            raise InputError("this run has a finding between two calls to finish; resume it with --executor local")
        return await self._run("call", lambda worker: worker.place(request))

    async def screen(self, screening: Screening) -> float:
        return await self._run("screening", lambda worker: worker.screen(screening))

    async def hear_caller(self, dialled: CallResult, result: RuleResult) -> tuple[IntelligibilityCheck, ...]:
        return await self._run("hearing", lambda worker: worker.hear_caller(dialled, result))

    async def hear_agent_again(self, dialled: CallResult, policy: Policy) -> CallResult:
        return await self._run("hearing", lambda worker: worker.hear_agent_again(dialled, policy))

    async def wait_for_a_worker(self) -> None:
        await self._least_busy("call")

    async def close(self) -> None:
        self._failure = ModelError("the Ray workers have stopped")
        self._changed.set()
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.gather(*self._supervisors, return_exceptions=True)

    async def _run(self, job: Job, work: Callable[[RemoteWorker], Awaitable[T]]) -> T:
        for _ in range(_MOST_WORKERS_A_JOB):
            worker = await self._least_busy(job)
            worker.jobs[job] += 1
            try:
                return await work(worker)
            except WORKER_LOST as error:
                cause = _last_line(error)
                if lost := self._ready.pop(worker, None):
                    self._emit(Warned("A Ray worker died. Its unfinished calls are placed again."))
                    lost.set()
            finally:
                worker.jobs[job] -= 1
                self._changed.set()
        raise ModelError(f"{_MOST_WORKERS_A_JOB} Ray workers in turn died during the same {job}: {cause}")

    async def _least_busy(self, job: Job) -> RemoteWorker:
        while self._failure is None:
            free = (worker for worker in self._ready if worker.jobs[job] < self._jobs_a_worker[job])
            if worker := min(free, key=lambda worker: worker.jobs.total(), default=None):
                return worker
            self._changed.clear()
            try:
                async with asyncio.timeout(None if self._ready or self._loading else _ROOM_TIMEOUT_S):
                    await self._changed.wait()
            except TimeoutError:
                problem = f"the Ray cluster had no room for a worker with {self._cpus} CPUs for {_ROOM_TIMEOUT_S} s"
                raise ModelError(f"{problem}; see `ray status`") from None
        raise self._failure

    async def _supervise_a_worker(self) -> None:
        try:
            failed_starts = 0
            while True:
                try:
                    await self._run_a_worker()
                    failed_starts = 0
                except WORKER_LOST as error:
                    if (failed_starts := failed_starts + 1) == _MOST_FAILED_STARTS_IN_A_ROW:
                        problem = f"a Ray worker could not start: {_last_line(error)}"
                        raise ModelError(f"{problem}. Every node needs haize-voice installed") from error
        except Exception as error:  # Whoever waits for a worker must hear of it.
            self._failure = error
            self._changed.set()

    async def _run_a_worker(self) -> None:
        """Return when the worker has been lost."""
        worker, lost, scheduled = RemoteWorker(self._shared, self._cpus, self._shares_disk), asyncio.Event(), False
        try:
            await worker.wait_until_scheduled()
            scheduled = True
            await self._load(worker)
            self._ready[worker] = lost
            await lost.wait()
        finally:
            await worker.stop(gently=scheduled and not lost.is_set())

    async def _load(self, worker: RemoteWorker) -> None:
        self._loading += 1
        self._changed.set()
        try:
            await worker.start()
        finally:
            self._loading -= 1
            self._changed.set()


def plan_workers(cpus_by_node: list[float]) -> tuple[int, int]:
    """The CPUs that each worker reserves, and how many workers fit. One at least: an autoscaler may add room."""
    usable = [int(cpus) for cpus in cpus_by_node if cpus >= 1]
    cpus = min([_CPUS_A_WORKER, *usable])
    return cpus, max(1, sum(node_cpus // cpus for node_cpus in usable))


def _last_line(error: BaseException) -> str:
    return str(error).strip().rpartition("\n")[2].rstrip(".")
