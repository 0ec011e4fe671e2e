"""An effect's options: written as text, and checked before any call is placed."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from haize_voice.model.base import DurationMs

_DURATION: TypeAdapter[int] = TypeAdapter(DurationMs)


@dataclass(frozen=True)
class Option:
    parse: Callable[[str], object] = str
    """Raises ValueError with the cause."""
    default: str | None = None
    choices: tuple[str, ...] = ()
    required: bool = False


def one_of(*choices: str) -> Option:
    """The first choice is the default."""
    return Option(default=choices[0], choices=choices)


def duration_ms(written: str) -> int:
    try:
        return _DURATION.validate_python(written)
    except ValidationError:
        raise ValueError(f"{written!r} is not a duration of up to an hour, such as 300ms or 2s") from None


def count(written: str) -> int:
    if not (written.isascii() and written.isdigit() and int(written) > 0):
        raise ValueError(f"{written!r} is not a whole number above 0")
    return int(written)


def words(written: str) -> str:
    if not any(letter.isalnum() for letter in written):
        raise ValueError("it needs words")
    return written
