"""A voice's ONNX model, which is in memory only while it is wanted."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from haize_voice.runtime.logs import log
from haize_voice.runtime.onnx import open_session
from haize_voice.runtime.threads import is_urgent_thread, usable_cores

IDLE_S = 10.0
"""A load costs a tenth of a CPU second, so a voice that comes and goes wastes little."""
_RUNS = threading.Semaphore(usable_cores())
"""More at once would end no sooner, and each takes about 100 MB. A caller on the line does not queue."""


class VoiceModel:
    """Threads may share it. `find` gives its file, and is not called until then."""

    def __init__(self, find: Callable[[], Path]) -> None:
        self._find = find
        self._session: Any = None
        self._holders = 0
        self._timer: threading.Timer | None = None
        self._counting, self._loading = threading.Lock(), threading.Lock()

    @property
    def is_loaded(self) -> bool:
        return self._session is not None

    def load(self) -> None:
        with self.held(), self._loading:
            if self._session is None:
                file = self._find()
                log.info("loading the TTS model %s", file.name)
                self._session = open_session(file, has_arena=True)

    def run(self, outputs: None, inputs: Mapping[str, Any]) -> Any:
        """As an onnxruntime session's. The arena saves page faults within a run, and is given back after it."""
        from onnxruntime import RunOptions

        options = RunOptions()
        options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        with self.held():
            self.load()
            with nullcontext() if is_urgent_thread() else _RUNS:
                return self._session.run(outputs, inputs, options)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep it from being freed. This neither loads it nor waits for a load."""
        with self._counting:
            self._holders += 1
        try:
            yield
        finally:
            with self._counting:
                self._holders -= 1
                if not self._holders and self.is_loaded:
                    if self._timer:
                        self._timer.cancel()
                    self._timer = threading.Timer(IDLE_S, self._free)
                    self._timer.daemon = True
                    self._timer.start()

    def _free(self) -> None:
        with self._counting:
            if not self._holders and threading.current_thread() is self._timer:
                self._session = None
