"""The protocols by name, and the check of a project's settings against the chosen one."""

import re
from contextlib import suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from haize_voice.model.errors import InputError, unknown_name
from haize_voice.model.secrets import holds_hidden, public_url, secrets_in_url, secrets_of
from haize_voice.model.settings import Settings, expand_secrets
from haize_voice.transports.codec import AgentProtocol, Codec, MalformedMessageError, Message, Options
from haize_voice.transports.messages import map_strings, parse_json
from haize_voice.transports.target import Target, tls_context
from haize_voice.transports.transport import Transport

ENTRY_POINT_GROUP = "haize_voice.protocols"

_BUNDLED = {
    "twilio": "protocols.twilio:TwilioCodec",
    "native": "protocols.native:NativeCodec",
    "pcm": "protocols.pcm:PcmCodec",
    "exotel": "protocols.exotel:ExotelCodec",
    "telnyx": "protocols.telnyx:TelnyxCodec",
    "plivo": "protocols.plivo:PlivoCodec",
    "vonage": "protocols.vonage:VonageCodec",
    "pipecat": "protocols.pipecat:PipecatCodec",
    "openai-realtime": "protocols.openai_realtime:OpenAiRealtimeCodec",
    "deepgram": "protocols.deepgram:DeepgramCodec",
    "elevenlabs": "protocols.elevenlabs:ElevenLabsCodec",
    "livekit": "livekit.transports:RoomTransport",
    "livekit-console": "livekit.transports:ConsoleTransport",
    "vapi": "network.vapi:VapiTransport",
    "conversation-relay": "protocols.conversation_relay:ConversationRelayCodec",
    "retell": "protocols.retell:RetellCodec",
    "conversation-relay-text": "text.relayed:ConversationRelayText",
    "retell-text": "text.relayed:RetellText",
    "sip": "sip.transport:SipTransport",
    "openai-chat": "text.openai_chat:OpenAiChat",
    "http": "text.http_template:HttpTemplate",
    "python": "text.python_function:PythonFunction",
}
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e]*")


def protocol_names() -> list[str]:
    return list(dict.fromkeys([*_BUNDLED, *_installed()]))


def is_text_protocol(name: str) -> bool:
    return not issubclass(load_protocol(name), Codec | Transport)


def is_relay_protocol(name: str) -> bool:
    """A spoken call with an agent that gets and gives text."""
    return issubclass(implementation := load_protocol(name), Codec) and implementation.carries_text


def may_end_unseen(name: str) -> bool:
    implementation = load_protocol(name)
    if issubclass(implementation, Transport):
        return implementation.may_end_unseen
    return issubclass(implementation, Codec) and implementation.is_carrier


def load_protocol(name: str) -> type[AgentProtocol[Any]] | type[Transport]:
    if name in _BUNDLED:
        bundled: type[AgentProtocol[Any]] | type[Transport] = resolve_name(f"haize_voice.transports.{_BUNDLED[name]}")
        return bundled
    if name not in _installed():
        raise InputError(unknown_name("protocol", name, protocol_names()))
    entry = _installed()[name]
    try:
        loaded = entry.load()
    except Exception as error:
        raise InputError(f"the protocol {name!r} ({entry.value}) failed to load: {error!r}") from error
    if not (isinstance(loaded, type) and issubclass(loaded, Codec)):
        raise InputError(f"the protocol {name!r} ({entry.value}) is not a haize_voice.transports.codec.Codec")
    return loaded


@cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=ENTRY_POINT_GROUP)}


@cache
def bundled_codecs() -> dict[str, type[Codec[Any]]]:
    return {name: codec for name in _BUNDLED if issubclass(codec := load_protocol(name), Codec)}


def guess_protocol(message: Message) -> str | None:
    """The protocol that a message belongs to, for when the user chose the wrong one."""
    with suppress(MalformedMessageError):
        value = parse_json(message) if isinstance(message, str) else message
        return next((name for name, codec in bundled_codecs().items() if codec.recognises(value)), None)
    return None


def check_target(settings: Settings) -> Target:
    """Raise InputError for anything wrong that can be known without dialling; else give what is needed to dial."""
    implementation = load_protocol(settings.protocol)
    options = _check_options(settings, implementation.options_model)
    if not settings.agent:
        raise InputError("no agent to call; give --agent, or set `agent` in haize-voice.yaml")
    url, shown = expand_secrets(settings.agent).strip(), public_url(settings.agent)
    _check_filled_in(settings)
    if settings.hooks.trigger and not (issubclass(implementation, Transport) and implementation.takes_calls):
        raise InputError(
            f"hooks.trigger asks the agent to call us, which needs the sip protocol, not {settings.protocol}"
        )
    secrets = secrets_of(settings)
    if implementation.schemes:
        _check_url(url, shown, settings.protocol, implementation.schemes)
        secrets |= secrets_in_url(url)
    implementation.prepare(url)
    if settings.ca_file or url.startswith(("wss:", "https:")):
        tls_context(settings.ca_file)
    return Target(
        protocol=settings.protocol,
        implementation=implementation,
        shown=shown,
        limits=settings.limits,
        ca_file=settings.ca_file,
        url=url,
        options=options,
        headers=_check_headers(settings.headers),
        secrets=secrets,
    )


def _check_filled_in(settings: Settings) -> None:
    """A printed command has `***` in place of each secret."""
    entries = {"header": settings.headers, "option": settings.options, "parameter": settings.parameters}
    named = [(f"the {kind} {name}", value) for kind, values in entries.items() for name, value in values.items()]
    for what, value in [("the agent's address", settings.agent), *named]:
        if holds_hidden(value):
            raise InputError(f"{what} has *** in place of a secret; fill the secret in, best as '${{NAME}}'")


def _check_options(settings: Settings, model: type[Options]) -> Options:
    for name in settings.options:
        if name not in model.model_fields:
            raise InputError(unknown_name(f"{settings.protocol} option", name, model.model_fields))
    try:
        return model.model_validate(map_strings(settings.options, expand_secrets))
    except ValidationError as error:
        # Pydantic's own wording quotes the value, which may be a secret.
        first = error.errors()[0]
        subject = f"option {first['loc'][0]}" if first["loc"] else "options"
        problem = "it is required" if first["type"] == "missing" else first["msg"].removeprefix("Value error, ")
        raise InputError(f"{settings.protocol} {subject}: {problem}") from None


def _check_url(url: str, shown: str, protocol: str, schemes: tuple[str, ...]) -> None:
    try:
        parts = urlsplit(url)
        dialable = bool((parts.hostname or "").encode("idna")) and parts.port != 0 and not re.search(r"[\s#]", url)
    except ValueError:
        raise InputError(f"the agent's URL has a bad host or port: {shown}") from None
    if parts.scheme not in schemes:
        wanted = " or ".join(f"{scheme}://" for scheme in schemes)
        raise InputError(f"the {protocol} protocol needs a URL that starts with {wanted}, not {shown}{_hint(url)}")
    if not dialable:
        raise InputError(f"the agent's URL needs a host, and may hold no space or #: {shown}")


def _hint(url: str) -> str:
    if re.match(r"https://[\w.-]+\.vapi\.ai\b", url):
        return "; for Vapi use --protocol vapi"
    if url.startswith(("http://", "https://")):
        webhook = "for a Twilio webhook use --protocol twilio or conversation-relay"
        return f"; {webhook}, and for a text agent openai-chat or http"
    if url.startswith(("sip:", "sips:")):
        return "; for a SIP address use --protocol sip"
    if url.endswith(".py"):
        return "; for a LiveKit agent's file use --protocol livekit-console"
    if re.fullmatch(r"[^:]+:[A-Za-z_][\w.]*", url):
        return "; for a Python function use --protocol python"
    return ""


def _check_headers(written: dict[str, str]) -> dict[str, str]:
    headers = {name: expand_secrets(value).strip() for name, value in written.items()}
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise InputError(f"{name!r} is not a valid header name")
        if not _HEADER_VALUE.fullmatch(value):
            raise InputError(f"the header {name} may hold only ASCII, on one line")
    return headers
