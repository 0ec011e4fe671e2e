"""Twilio Media Streams, bidirectional."""

import hmac
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal
from urllib.parse import urlsplit

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import Frame
from haize_voice.model.secrets import public_url
from haize_voice.transports.codec import MalformedMessageError, Message, WebhookCodec
from haize_voice.transports.messages import Json, to_base64, to_json
from haize_voice.transports.protocols.carrier import CarrierCodec, CarrierOptions, hex_id
from haize_voice.transports.protocols.twiml import permitted_url, read_stream


class TwilioOptions(CarrierOptions):
    account_sid: str = "AC" + "0" * 32
    auth_token: str | None = None
    """Signs the webhook's request and the websocket's handshake."""
    direction: Literal["inbound", "outbound-api"] = "inbound"
    stream_host: str | None = None
    """A host, besides its own, that the webhook may send the stream to."""
    stream_url: str | None = None
    """Dialled in place of the URL that the webhook names."""


class TwilioCodec(CarrierCodec[TwilioOptions], WebhookCodec[TwilioOptions]):
    options_model = TwilioOptions
    is_common = True
    typical_message = {"event": "media", "streamSid": ...}
    stream_key = "streamSid"
    sequence_key = "sequenceNumber"

    def signature_headers(self, url: str, form: Mapping[str, str]) -> dict[str, str]:
        if not self.options.auth_token:
            return {}
        parts = urlsplit(url)
        # The server never sees credentials as part of its URL.
        seen = parts._replace(netloc=parts.netloc.rpartition("@")[2], path=parts.path or "/").geturl()
        signed = seen + "".join(name + form[name] for name in sorted(form))
        return {"X-Twilio-Signature": to_base64(hmac.digest(self.options.auth_token.encode(), signed.encode(), "sha1"))}

    def webhook_form(self) -> dict[str, str]:
        """The call's parameters come last, so that one named `From` can set the caller's number call by call."""
        options, parameters = self.options, self.call.parameters
        return {
            "AccountSid": options.account_sid,
            "ApiVersion": "2010-04-01",
            "CallSid": self._call_ids()["callSid"],
            "CallStatus": "ringing" if options.direction == "inbound" else "in-progress",
            "Direction": options.direction,
            "From": options.from_number,
            "Caller": parameters.get("From", options.from_number),
            "To": options.to_number,
            "Called": parameters.get("To", options.to_number),
            **parameters,
        }

    def read_webhook(self, url: str, answer: bytes) -> str:
        named_url, parameters = read_stream(answer)
        self.call = replace(self.call, parameters={**self.call.parameters, **parameters})
        own_url = self.options.stream_url
        try:
            return urlsplit(own_url).geturl() if own_url else permitted_url(named_url, url, self.options.stream_host)
        except ValueError:
            raise AgentError(f"the stream's URL is not valid: {public_url(own_url or named_url)}") from None

    def opening(self) -> list[Message]:
        start = {
            "streamSid": self.stream_id,
            **self._call_ids(),
            "tracks": ["inbound"],
            "customParameters": dict(self.call.parameters),
            "mediaFormat": {"encoding": "audio/x-mulaw", "sampleRate": 8000, "channels": 1},
        }
        connected = {"event": "connected", "protocol": "Call", "version": "1.0.0"}
        return [to_json(connected), self._event("start", start=start)]

    def _read(self, kind: str, event: Json) -> list[Frame]:
        if kind in ("media", "mark", "clear") and event.get("streamSid") != self.stream_id:
            raise MalformedMessageError(
                f"the agent sent `{kind}` without the streamSid that `start` gave it, so Twilio would discard it"
            )
        return super()._read(kind, event)

    def _new_stream_id(self) -> str:
        return "MZ" + hex_id("stream", self.call.call_id)

    def _call_ids(self) -> Json:
        return {"accountSid": self.options.account_sid, "callSid": "CA" + hex_id("call", self.call.call_id)}
