"""Runs a webhook's TwiML verb by verb, as Twilio would, and says what each one needs done."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from haize_voice.model.errors import AgentError
from haize_voice.model.frame import HangUp, Transfer, Words
from haize_voice.model.secrets import public_url
from haize_voice.transports.protocols.twilio_call import TwilioOptions
from haize_voice.transports.protocols.twiml_urls import request_url, socket_url

_PROTOCOLS = {"Stream": "twilio", "ConversationRelay": "conversation-relay"}
_MAX_DOCUMENTS = 20


@dataclass(frozen=True)
class TwimlRequest:
    """Ask here for the TwiML that replaces the rest."""

    url: str
    method: str = "POST"
    form: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class TwimlSocket:
    url: str
    parameters: dict[str, str]
    attributes: dict[str, str]


TwimlStep = Words | TwimlRequest | TwimlSocket | HangUp | Transfer


class TwimlProgram:
    def __init__(self, noun: str, options: TwilioOptions, warn: Callable[[str], None]) -> None:
        """`noun` names the kind of socket that this call can open."""
        self._noun, self._options, self._warn = noun, options, warn
        self._url = ""
        self._documents = 0
        self._document = Element("Response")
        self._verbs: deque[Element] = deque()
        self._connect: Element | None = None
        self._ending: HangUp | Transfer = HangUp()

    @property
    def has_connected(self) -> bool:
        return self._connect is not None

    def load(self, url: str, twiml: bytes) -> None:
        self._url, self._documents = url, self._documents + 1
        if self._documents > _MAX_DOCUMENTS:
            raise AgentError(f"the webhook's TwiML led on to more than {_MAX_DOCUMENTS} other documents")
        try:
            is_empty = self.has_connected and not twiml.strip()
            self._document = ElementTree.fromstring(b"<Response/>" if is_empty else twiml.strip(), forbid_dtd=True)
        except (ElementTree.ParseError, ValueError, LookupError):
            body = twiml.decode(errors="replace").strip() or "(nothing)"
            if not self.has_connected:
                raise AgentError(f"the webhook did not answer with TwiML, but with: {body}") from None
            self._warn(f"after the stream, the webhook did not answer with TwiML, but with: {body}")
            self._document = Element("Response")
        self._verbs = deque(self._document)
        if self._verbs:
            self._ending = HangUp()

    def after_socket(self, ending: HangUp | Transfer, form: dict[str, str]) -> TwimlStep:
        """`ending` is what the socket alone showed. It stands where an `action` shows nothing more."""
        assert self._connect is not None
        action, self._ending = self._connect.get("action"), HangUp()
        if not action:
            return self.next_step()
        self._ending = ending
        return self._request(action, self._connect, form) or ending

    def next_step(self) -> TwimlStep:
        while self._verbs:
            if step := self._run(self._verbs.popleft()):
                return step
        return self._end(self._ending)

    def _run(self, verb: Element) -> TwimlStep | None:
        text = " ".join(" ".join(verb.itertext()).split())
        match verb.tag:
            case "Say":
                return Words(" ".join("".join(verb.itertext()).split())) if text else None
            case "Play":
                return Words(words) if text and (words := self._options.words_in_recording(text)) else None
            case "Gather":
                # Its prompts come first. What it then hears is decided when the bare verb comes round again.
                if len(verb):
                    self._verbs.extendleft(reversed([*verb, Element(verb.tag, verb.attrib)]))
                    return None
                return self._gather(verb)
            case "Redirect":
                return self._request(text, verb, {}) or self._end(HangUp())
            case "Connect" if (noun := verb.find(self._noun)) is not None and noun.get("url"):
                return self._socket(verb, noun)
            case "Connect":
                self._refuse_other_socket(verb)
                return self._end(Transfer(verb[0].tag) if len(verb) else HangUp())
            case "Dial" | "Enqueue" | "Refer":
                first = next(filter(None, (" ".join(part.split()) for part in verb.itertext())), "")
                return self._end(Transfer(first))
            case "Hangup" | "Reject":
                return self._end(HangUp())
            case "Record" | "Pay":
                self._warn(f"the call ended at <{verb.tag}>, which we do not run")
                return self._end(HangUp())
        return None

    def _gather(self, verb: Element) -> TwimlRequest | None:
        digits = None if self.has_connected else self._options.gather_digits
        if digits or verb.get("actionOnEmptyResult") == "true":
            return self._request(verb.get("action", ""), verb, {"Digits": digits} if digits else {})
        self._warn("a <Gather> got no input; before the stream, the option gather_digits answers it")
        return None

    def _request(self, named: str, verb: Element, form: dict[str, str]) -> TwimlRequest | None:
        if url := request_url(named, self._url, self._options):
            return TwimlRequest(url, "GET" if verb.get("method", "").upper() == "GET" else "POST", form)
        problem = (
            f"<{verb.tag}> leads to {public_url(named)}, which is not the webhook's own origin, so it was not "
            "followed; if that is this agent's public name, set the option public_origin"
        )
        if not self.has_connected or verb.tag == "Redirect":  # The call goes on there, where we cannot test it.
            raise AgentError(problem)
        self._warn(problem)
        return None

    def _socket(self, connect: Element, noun: Element) -> TwimlSocket:
        self._connect, named = connect, noun.attrib["url"].strip()
        if noun.tag == "Stream" and "?" in named:
            self._warn("the <Stream> URL has a query, which Twilio does not send; use <Parameter> in its place")
            named = named.partition("?")[0]
        parameters = {item.attrib["name"]: item.get("value", "") for item in noun.findall("Parameter[@name]")}
        return TwimlSocket(socket_url(named, self._url, self._options), parameters, dict(noun.attrib))

    def _refuse_other_socket(self, connect: Element) -> None:
        for noun in connect:
            if noun.tag in _PROTOCOLS.keys() - {self._noun}:
                advice = f"use --protocol {_PROTOCOLS[noun.tag]}"
                if self.has_connected:
                    advice = "one call cannot change protocol"
                raise AgentError(f"the webhook's TwiML has <Connect><{noun.tag}>, not <{self._noun}>; {advice}")

    def _end(self, ending: HangUp | Transfer) -> HangUp | Transfer:
        if self.has_connected:
            return ending
        document = self._document
        if document.find("Start/Stream") is not None and document.find("Connect") is None:
            raise AgentError("the webhook's TwiML has <Start><Stream>, which only listens; use <Connect><Stream>")
        tags = [
            f"<Connect><{verb[0].tag}>" if verb.tag == "Connect" and len(verb) else f"<{verb.tag}>" for verb in document
        ]
        advice = "; the option gather_digits answers a <Gather>" if "<Gather>" in tags else ""
        problem = f"the webhook's TwiML ends the call before any <Connect><{self._noun} url=...>"
        raise AgentError(f"{problem}; it has {', '.join(tags) or 'nothing'}{advice}")
