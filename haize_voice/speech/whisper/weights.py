"""Reads a Whisper model's safetensors a few rows at a time, since in floats it is four times its final size."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from haize_voice.model.errors import ModelError

_ROWS_AT_ONCE = 4096


class StoredWeights:
    def __init__(self, file: Path) -> None:
        self._file = file
        with self._opened() as stored:
            self.names: dict[str, str] = {name.removeprefix("model."): name for name in stored.keys()}  # noqa: SIM118
            """Without the prefix that some files have, and as stored."""

    def whole(self, name: str) -> NDArray[np.float32]:
        return np.concatenate(list(self.rows(name)))

    def rows(self, name: str) -> Iterator[NDArray[np.float32]]:
        with self._opened() as stored:
            count = stored.get_slice(self.names[name]).get_shape()[0]
        for first in range(0, count, _ROWS_AT_ONCE):
            with self._opened() as stored:  # The pages that were read stay in memory until the file is closed.
                some = stored.get_slice(self.names[name])[first : min(first + _ROWS_AT_ONCE, count)]
            yield np.asarray(some, np.float32)

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        from safetensors import SafetensorError, safe_open

        try:
            with safe_open(self._file, "numpy") as stored:
                yield stored
        except (SafetensorError, TypeError) as error:
            remedy = "delete that file, and fetch it again"
            raise ModelError(f"cannot read the weights in {self._file}: {error}; {remedy}") from error
