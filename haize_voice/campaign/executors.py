"""Where calls are placed."""

import contextlib
from collections.abc import AsyncIterator

from haize_voice.campaign.events import Emit
from haize_voice.model.errors import InputError, unknown_name
from haize_voice.session.job import Executor
from haize_voice.session.session import Session
from haize_voice.session.workbench import Workbench


@contextlib.asynccontextmanager
async def open_executor(name: str, bench: Workbench, emit: Emit) -> AsyncIterator[Executor]:
    if name != "local":
        raise InputError(unknown_name("executor", name, ["local"]))
    yield Session(bench)
