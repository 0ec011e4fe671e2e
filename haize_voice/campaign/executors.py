"""Where calls are placed."""

import contextlib
import importlib.util
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, TypeAlias

from haize_voice.model.errors import InputError, ModelError
from haize_voice.model.events import Emit
from haize_voice.model.run_defaults import ExecutorName
from haize_voice.session.local_executor import LocalExecutor
from haize_voice.session.shared_models import SharedModels
from haize_voice.transports.opening import make_transport
from haize_voice.transports.registry import is_text_protocol

if TYPE_CHECKING:
    from haize_voice.cluster.pool import Pool

RunExecutor: TypeAlias = "LocalExecutor | Pool"


@contextlib.asynccontextmanager
async def open_executor(name: ExecutorName, shared: SharedModels, emit: Emit) -> AsyncIterator[RunExecutor]:
    if name == "local":
        async with contextlib.aclosing(LocalExecutor(shared)) as executor:
            yield executor
        return
    settings = shared.settings
    if reason := not is_text_protocol(settings.protocol) and make_transport(settings).needs_one_process:
        raise InputError(f"--executor ray cannot be used, since {reason}")
    if importlib.util.find_spec("ray") is None:
        raise ModelError("--executor ray needs the `ray` extra: pip install 'haize-voice[ray]'")
    from haize_voice.cluster.pool import open_pool

    async with open_pool(shared, emit) as pool:
        yield pool
