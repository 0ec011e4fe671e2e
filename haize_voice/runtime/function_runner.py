"""Running a user's function where it can neither stall our event loop nor keep the process from ending."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from haize_voice.model.errors import AgentError

T = TypeVar("T")


class FunctionError(AgentError):
    """The function raised, which is a text agent's way of dropping a call."""

    def __init__(self, cause: BaseException) -> None:
        place = traceback.extract_tb(cause.__traceback__)[-1]
        where = f"{Path(place.filename).name}:{place.lineno}"
        super().__init__(f"the agent's function raised {type(cause).__name__} at {where}: {cause}", "dropped")
        self.cause = cause


def start_in_own_thread(work: Callable[[], T]) -> asyncio.Future[T]:
    """For work that may wait long, or for ever. A pool has few threads, and they are joined at exit."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


async def run_function(function: Callable[[], Any]) -> Any:
    def call() -> Any:
        try:
            return function()
        except BaseException as error:
            raise FunctionError(error) from None

    returned = await start_in_own_thread(call)
    if inspect.isawaitable(returned):
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_finish(returned), _agent_loop()))
    return returned


async def _finish(awaitable: Awaitable[Any]) -> Any:
    try:
        return await awaitable
    except (Exception, SystemExit) as error:
        raise FunctionError(error) from None


@cache
def _agent_loop() -> asyncio.AbstractEventLoop:
    """One for the process, because an agent's async clients belong to the loop that first used them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
