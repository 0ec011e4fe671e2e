"""What keeps the exit code true when the output's reader has gone, or a thread will not end."""

import atexit
import errno
import io
import os
import sys
import threading
from contextlib import suppress
from typing import Any

from haize_voice.campaign.signals import ignore_signals

_WAIT_FOR_THREADS_S = 0.5


class _Output(io.FileIO):
    """Nobody reads a closed pipe or terminal, so what is written there is dropped. A full disk is still an error."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EIO, errno.ECONNRESET):
                raise
            return len(data)


def protect_output() -> None:
    """Characters that the output's encoding lacks are escaped."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if sys.platform != "win32":  # Its console is no file.
            raw = _Output(stream.fileno(), "w", closefd=False)
            stream = io.TextIOWrapper(io.BufferedWriter(raw), stream.encoding, line_buffering=True)
            setattr(sys, name, stream)
        stream.reconfigure(errors="backslashreplace")


def say_stopping() -> None:
    """From a signal handler, which may have interrupted a write to the stream."""
    with suppress(OSError):
        os.write(2, b"\nStopping, as soon as the teardown hooks have run and the finished calls are saved.\n")


def exit_soon(code: int) -> None:
    """Python waits for threads at exit, and one may be deep in a model, an LLM request or the user's agent."""

    def leave() -> None:
        with suppress(OSError, ValueError, AttributeError):
            sys.stdout.flush()
        os._exit(code)

    ignore_signals()
    timer = threading.Timer(_WAIT_FOR_THREADS_S, leave)
    timer.daemon = True
    timer.start()
    atexit.register(timer.cancel)  # It runs once the threads have ended, and before the other exit functions.
