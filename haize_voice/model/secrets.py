"""What counts as a secret, and how one is kept out of text, addresses and stored settings."""

import base64
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from haize_voice.model.base import Value
from haize_voice.model.settings import ENVIRONMENT_VARIABLE, Endpoint, Settings

HIDDEN = "***"
TO_FILL_IN = "***FILL-IN"
"""Hides a value that the settings file must not fill in."""
# A shorter value would match, and garble, ordinary words and numbers.
_SHORTEST_SECRET = 6
_LONG_QUERY_VALUE = 16
_SECRET_WORD = re.compile(
    r"o?auth|authori[sz]ation|authentication|bearer|creds?|jwt|pass|passwd|pwd|sig"
    r"|\w*(?:token|key|secret|cookie|password|passcode|passphrase|signature|credentials?)\d*"
)
_AMOUNT_OR_DATE = re.compile(r"[$£€]\d[\d,.]*|\d{1,3}(?:,\d{3})+(?:\.\d\d?)?|\d{1,9}\.\d\d?|\d{4}-\d\d-\d\d")
_PHRASE = re.compile(r"[^\W\d_]+(?:[ ,.?!'’&-]+[^\W\d_]+)* [^\W\d_]+[.?!]?")
_PLAIN_HEADER = re.compile(r"[A-Za-z][a-z]{0,11}(?:[-/ ,;]+[A-Za-z][a-z]{0,11})*|[\w.-]{0,5}|\d{4}-\d\d-\d\d")
_FILLED_IN = re.compile(r"\$?\{\w+\}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def mask(text: str, secrets: Iterable[str], mark: str = HIDDEN) -> str:
    """Replace each secret, in any case, also where it is escaped for a URL or for JSON."""
    forms = {
        form
        for secret in secrets
        if len(secret) >= _SHORTEST_SECRET
        for raw in [secret.encode(errors="replace")]
        for form in (secret, quote(raw, safe=""), quote_plus(raw), json.dumps(secret)[1:-1])
    }
    longest_first = sorted(forms, key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), mark, text, flags=re.IGNORECASE) if forms else text


def is_secret_name(name: str) -> bool:
    """By whole words, so `authToken` is one, and `authorised_amount` and `keyword` are not."""
    words = re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*", name)
    return name != "PWD" and any(_SECRET_WORD.fullmatch(word.lower()) for word in words)


def looks_like_token(text: str) -> bool:
    """Random characters, as against a name such as `collections-agent-v2`."""
    if not re.fullmatch(r"[\w.~:=+/-]+", text, re.ASCII):
        return False
    for part in re.findall(r"[A-Za-z0-9]{8,}", text):
        runs, digits = len(re.findall(r"\d+|\D+", part)), sum(map(str.isdigit, part))
        if runs >= 4 or len(part) >= 24 or (len(part) >= 12 and 5 <= digits < len(part)) or digits >= 16:
            return True
        if len(part) >= 14 and part.isalpha() and re.search(r"[^aeiouy]{6}", part, re.IGNORECASE):
            return True
    changes = len(re.findall(r"[a-z](?=[A-Z0-9])|[A-Z](?=\d)|\d(?=[A-Za-z])", text))
    is_mixed = len(text) >= 12 and not text.islower() and changes >= min(4, len(text) / 4)
    return is_mixed or bool(_UUID.search(text))


def public_url(url: str) -> str:
    """The URL without its credentials, query values or tokens in its path. `${NAME}` names no secret, so it stays."""
    if "://" not in url and "?" not in url and "@" not in url:
        return url
    address, _, query = url.partition("#")[0].partition("?")
    # A SIP address's user is whom it calls, so only a password after it goes.
    address = re.sub(r"(?i)^(sips?:[^:@]*)(?::.*)?(?=@)|^(\w+://)?[^/]*@", r"\1\2", address)
    tokens = _tokens_in_path(address)
    address = "/".join(HIDDEN if segment in tokens else segment for segment in address.split("/"))
    return address + ("?" + "&".join(map(_public_pair, query.split("&"))) if query else "")


def _public_pair(pair: str) -> str:
    name, equals, value = pair.partition("=")
    if ENVIRONMENT_VARIABLE.fullmatch(value or name) or (value or name) == TO_FILL_IN:
        return pair
    return f"{name}={HIDDEN}" if equals and value.strip("=") else HIDDEN


def _tokens_in_path(address: str) -> set[str]:
    segments = address.partition("://")[2].split("/")[1:]
    return {
        segment
        for before, segment in zip(["", *segments], segments, strict=False)
        if looks_like_token(unquote(segment))
        # As in /token/abc123 and /key-abc123, but not /auth/stream or /oauth2/v1.
        or (is_secret_name(f"{before} {segment}") and re.fullmatch(r"(?=.*[\dA-Z])[^${}]{6,}(?<!oauth2)", segment))
    }


def secrets_in_url(url: str, only_likely: bool = False) -> frozenset[str]:
    """`only_likely` leaves out a user's name, and short query values with innocent names, as in `?flow=payment`."""
    parts = urlsplit(url)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    found = {password, *map(unquote, _tokens_in_path(url.partition("?")[0]))}
    if user or password:
        found.add(base64.b64encode(f"{user}:{password}".encode(errors="replace")).decode())
    if not (only_likely and password) or looks_like_token(user):
        found.add(user)
    for name, value in parse_qsl(parts.query):
        if not only_likely or len(value) >= _LONG_QUERY_VALUE or _is_literal_secret(name, value):
            found.add(value)
    return frozenset(found)


def secrets_of(settings: Settings) -> frozenset[str]:
    """Every credential that the settings hold or name. A variable that is not set is reported where it is used."""
    found = set(_secrets_in_address(settings.agent or ""))
    for name, value in _named_strings({**settings.options, "": [settings.headers, settings.parameters]}):
        found.update(_secrets_in_value(name, value))
    hooks = settings.hooks
    commands = " ".join(hooks.commands)
    found.update(_filled_in(f"${{{name}}}") for name in re.findall(r"\$(\w+)", commands) if is_secret_name(name))
    found.update(_variables_in(" ".join([commands, *settings.headers.values()])))
    for endpoint in filter(None, (settings.speech, *settings.llm.endpoints)):
        found |= secrets_of_endpoint(endpoint)
    return frozenset(secret for secret in found if len(secret) >= _SHORTEST_SECRET)


def secrets_of_endpoint(endpoint: Endpoint) -> frozenset[str]:
    return frozenset([*_secrets_in_address(endpoint.url or ""), *_secrets_in_value("key", endpoint.api_key or "")])


def _filled_in(written: str) -> str:
    return ENVIRONMENT_VARIABLE.sub(lambda match: os.environ.get(match[1], ""), written).strip()


def _variables_in(written: str) -> list[str]:
    return [_filled_in(match[0]) for match in ENVIRONMENT_VARIABLE.finditer(written)]


def _secrets_in_address(written: str) -> Iterator[str]:
    yield from _variables_in(written)
    with suppress(ValueError):  # It is refused before it is dialled.
        yield from secrets_in_url(_filled_in(written), only_likely=True)


def _secrets_in_value(name: str, written: str) -> Iterator[str]:
    for match in ENVIRONMENT_VARIABLE.finditer(written):
        value = _filled_in(match[0])
        # An amount, a date or a company's name is part of the conversation, which a judge must be able to read.
        is_phrase = _PHRASE.fullmatch(value) and not is_secret_name(f"{name} {match[1]}")
        if not (is_phrase or _AMOUNT_OR_DATE.fullmatch(value)):
            yield from (value, _without_scheme(value))
    value = _filled_in(written)
    if re.match(r"\w+://", value):
        yield from _secrets_in_address(value)
    elif _is_literal_secret(name, value):
        yield from (value, _without_scheme(value), *re.findall(r"=\"?([^\s;,\"]+)", value))
        if value.lower().startswith("basic "):
            with suppress(ValueError):
                yield base64.b64decode(value[6:]).decode().partition(":")[2]


def _is_literal_secret(name: str, value: str) -> bool:
    if not _FILLED_IN.sub("", value) or _AMOUNT_OR_DATE.fullmatch(value):
        return False
    return is_secret_name(name) or looks_like_token(_without_scheme(value))


def _without_scheme(credential: str) -> str:
    """As in `Bearer TOKEN`."""
    return re.sub(r"^\w+ (?=\S+$)", "", credential)


def _named_strings(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _named_strings(item, str(key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _named_strings(item, name)


def holds_secret(name: str, value: Any) -> bool:
    """Whether an option or a parameter, as written, holds a secret or names a variable that may."""
    strings = _named_strings(value, name)
    return any(ENVIRONMENT_VARIABLE.search(text) or _public_value(key, text) != text for key, text in strings)


def holds_hidden(value: Any) -> bool:
    """Whether `***` stands where a secret was. Stars within a sentence are the user's own."""
    pattern = rf"^(?:\w+ )?{re.escape(HIDDEN)}$|^\w+://\S*{re.escape(HIDDEN)}"
    return any(re.search(pattern, text.strip()) for _, text in _named_strings(value))


class PublicSettings(Value):
    """What is sent to the agent, fit to store and print: `${NAME}` stays, and a secret written out is `***`."""

    options: dict[str, Any] = {}
    headers: dict[str, str] = {}
    parameters: dict[str, str] = {}


def public_settings(settings: Settings) -> PublicSettings:
    return PublicSettings(
        options={name: _public_value(name, value) for name, value in settings.options.items()},
        headers={name: _public_header(name, value) for name, value in settings.headers.items()},
        parameters={name: _public_value(name, value) for name, value in settings.parameters.items()},
    )


def _public_header(name: str, value: str) -> str:
    """A credential can go by any header's name, so only a plain word is shown."""
    return _public_value(name, value) if _PLAIN_HEADER.fullmatch(_FILLED_IN.sub("x", value)) else HIDDEN


def _public_value(name: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _public_value(str(key), item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_public_value(name, item) for item in value]
    if not isinstance(value, str) or re.fullmatch(r"(?:\w+[ =])?\$\{\w+\}", value):
        return value
    if re.match(r"\w+://", value):
        return public_url(value)
    return HIDDEN if _is_literal_secret(name, value) else value
