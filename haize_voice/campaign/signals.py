"""Ctrl-C, SIGTERM (which CI sends) and SIGHUP (a closed terminal) all mean the same: stop, and lose nothing."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _interrupt() -> None:
    raise KeyboardInterrupt


class Signals:
    """Only the first counts: the others would cut short the teardown hooks and the reports that it leads to."""

    def __init__(self) -> None:
        self.received = False
        self.on_first: Callable[[], None] = _interrupt
        self.on_each: Callable[[], None] = lambda: None

    def __call__(self, *_: object) -> None:
        if not self.received:
            self.received = True
            self.on_first()
        self.on_each()


@contextmanager
def stop_signals(pass_on: bool = True) -> Iterator[Signals]:
    """A signal interrupts the block until a run begins in it. From then on it stops the run, and the block goes on.

    Nested blocks share their Signals. With `pass_on`, the outermost ends a signal's work with KeyboardInterrupt.
    """
    if threading.current_thread() is not threading.main_thread():
        yield Signals()
        return
    before = {number: signal.getsignal(number) for number in _SIGNALS}
    if outer := next((handler for handler in before.values() if isinstance(handler, Signals)), None):
        yield outer
        return
    signals = Signals()
    # One that is ignored, as under nohup, stays so. None is a handler that Python could not put back.
    taken = {number: handler for number, handler in before.items() if handler not in (signal.SIG_IGN, None)}
    try:
        for number in taken:
            signal.signal(number, signals)
        yield signals
    finally:
        for number, handler in taken.items():
            if signal.getsignal(number) is signals:
                signal.signal(number, handler)
    if signals.received and pass_on:
        raise KeyboardInterrupt


def ignore_signals() -> None:
    """For a process that has done its work, and has only to exit with the right code."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)
