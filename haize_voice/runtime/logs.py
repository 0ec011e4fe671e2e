"""The `haize_voice` logger: INFO for a run's steps, and DEBUG for protocol messages.

A line is made safe before its record exists, so no handler can see a secret or a control character.
"""

import html
import logging
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from haize_voice.model.secrets import HIDDEN, mask

_MAX_LINE_CHARACTERS = 4000
_SHORTEST_SECRET = 3  # The 1 of `?v=1` would garble every number.
_POSSIBLE_FRAGMENT = re.compile(r"[\w-]{6,}")
_HTTP_LOGGERS = ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks")

_call_id: ContextVar[str | None] = ContextVar("call_id", default=None)
_secrets: ContextVar[frozenset[str]] = ContextVar("secrets", default=frozenset())
_is_our_request: ContextVar[bool] = ContextVar("is_our_request", default=False)
_changing_filters = threading.Lock()


class _SafeLogger(logging.LoggerAdapter[logging.Logger]):
    def log(self, level: int, msg: object, *args: object, **_: Any) -> None:
        if not self.isEnabledFor(level):
            return
        text = without_secrets(str(msg) % args if args else str(msg))
        if len(text) > _MAX_LINE_CHARACTERS:
            text = f"{text[:_MAX_LINE_CHARACTERS]}... ({len(text)} characters)"
        text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
        call_id = _call_id.get()
        self.logger.log(level, f"call {call_id}: {text}" if call_id else text, extra={"call_id": call_id}, stacklevel=2)


log = _SafeLogger(logging.getLogger("haize_voice"))


@contextmanager
def logging_call(call_id: str) -> Iterator[None]:
    """Lines from this block, and from its tasks and pool threads, name the call."""
    outer_id, outer_secrets = _call_id.set(call_id), _secrets.set(_secrets.get())
    try:
        yield
    finally:
        _call_id.reset(outer_id)
        _secrets.reset(outer_secrets)


def hide_in_log(secrets: Iterable[str]) -> None:
    """For the rest of the call."""
    kept = [secret for secret in secrets if len(secret.strip()) >= _SHORTEST_SECRET]
    _secrets.set(_secrets.get().union(kept, (html.escape(secret, quote=False) for secret in kept)))


def without_secrets(text: str) -> str:
    """Stricter than `mask`, since no judge reads a log: short secrets go too, and pieces of one that was cut."""
    secrets = _secrets.get()
    text = mask(text, secrets)
    for secret in secrets:
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
    tokens = " ".join(secret for secret in secrets if " " not in secret).lower()
    return _POSSIBLE_FRAGMENT.sub(lambda word: HIDDEN if word[0].lower() in tokens else word[0], text)


@contextmanager
def httpx_unlogged() -> Iterator[None]:
    """httpx would log this block's URLs and response headers, tokens and all. A program's own requests still show."""

    def is_anothers(_: logging.LogRecord) -> bool:
        return not _is_our_request.get()

    loggers, outer = [logging.getLogger(name) for name in _HTTP_LOGGERS], _is_our_request.set(True)
    with _changing_filters:
        for logger in loggers:  # Each gets a new list, because another thread may be going through the old one.
            logger.filters = [*logger.filters, is_anothers]
    try:
        yield
    finally:
        _is_our_request.reset(outer)
        with _changing_filters:
            for logger in loggers:
                logger.filters = [other for other in logger.filters if other is not is_anothers]
