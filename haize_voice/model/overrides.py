"""Pointing settings at another agent, without taking the credentials of their own along."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from haize_voice.model.errors import InputError
from haize_voice.model.secrets import holds_hidden, holds_secret, public_url
from haize_voice.model.settings import LOOPBACK_HOSTS, Settings, expand_secrets

_LINE_OPTIONS = frozenset({"listen", "advertise", "peers", "numbers", "certificate", "username"})


def with_agent(settings: Settings, agent: str | None = None, protocol: str | None = None) -> Settings:
    """Apply an override of either. Settings that name no agent are meant for whichever is given."""
    settings = settings.model_copy(update={"protocol": protocol or settings.protocol})
    own = settings.agent
    # A printed command gives the address with its secrets hidden.
    if not agent or (own and agent in (own, public_url(own))):
        return settings
    if not own or _same_server(own, agent):
        return settings.model_copy(update={"agent": agent})
    # An address among the options, such as Twilio's `stream_url`, leads back to the settings' own agent.
    options = {name: value for name, value in settings.options.items() if not is_of_one_agent(name, value)}
    kept = {"options": _without_secrets(options), "parameters": _without_secrets(settings.parameters)}
    return settings.model_copy(update={"agent": agent, "headers": {}, **kept})


def is_of_one_agent(option: str, value: object) -> bool:
    """Whether an option says where calls go, or whom we listen to."""
    return option in _LINE_OPTIONS or bool(re.fullmatch(r"(?:\w+://|sips?:)\S+", str(value).strip(), re.IGNORECASE))


def with_entries(own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Add to options, headers or parameters. A `***` from a printed command leaves the entry of its name in place."""
    return {**own, **{name: value for name, value in given.items() if not (name in own and holds_hidden(value))}}


def _without_secrets(entries: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if not holds_secret(name, value)}


def _same_server(own: str, other: str) -> bool:
    try:
        return _server(own) == _server(other)
    except (InputError, ValueError):  # A variable that is not set, or a bad port.
        return False


def _server(agent: str) -> tuple[object, ...]:
    """As on the web, credentials belong to a host and port, with or without TLS. A function's belong to its file."""
    address = expand_secrets(agent).strip()
    if sip := re.fullmatch(r"(sips?):(?:.*@)?([^;]+)(;.*)?", address.lower()):
        has_tls = sip[1] == "sips" or ";transport=tls" in (sip[3] or "")
        place = urlsplit(f"//{sip[2]}")
        return "sip", has_tls, place.hostname, place.port or (5061 if has_tls else 5060)
    if "://" not in address:
        return (Path(address.rpartition(":")[0]).resolve(),)
    parts = urlsplit(address)
    is_secure = parts.scheme in ("https", "wss")
    host = "localhost" if parts.hostname in LOOPBACK_HOSTS else parts.hostname
    return is_secure, host, parts.port or (443 if is_secure else 80)
