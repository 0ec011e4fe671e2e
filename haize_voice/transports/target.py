"""The agent's address with its secrets filled in, and the means to keep them out of messages."""

import ssl
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import httpx

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.secrets import mask
from haize_voice.model.settings import Limits
from haize_voice.transports.codec import AgentProtocol, Options
from haize_voice.transports.transport import Transport

_MAX_MESSAGE_CHARACTERS = 500


def one_line(text: str, secrets: Iterable[str] = ()) -> str:
    """Make text that quotes the agent fit to print: no secret, no control character, one short line."""
    text = mask(text, secrets)
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_MAX_MESSAGE_CHARACTERS])
    return shown + ("..." if len(text) > _MAX_MESSAGE_CHARACTERS else "")


@dataclass(frozen=True)
class Target:
    protocol: str
    implementation: type[AgentProtocol[Any]] | type[Transport]
    shown: str
    """The address as messages may show it."""
    limits: Limits
    ca_file: str | None
    url: str = field(repr=False)
    options: Options = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    secrets: frozenset[str] = field(repr=False)

    @property
    def connect_timeout_s(self) -> float:
        return self.limits.connect_timeout / 1000

    def scrub(self, text: str) -> str:
        return one_line(text, self.secrets)

    def scrubbed(self, error: AgentError) -> AgentError:
        return AgentError(self.scrub(str(error)), error.kind, error.retry_after_s)


@lru_cache(maxsize=8)
def tls_context(ca_file: str | None) -> ssl.SSLContext:
    """Trusts the usual authorities and the user's own. Loading them is too slow to repeat for each call."""
    context = httpx.create_ssl_context()
    context.load_default_certs()
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as error:
            cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
            raise InputError(f"cannot use this as ca_file: {cause}", ca_file) from None
    return context
