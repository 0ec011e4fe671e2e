"""Twilio ConversationRelay. Twilio hears the caller and speaks for the agent, which deals only in text."""

import time
from collections.abc import Mapping
from typing import Any

from haize_voice.language.hand_offs import asks_for_a_transfer
from haize_voice.model.frame import CallerInput, Frame, HangUp, Prompt, Spoken, Transfer, Words
from haize_voice.model.paths import find
from haize_voice.transports.codec import CallSetup, JsonObject, MalformedMessageError, Message, UnknownMessageError
from haize_voice.transports.messages import Json, parse_json, parse_object, require, to_json
from haize_voice.transports.protocols.carrier import hex_id
from haize_voice.transports.protocols.twilio_call import TwilioOptions, TwimlCodec

_INPUTS: dict[str, frozenset[CallerInput]] = {
    **dict.fromkeys(("any", "true"), frozenset({"speech", "keys"})),
    "speech": frozenset({"speech"}),
    "dtmf": frozenset({"keys"}),
}


class ConversationRelayOptions(TwilioOptions):
    attributes: JsonObject = {}
    """Those of <ConversationRelay>, for a socket that is dialled without its webhook."""


class ConversationRelayCodec(TwimlCodec[ConversationRelayOptions]):
    options_model = ConversationRelayOptions
    shows_transfers = True
    noun = "ConversationRelay"
    is_common = True
    carries_text = True
    is_carrier = True
    carries_dtmf = True

    def __init__(self, call: CallSetup, options: ConversationRelayOptions) -> None:
        super().__init__(call, options)
        self._attributes = {"dtmfDetection": "true", **{name: str(one) for name, one in options.attributes.items()}}
        self._has_webhook = False
        self._session_id = "VX" + hex_id("session", call.call_id)
        self._started_s = time.monotonic()
        self._played: list[Spoken] = []
        self._is_mid_reply = self._is_preemptible = False
        self._handoff_data: str | None = None

    @classmethod
    def recognises(cls, message: Any) -> bool:
        return bool(find(message, "type") == "text" and isinstance(find(message, "token"), str))

    def configure(self, attributes: Mapping[str, str]) -> None:
        self._attributes, self._has_webhook = dict(attributes), True

    def ending_form(self) -> dict[str, str]:
        return {
            "SessionId": self._session_id,
            "SessionStatus": "ended",
            "SessionDuration": str(round(time.monotonic() - self._started_s)),
            **({} if self._handoff_data is None else {"HandoffData": self._handoff_data}),
        }

    def opening(self) -> list[Message]:
        form = self.webhook_form()
        setup = {
            "type": "setup",
            "sessionId": self._session_id,
            "accountSid": self.options.account_sid,
            "callSid": self.call_sid,
            "parentCallSid": "",
            "from": form["From"],
            "to": form["To"],
            "forwardedFrom": "",
            "callType": "PSTN",
            "callerName": "",
            "direction": self.options.direction,
            "callStatus": form["CallStatus"].upper(),
            "customParameters": dict(self.call.parameters),
        }
        return [to_json(setup)]

    def first_frames(self) -> list[Frame]:
        greeting = self._attributes.get("welcomeGreeting", "")
        yields_to = self._inputs("welcomeGreetingInterruptible", "any")
        return [self._words(greeting, True, yields_to, False)] if greeting else []

    def encode(self, frame: Frame) -> list[Message]:
        match frame:
            case Prompt(keys, "keys"):
                if self._inputs("dtmfDetection", "false"):
                    return [to_json({"type": "dtmf", "digit": digit}) for digit in keys]
                self.warn("the caller pressed keys, which Twilio reports only with dtmfDetection")
            case Prompt(text):
                self._played.clear()
                language = self._attributes.get("transcriptionLanguage") or self._attributes.get("language", "en-US")
                return [to_json({"type": "prompt", "voicePrompt": text, "lang": language, "last": True})]
            case Spoken(was_interrupted=False):
                self._played.append(frame)
            case Spoken():
                played, self._played, self._is_mid_reply = [*self._played, frame], [], False
                heard, duration_ms = " ".join(one.text for one in played).strip(), sum(one.ms for one in played)
                cut = {"utteranceUntilInterrupt": heard, "durationUntilInterruptMs": duration_ms}
                return [to_json({"type": "interrupt", **cut})]
        return []

    def decode(self, message: Message) -> list[Frame]:
        try:
            return self._read(parse_object(message))
        except MalformedMessageError as error:
            self.replies.append(to_json({"type": "error", "description": f"Invalid message received: {error}"}))
            raise

    def _read(self, event: Json) -> list[Frame]:
        match event.get("type"):
            case "text":
                return [self._reply(require(event, "token", str), event.get("last") is True, event)]
            case "play":
                words = self.options.words_in_recording(require(event, "source", str))
                return [self._reply(f" {words} ", True, event)] if words else []
            case "end":
                return [self._end(event.get("handoffData"))]
            case "sendDigits" | "language":
                return []
        raise UnknownMessageError(f"the agent sent a message whose `type` Twilio does not know: {event.get('type')}")

    def _reply(self, text: str, is_last: bool, event: Json) -> Words:
        own = event.get("interruptible")
        yields_to = self._inputs("interruptible", "any")
        if isinstance(own, bool):
            yields_to = (yields_to or _INPUTS["any"]) if own else frozenset()
        preempts = self._is_preemptible and not self._is_mid_reply and bool(text.strip())
        if text.strip():
            self._is_preemptible = event.get("preemptible", bool(self._inputs("preemptible", "false"))) is True
        self._is_mid_reply = not is_last and (self._is_mid_reply or bool(text.strip()))
        return self._words(text, is_last, yields_to, preempts)

    def _words(self, text: str, is_last: bool, yields_to: frozenset[CallerInput], preempts: bool) -> Words:
        return Words(text, is_last, yields_to, self._inputs("reportInputDuringAgentSpeech", "none"), preempts)

    def _inputs(self, attribute: str, default: str) -> frozenset[CallerInput]:
        return _INPUTS.get(self._attributes.get(attribute, default).lower(), frozenset())

    def _end(self, handoff_data: Any) -> HangUp | Transfer:
        """It is used for both endings. The webhook's `action` settles which, where there is one."""
        if not handoff_data:
            return HangUp()
        self._handoff_data = handoff_data if isinstance(handoff_data, str) else to_json({"data": handoff_data})
        if not isinstance(handoff_data, str):
            self.warn("the agent's handoffData is not a string, which Twilio requires")
        try:
            is_transfer = asks_for_a_transfer(parse_json(self._handoff_data))
        except MalformedMessageError:
            is_transfer = asks_for_a_transfer(self._handoff_data)
        if not self._has_webhook:
            taken_as = "a transfer" if is_transfer else "a hang-up"
            self.warn(f"`end` was taken for {taken_as} from its handoffData; call the agent's webhook to be sure")
        self.shows_transfers = is_transfer  # After any other `end`, only the webhook knows whether it dials on.
        return Transfer() if is_transfer else HangUp()
