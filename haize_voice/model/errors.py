"""Errors that a user can act on. Each message names its cause and needs no traceback."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal


class HaizeVoiceError(Exception):
    """haize-voice could not test; the message says why."""


class InputError(HaizeVoiceError):
    """A file, name or flag is wrong."""

    def __init__(self, problem: str, path: Path | str | None = None, line: int | None = None) -> None:
        place = "" if path is None else f"{path}: " if line is None else f"{path}:{line}: "
        super().__init__(place + problem)
        self.problem, self.path, self.line = problem, path, line


class EntryError(ValueError):
    """One entry of a mapping, such as a fact, cannot be read. Its name lets a reader point at the line."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(problem)
        self.name = name


class ModelError(HaizeVoiceError):
    """A model, an extra or an LLM endpoint is missing or failed."""


class LostAnswerError(ModelError):
    """The server took the request, and may charge for it, but no usable answer came."""


class TooLongError(ModelError):
    """A prompt and the room asked for its answer do not fit the model's context."""


FaultKind = Literal[
    "unreachable",
    "credentials",
    "rate_limited",
    "protocol",
    "oversized",
    "dropped",
    "timeout",
    "hook",
    "harness",
    "busy",
    "no_answer",
    "refused",
    "never_called",
]


class AgentError(HaizeVoiceError):
    """A call could not be placed or went wrong on the wire."""

    def __init__(self, message: str, kind: FaultKind = "protocol", retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.kind, self.retry_after_s = kind, retry_after_s


def unknown_name(what: str, name: str, known: Iterable[str]) -> str:
    """Word the complaint about a name that is not among the known ones, with the nearest."""
    choices = sorted(known)
    by_folded = {_folded(choice): choice for choice in choices}
    nearest = [by_folded[one] for one in difflib.get_close_matches(_folded(name), by_folded, n=1)]
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from: {', '.join(choices) or '(none)'}"
    return f"unknown {what} {name!r}; {hint}"


def _folded(name: str) -> str:
    """`assistantId`, `assistant-id` and `ASSISTANT_ID` are all `assistant_id`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|-", "_", str(name)).lower()
