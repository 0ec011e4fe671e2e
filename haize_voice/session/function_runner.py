"""Running a user's function where it can neither stall our event loop nor keep the process from ending."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any

from haize_voice.model.errors import AgentError


class FunctionError(AgentError):
    """The function raised, which is a text agent's way of dropping a call."""

    def __init__(self, cause: BaseException) -> None:
        place = traceback.extract_tb(cause.__traceback__)[-1]
        where = f"{Path(place.filename).name}:{place.lineno}"
        super().__init__(f"the agent's function raised {type(cause).__name__} at {where}: {cause}", "dropped")
        self.cause = cause


async def run_function(function: Callable[[], Any]) -> Any:
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def work() -> None:
        try:
            outcome.set_result(function())
        except BaseException as error:
            outcome.set_exception(FunctionError(error))

    # A pool's threads are joined at exit, so one hung function would hang the run.
    threading.Thread(target=work, daemon=True).start()
    returned = await asyncio.wrap_future(outcome)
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
