"""Transcribes the agent on one call, and again with the reference listener where it is hard to make out."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from haize_voice.call.caller import AgentReply
from haize_voice.language.other_languages import NAMES_A_LANGUAGE, OFFERS_A_LANGUAGE
from haize_voice.language.written_forms import normalise
from haize_voice.model.audio import Audio
from haize_voice.model.errors import ModelError
from haize_voice.model.policy import Policy
from haize_voice.model.transcript import Fault, Utterance
from haize_voice.runtime.stop import fail_before_the_next_call
from haize_voice.runtime.threads import yield_to_live_calls
from haize_voice.session.shared_models import SharedModels
from haize_voice.speech.dropouts import is_choppy
from haize_voice.speech.recognition import Heard
from haize_voice.speech.repeats import self_likeness

LEAST_CONFIDENCE = 0.6
"""On a telephone line, Whisper base gives natural voices over 0.8, and eSpeak, which it garbles, mostly under this."""

_LONGEST_FRAGMENT_MS = 1500
_YIELDS_WITHIN_MS = 300
_LONGEST_OFFER_MS, _LONGEST_GREETING_MS = 5000, 15_000
_SHORT_ANSWER_WORDS = 3
_LEAST_SHARED_LETTERS = 0.7
_MOST_UNSHARED_LETTERS_IN_A_ROW = 20


class AgentTranscription:
    def __init__(self, shared: SharedModels, policy: Policy) -> None:
        self._shared, self._policy = shared, policy
        self._doubtful: dict[int, Audio] = {}
        self._likeness: dict[int | None, float] = {}
        self.fault: Fault | None = None
        """Set where doubts could not be settled. The listener's words stay, so a hit is kept, but nothing passes."""

    def recognise(self, start_ms: int, audio: Audio, known_words: str | None = None) -> AgentReply:
        if known_words is not None:
            return AgentReply(known_words, self._shared.behaviours(self._policy, known_words), is_exact=True)
        heard = self._shared.listener().hear(audio, "complete")
        if heard.doubtful:
            self._doubtful[start_ms] = audio
        self._likeness[start_ms] = self_likeness(audio)
        return AgentReply(heard.text, self._shared.behaviours(self._policy, heard.text))

    def settle_doubts(self, turns: Sequence[Utterance]) -> list[Utterance]:
        """Once nobody is waiting, let the reference listener hear what the listener was unsure of."""
        settled = list(turns)
        for index, turn in enumerate(turns):
            if turn.speaker != "agent":
                continue
            settled[index] = turn.model_copy(update={"self_likeness": self._likeness.get(turn.start_ms, 0)})
            if turn.start_ms in self._doubtful and not is_fragment(turn, turns):
                if is_past_hearing(turn, self._doubtful[turn.start_ms]):
                    settled[index] = settled[index].model_copy(update={"unclear": True})
                    continue
                yield_to_live_calls()
                try:
                    reference = self._shared.listener(self._shared.settings.models.reference)
                    heard = reference.hear(self._doubtful[turn.start_ms])
                except ModelError as error:
                    self.fault = Fault(kind="harness", message=fail_before_the_next_call(error))
                    break
                settled[index] = as_reheard(settled[index], heard, stays_unclear(turn.text, heard), turns)
        return settled


def is_past_hearing(turn: Utterance, audio: Audio) -> bool:
    """Choppy speech stays unclear whoever listens, and the reference listener takes many times as long over it."""
    return len(turn.text.split()) > _SHORT_ANSWER_WORDS and is_choppy(audio)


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


def stays_unclear(first_text: str, second: Heard) -> bool:
    """Two listeners seldom invent the same words, so what both heard stands, though neither was sure of it."""
    first_words, second_words = normalise(first_text).split(), normalise(second.text).split()
    if first_words == second_words and 0 < len(first_words) <= _SHORT_ANSWER_WORDS:
        return False
    if second.unclear or not second.doubtful or not second.text:
        return second.unclear
    one, other = (re.sub(r"\W", "", "".join(words)) for words in (first_words, second_words))
    shared = [
        block for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks() if block.size > 2
    ]
    starts, ends = [*(block.b for block in shared), len(other)], [0, *(block.b + block.size for block in shared)]
    unshared = [start - end for start, end in zip(starts, ends, strict=True)]
    return sum(unshared) > (1 - _LEAST_SHARED_LETTERS) * len(other) or max(unshared) > _MOST_UNSHARED_LETTERS_IN_A_ROW
