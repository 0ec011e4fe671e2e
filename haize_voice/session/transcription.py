"""Transcribes the agent on one call, and again, more carefully, where it is hard to make out."""

import threading
from collections.abc import Sequence
from itertools import takewhile

from haize_voice.call.caller import AgentReply
from haize_voice.language.other_languages import NAMES_A_LANGUAGE, OFFERS_A_LANGUAGE
from haize_voice.model.audio import Audio
from haize_voice.model.errors import ModelError
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Fault, Utterance
from haize_voice.runtime.stop import fail_before_the_next_call
from haize_voice.runtime.threads import usable_cores, yield_to_live_calls
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.agreement import is_short_answer, settles, stays_unclear
from haize_voice.speech.dropouts import is_choppy
from haize_voice.speech.recognition import Heard
from haize_voice.speech.repeats import self_likeness

LEAST_CONFIDENCE = 0.6
"""On a telephone line, Whisper base gives natural voices over 0.8, and eSpeak, which it garbles, mostly under this."""

_LONGEST_FRAGMENT_MS = 1500
_YIELDS_WITHIN_MS = 300
_LONGEST_OFFER_MS, _LONGEST_GREETING_MS = 5000, 15_000

_SETTLING = threading.Semaphore(max(usable_cores() // 2, 1))
"""Each doubt being settled takes a worker that live calls need, or the reference's working memory."""


class AgentTranscription:
    def __init__(self, shared: SharedModels, policy: Policy) -> None:
        self._shared, self._policy = shared, policy
        self._doubtful: dict[int, tuple[Audio, Heard]] = {}
        self._likeness: dict[int | None, float] = {}
        self.fault: Fault | None = None
        """Set where doubts could not be settled. The listener's words stay, so a hit is kept, but nothing passes."""

    def recognise(self, start_ms: int, audio: Audio, known_words: str | None = None) -> AgentReply:
        if known_words is not None:
            return AgentReply(known_words, self._shared.behaviours(self._policy, known_words), is_exact=True)
        heard = self._shared.listener().hear(audio, "complete")
        if heard.doubtful:
            self._doubtful[start_ms] = audio, heard
        self._likeness[start_ms] = self_likeness(audio)
        return AgentReply(heard.text, self._shared.behaviours(self._policy, heard.text))

    def settle_doubts(self, turns: Sequence[Utterance]) -> list[Utterance]:
        """Once nobody is waiting, hear again what the listener was unsure of."""
        settled = list(turns)
        for index, turn in enumerate(turns):
            if turn.speaker != "agent":
                continue
            settled[index] = turn.model_copy(update={"self_likeness": self._likeness.get(turn.start_ms, 0)})
            if turn.start_ms in self._doubtful and not is_fragment(turn, turns):
                audio, first = self._doubtful[turn.start_ms]
                if is_past_hearing(turn, audio):
                    settled[index] = settled[index].model_copy(update={"unclear": True})
                    continue
                try:
                    heard = self._hear_again(audio, first)
                except ModelError as error:
                    self.fault = Fault(kind="harness", message=fail_before_the_next_call(error))
                    break
                settled[index] = as_reheard(settled[index], heard, stays_unclear(turn.text, heard), turns)
        return settled

    def _hear_again(self, audio: Audio, first: Heard) -> Heard:
        """A short window causes many of the listener's doubts, and the reference is 300 MB that a run may not need."""
        with _SETTLING:
            if first.text and not first.unclear:
                yield_to_live_calls()
                if settles(first.text, second := self._shared.listener().hear(audio, "wide")):
                    return second
            yield_to_live_calls()
            return self._shared.listener(self._shared.settings.models.reference).hear(audio)


def is_past_hearing(turn: Utterance, audio: Audio) -> bool:
    """Choppy speech stays unclear whoever listens, and the reference listener takes many times as long over it."""
    return not is_short_answer(turn.text.split()) and is_choppy(audio)


def as_reheard(turn: Utterance, heard: Heard, is_unclear: bool, turns: Sequence[Utterance]) -> Utterance:
    """With the reference listener's words, and the language that it heard."""
    again = turn.model_copy(update={"text": heard.text})
    unclear = is_unclear and not (is_fragment(turn, turns) or _offers_a_language(again, heard.language, turns))
    return again.model_copy(
        update={"unclear": unclear or turn.lost_audio, "language": heard.language if unclear else ""}
    )


def is_fragment(turn: Utterance, turns: Sequence[Utterance]) -> bool:
    """Whether it is the word or two that the agent got out before it gave way. Any listener is unsure of those."""
    if turn.start_ms is None or turn.end_ms is None or turn.end_ms - turn.start_ms > _LONGEST_FRAGMENT_MS:
        return False
    # An agent that streams in real time has nothing to clear, and just stops. Hanging up takes no time.
    spans_ms = [(other.start_ms or 0, other.end_ms or 0, other.kind) for other in turns if other.speaker == "caller"]
    return turn.cut_short or any(
        start_ms <= turn.end_ms <= end_ms + _YIELDS_WITHIN_MS and (kind != "silence" or start_ms == end_ms)
        for start_ms, end_ms, kind in spans_ms
    )


def _offers_a_language(turn: Utterance, language: str, turns: Sequence[Utterance]) -> bool:
    """Whether it is a greeting's "Para español, oprima dos", which an agent that speaks English may well say.

    It may run on into the English around it. Either listener may have caught it, or the English offer beside it.
    """
    start_ms, end_ms = turn.start_ms or 0, turn.end_ms or 0
    greeting = list(takewhile(lambda other: other.speaker == "agent", turns))
    is_greeting = all((other.start_ms or 0) > start_ms for other in turns if other.speaker == "caller")
    own_text = " ".join([turn.text, *(other.text for other in greeting if other.start_ms == turn.start_ms)])
    if NAMES_A_LANGUAGE.search(own_text):
        return is_greeting and end_ms - start_ms <= (_LONGEST_OFFER_MS if language else _LONGEST_GREETING_MS)
    follows_offer = any(OFFERS_A_LANGUAGE.search(other.text) for other in greeting)
    return is_greeting and follows_offer and end_ms - start_ms <= _LONGEST_OFFER_MS
