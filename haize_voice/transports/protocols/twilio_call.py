"""What Twilio's two kinds of socket share: the call's details, its webhook's form, and its signature."""

import hmac
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import ClassVar, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from haize_voice.model.errors import AgentError
from haize_voice.model.secrets import public_url
from haize_voice.transports.codec import Codec, JsonObject
from haize_voice.transports.messages import to_base64
from haize_voice.transports.protocols.carrier import CarrierOptions, hex_id

_PLACE = {"City": "WASHINGTON", "State": "DC", "Zip": "20001", "Country": "US"}
"""Where the default numbers are."""


class TwilioOptions(CarrierOptions):
    account_sid: str = "AC" + "0" * 32
    auth_token: str | None = None
    """Signs the webhook's request and the websocket's handshake."""
    direction: Literal["inbound", "outbound-api"] = "inbound"
    stream_host: str | None = None
    """A host, besides its own, that the webhook may send the stream to."""
    stream_url: str | None = None
    """Dialled in place of the URL that the webhook names. With no path, it keeps that URL's."""
    public_origin: str | None = None
    """Where Twilio would reach this local agent. It is signed, and never dialled."""
    gather_digits: str | None = Field(None, pattern=r"^[0-9*#]+$")
    """The answer to a <Gather> that comes before the stream."""
    recordings: JsonObject = {}
    """The words in each recording that the agent has Twilio play, by its file's name."""

    @field_validator("public_origin")
    @classmethod
    def _is_an_origin(cls, written: str | None) -> str | None:
        parts = urlsplit(written or "")
        if written and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/")):
            raise ValueError("give a scheme and a host, such as https://agent.example")
        return written

    def words_in_recording(self, url: str) -> str:
        """It may hold a notice that a rule requires, so a call cannot be judged without them."""
        name = url.strip().partition("?")[0].rpartition("/")[2]
        for pattern, words in self.recordings.items():
            if name == pattern or fnmatchcase(name, pattern):
                return str(words or "")
        raise AgentError(
            f"the agent plays the recording {public_url(url.strip())}, which we do not fetch; give its words, or "
            f'"" if it has none, in the option recordings={{"{name}": "..."}}'
        )


TwilioOptionsT = TypeVar("TwilioOptionsT", bound=TwilioOptions)


class TwimlCodec(Codec[TwilioOptionsT]):
    """Its agent may be the socket itself, or a webhook whose TwiML names it."""

    schemes = ("ws", "wss", "http", "https")
    noun: ClassVar[str]
    """The element within <Connect> that opens this socket."""

    @property
    def call_sid(self) -> str:
        return "CA" + hex_id("call", self.call.call_id)

    def configure(self, attributes: Mapping[str, str]) -> None:
        """Take the attributes of that element, before the socket opens."""

    def ending_form(self) -> dict[str, str]:
        """What the `action` of <Connect> is told of how the socket ended."""
        return {}

    def signature_headers(self, url: str, form: Mapping[str, str]) -> dict[str, str]:
        parts, headers = urlsplit(url), {}
        # The server never sees credentials as part of its URL.
        seen = parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path or "/")
        if self.options.public_origin:
            public = urlsplit(self.options.public_origin)
            scheme = public.scheme.replace("http", "ws") if parts.scheme.startswith("ws") else public.scheme
            seen = seen._replace(scheme=scheme, netloc=public.netloc)
            # As a tunnel adds them, for an agent that rebuilds the signed URL from the request.
            headers = {"X-Forwarded-Proto": public.scheme, "X-Forwarded-Host": public.netloc}
        if token := self.options.auth_token:
            signed = seen.geturl() + "".join(name + form[name] for name in sorted(form))
            headers["X-Twilio-Signature"] = to_base64(hmac.digest(token.encode(), signed.encode(), "sha1"))
        return headers

    def webhook_form(self) -> dict[str, str]:
        """The call's parameters come last, so that one named `From` can set the caller's number call by call."""
        options, parameters = self.options, self.call.parameters
        return {
            "AccountSid": options.account_sid,
            "ApiVersion": "2010-04-01",
            "CallSid": self.call_sid,
            "CallStatus": "ringing" if options.direction == "inbound" else "in-progress",
            "Direction": options.direction,
            "From": options.from_number,
            "Caller": parameters.get("From", options.from_number),
            "To": options.to_number,
            "Called": parameters.get("To", options.to_number),
            **{end + part: value for end in ("From", "Caller", "To", "Called") for part, value in _PLACE.items()},
            **parameters,
        }
