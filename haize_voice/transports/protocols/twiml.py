"""Twilio's voice webhook: the request, its signature, and the stream that the reply names."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass

from defusedxml import ElementTree

from haize_voice.model.errors import AgentError
from haize_voice.transports.codec import CallSetup
from haize_voice.transports.messages import to_base64
from haize_voice.transports.protocols.twilio import TwilioOptions, call_sid


@dataclass(frozen=True)
class Stream:
    url: str
    parameters: dict[str, str]


def webhook_form(call: CallSetup, options: TwilioOptions) -> dict[str, str]:
    """The call's parameters come last, so that one named `From` can set the caller's number call by call."""
    return {
        "AccountSid": options.account_sid,
        "ApiVersion": "2010-04-01",
        "CallSid": call_sid(call.call_id),
        "CallStatus": "ringing" if options.direction == "inbound" else "in-progress",
        "Direction": options.direction,
        "From": options.from_number,
        "Caller": call.parameters.get("From", options.from_number),
        "To": options.to_number,
        "Called": call.parameters.get("To", options.to_number),
        **call.parameters,
    }


def signature(auth_token: str, url: str, form: Mapping[str, str]) -> str:
    signed = url + "".join(name + form[name] for name in sorted(form))
    return to_base64(hmac.digest(auth_token.encode(), signed.encode(), "sha1"))


def read_stream(twiml: bytes) -> Stream:
    try:
        response = ElementTree.fromstring(twiml.strip(), forbid_dtd=True)
    except (ElementTree.ParseError, ValueError, LookupError):
        body = twiml.decode(errors="replace").strip() or "(nothing)"
        raise AgentError(f"the webhook did not answer with TwiML, but with: {body}") from None
    stream = response.find("Connect/Stream")
    if stream is None or not stream.get("url"):
        if response.find("Start/Stream") is not None:
            raise AgentError("the webhook's TwiML has <Start><Stream>, which only listens; use <Connect><Stream>")
        verbs = ", ".join(f"<{verb.tag}>" for verb in response) or "nothing"
        raise AgentError(f"the webhook's TwiML has no <Connect><Stream url=...>; it has {verbs}")
    parameters = {item.get("name"): item.get("value", "") for item in stream.findall("Parameter[@name]")}
    return Stream(stream.get("url").strip(), parameters)
