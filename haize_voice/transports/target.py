"""The agent's address with its secrets filled in, and the means to keep them out of messages."""

import re
import ssl
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import httpx

from haize_voice.model.errors import AgentError, InputError
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, Limits, Settings, expand_secrets
from haize_voice.transports.codec import Options, Protocol

HIDDEN = "***"
_MAX_MESSAGE_CHARACTERS = 500
# A shorter value would match, and garble, the ordinary words and numbers of a diagnosis.
_SHORTEST_SECRET = 5
_TOKEN_CHARACTERS = 16
_SECRET_NAME = re.compile(r"auth|token|key|secret|cookie|password|signature", re.IGNORECASE)


def public_url(url: str) -> str:
    """The URL without its credentials or query values. `${NAME}` names no secret, so it stays."""
    if "://" not in url and "?" not in url and "@" not in url:
        return url
    address, _, query = url.partition("#")[0].partition("?")
    address = re.sub(r"^(\w+://)?[^/]*@", r"\1", address)
    return address + ("?" + "&".join(map(_public_pair, query.split("&"))) if query else "")


def _public_pair(pair: str) -> str:
    name, equals, value = pair.partition("=")
    if ENVIRONMENT_VARIABLE.fullmatch(value or name):
        return pair
    return f"{name}={HIDDEN}" if equals and value.strip("=") else HIDDEN


def scrub(text: str, secrets: Iterable[str] = ()) -> str:
    """Make text that quotes the agent fit to print: no secret, no control character, one short line."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_MAX_MESSAGE_CHARACTERS])
    return shown + ("..." if len(text) > _MAX_MESSAGE_CHARACTERS else "")


@dataclass(frozen=True)
class Target:
    protocol: str
    implementation: type[Protocol[Any]]
    shown: str
    """The address as messages may show it."""
    limits: Limits
    ca_file: str | None
    url: str = field(repr=False)
    options: Options = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    secrets: frozenset[str] = field(repr=False)

    def scrub(self, text: str) -> str:
        return scrub(text, self.secrets)

    def scrubbed(self, error: AgentError) -> AgentError:
        return AgentError(self.scrub(str(error)), error.kind, error.retry_after_s)


def secrets_in(settings: Settings) -> frozenset[str]:
    written = [settings.agent or "", *settings.headers.values(), *_strings(settings.options)]
    found = {expand_secrets(match[0]) for text in written for match in ENVIRONMENT_VARIABLE.finditer(text)}
    for name, value in [*settings.headers.items(), *settings.options.items(), *settings.parameters.items()]:
        if isinstance(value, str) and _SECRET_NAME.search(name):
            found |= {expand_secrets(value), expand_secrets(value).rpartition(" ")[2]}
    return frozenset(found)


def secrets_in_url(url: str, only_likely: bool = False) -> frozenset[str]:
    """`only_likely` leaves out short query values with innocent names, such as the one in `?flow=payment`."""
    parts = urlsplit(url)
    queried = [
        value
        for name, value in parse_qsl(parts.query)
        if not only_likely or _SECRET_NAME.search(name) or len(value) >= _TOKEN_CHARACTERS
    ]
    values = [unquote(parts.username or ""), unquote(parts.password or ""), *queried]
    return frozenset(form for value in values for form in (value, quote(value, safe="")))


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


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
