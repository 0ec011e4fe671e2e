"""Whether the run was told to stop, and the means to finish what must not be cut short when it is."""

import asyncio
import math
import time
import uuid
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Self

from haize_voice.model.errors import ModelError

STOPPED_UNJUDGED = "the run stopped before the call was judged"


@dataclass
class Stop:
    """Cancelling a task only asks it to stop, and a failure on its way out can undo that. This cannot be undone."""

    requested: bool = False
    deadline_s: float = math.inf
    """On the monotonic clock."""
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    failure: ModelError | None = None
    """Why no further call may begin."""


_current: ContextVar[Stop] = ContextVar("stop")


def current_stop() -> Stop:
    """The run's. Tasks share it with the task that started them."""
    return _current.get(None) or use_stop(Stop())


def use_stop(stop: Stop) -> Stop:
    _current.set(stop)
    return stop


def raise_if_stopped() -> None:
    """Before anything that begins a call."""
    stop = current_stop()
    if stop.requested or time.monotonic() >= stop.deadline_s:
        raise asyncio.CancelledError
    if stop.failure:
        raise stop.failure


def fail_before_the_next_call(error: ModelError) -> str:
    """For a model that was first needed once a call was over, so that the call is still kept. Returns the reason.

    Outside a run there is no call to lose, and the error is raised.
    """
    if (stop := _current.get(None)) is None:
        raise error
    stop.failure = error
    return str(error)


class StopDelay:
    """Holds a task's cancellation back while it waits. It takes effect at the first `await` after the block."""

    def __init__(self) -> None:
        self.cancelled = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.cancelled and (task := asyncio.current_task()):
            task.uncancel()
            task.cancel()

    async def wait(self, work: asyncio.Future[Any], grace_s: float = math.inf) -> bool:
        """Return whether the work ended. Once the task has been cancelled, the work has only `grace_s` more."""
        deadline_s = math.inf
        while not work.done():
            now_s = time.monotonic()
            deadline_s = min(deadline_s, now_s + grace_s) if self.cancelled else deadline_s
            if now_s >= deadline_s:
                return False
            try:
                await asyncio.wait([work], timeout=None if math.isinf(deadline_s) else deadline_s - now_s)
            except asyncio.CancelledError:
                self.cancelled = True
        return True
