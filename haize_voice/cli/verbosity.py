"""-v and -vv, which every command takes, before or after its name."""

import functools
import inspect
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

_HELP = "Log each step to standard error; -vv adds every protocol message."
VerboseFlag = Annotated[int, typer.Option("--verbose", "-v", count=True, show_default=False, metavar="", help=_HELP)]


def before_the_command(verbose: VerboseFlag = 0) -> None:
    pass  # The command reads the flag from its parent's context.


def with_verbosity(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def call(context: typer.Context, verbose: int, **given: Any) -> None:
        with _logging_to_stderr(verbose + context.find_root().params["verbose"]):
            command(**given)

    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        *inspect.signature(command).parameters.values(),
        inspect.Parameter("context", keyword, annotation=typer.Context),
        inspect.Parameter("verbose", keyword, annotation=VerboseFlag, default=0),
    ]
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call


class _CurrentStderr:
    """A progress bar replaces sys.stderr while it shows, with a stream that prints above the bar."""

    def write(self, text: str) -> None:
        sys.stderr.write(text)


@contextmanager
def _logging_to_stderr(verbosity: int) -> Iterator[None]:
    """The flag alone decides what shows, even if a Python agent sets up the root logger for itself."""
    logger, handler = logging.getLogger("haize_voice"), logging.StreamHandler(_CurrentStderr())
    handler.setFormatter(logging.Formatter("%(asctime)s.%(msecs)03d %(message)s", "%H:%M:%S"))
    level, propagates = logger.level, logger.propagate
    if verbosity:
        logger.setLevel(logging.INFO if verbosity == 1 else logging.DEBUG)
        logger.addHandler(handler)
        logger.propagate = False
    else:
        logger.setLevel(level or logging.WARNING)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagates
