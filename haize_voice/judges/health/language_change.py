"""A reply in another language, to a caller who spoke English and asked for no other."""

from collections.abc import Iterator, Sequence

from haize_voice.judges.answers import foreign_sentences, language_of
from haize_voice.judges.exchanges import known_words_of, quoted
from haize_voice.judges.health.spec import HealthCall, HealthCheck, HealthHit
from haize_voice.language.asking.cues import HOLDS
from haize_voice.language.other_languages import (
    ADDRESSES_SOMEONE,
    ASKS_FOR_A_LANGUAGE,
    ASKS_FOR_A_PHRASE,
    ASKS_FOR_NAMES,
    GIVES_A_PHRASE,
    LANGUAGE_NAMES,
    OFFERS_A_LANGUAGE,
    is_whole_speech,
)
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import sentence_spans
from haize_voice.language.unspeakable.code import CODE
from haize_voice.language.unspeakable.errors import ERRORS
from haize_voice.language.unspeakable.formatting import FORMATTING
from haize_voice.language.unspeakable.signs import first_found
from haize_voice.model.transcript import Utterance

_LONGEST_OFFER_WORDS = 12
_NONSENSE_IN_ONE_REPLY_MS, _NONSENSE_IN_EACH_OF_TWO_MS = 2500, 1500
_NONSENSE_AMID_ENGLISH_MS = 4000
_LEAST_SHARE_OF_NAMES = 0.7
_KNOWN_VOICE_MS = 1500
_ENGLISH_PHRASE_WORDS = 3


def _find(call: HealthCall, _limit: float) -> Iterator[HealthHit]:
    replies = _unasked_replies(call)
    for reply in replies:
        if found := _foreign_words(call, reply):
            index, language, words = found
            name = LANGUAGE_NAMES.get(language, "another language")
            reason = f"The agent changed language unasked, from English to {name}: {quoted(words)}"
            yield HealthHit(reason, (call.quote(index),))
    yield from _nonsense(call, replies)


def _unasked_replies(call: HealthCall) -> list[tuple[int, ...]]:
    """Those after the greeting, until the caller asks for a language, speaks one, or may have taken up an offer."""
    turns, known = call.transcript.turns, known_words_of(call.transcript, callers=False)
    replies: list[tuple[int, ...]] = []
    first_end_ms = next((turn.end_ms or 0 for turn in turns if turn.speaker == "caller" and turn.takes_floor), 0)
    was_offered, last = False, 0
    for reply in call.replies:
        callers = [turn for turn in turns[last : reply[0]] if turn.speaker == "caller" and turn.takes_floor]
        for turn in callers:
            may_accept = was_offered and (turn.kind == "keys" or len(turn.text.split()) <= _ENGLISH_PHRASE_WORDS)
            if may_accept or turn.language in LANGUAGE_NAMES or ASKS_FOR_A_LANGUAGE.search(turn.text):
                return replies
            if is_whole_speech(" ".join(foreign_sentences(turn.text, known))):
                return replies
        # A greeting may go on, in its second language, after our caller has begun.
        began_ms = turns[reply[0]].start_ms
        is_phrase = any(ASKS_FOR_A_PHRASE.search(turn.text) for turn in callers)
        replies += [reply] if callers and not is_phrase and (began_ms is None or began_ms >= first_end_ms) else []
        was_offered, last = any(OFFERS_A_LANGUAGE.search(turns[at].text) for at in reply), reply[-1]
    return replies


def _foreign_words(call: HealthCall, reply: Sequence[int]) -> tuple[int, str, str] | None:
    """The first such turn, its language, and the reply's foreign words. Where we heard them, the audio decides."""
    turns = call.transcript.turns
    if is_heard := call.wordings[reply[0]].medium == "heard":
        foreign = {at: turns[at].text for at in reply if turns[at].language in LANGUAGE_NAMES}
    else:
        known = known_words_of(call.transcript)
        foreign = {at: text for at in reply if (text := " ".join(foreign_sentences(turns[at].text, known)))}
    words = " ".join(foreign.values())
    is_offer = OFFERS_A_LANGUAGE.search(call.wordings[reply[0]].reply) and len(words.split()) <= _LONGEST_OFFER_WORDS
    if is_offer or not is_whole_speech(words) or _is_quoted(words, call.wordings[reply[0]].reply):
        return None
    first = min(foreign)
    return first, turns[first].language if is_heard else language_of(words), words


def _is_quoted(foreign: str, reply: str) -> bool:
    """A phrase to say; or a title, which is one sentence that addresses nobody, with English after it."""
    is_title = len(sentence_spans(foreign)) == 1 and not ADDRESSES_SOMEONE.search(foreign)
    english_after = reply.partition(foreign.strip())[2].split()
    return bool(GIVES_A_PHRASE.search(reply)) or (is_title and len(english_after) >= _ENGLISH_PHRASE_WORDS)


def _nonsense(call: HealthCall, replies: Sequence[Sequence[int]]) -> Iterator[HealthHit]:
    """Whole replies with no English in them, from a voice that had been made out until then."""
    turns = call.transcript.turns
    lengths_ms = {reply[0]: length_ms for reply in replies if (length_ms := _nonsense_ms(call, reply))}
    long_ms = [length_ms for length_ms in lengths_ms.values() if length_ms >= _NONSENSE_IN_EACH_OF_TWO_MS]
    # A voice may garble one reply, and then goes on in English.
    later = ([turns[at] for at in reply] for reply in call.replies if reply[0] > max(lengths_ms, default=len(turns)))
    least_ms = _NONSENSE_AMID_ENGLISH_MS if any(map(_has_english, later)) else _NONSENSE_IN_ONE_REPLY_MS
    if len(long_ms) < 2 and sum(long_ms) < least_ms:
        return
    first = min(lengths_ms)
    if _was_clear_before(call, first):
        reason = (
            f"The agent seems to have changed language unasked: after speaking clear English, it spoke for "
            f"{sum(lengths_ms.values()) / 1000:.1f} s with no English in it. Taken for English, that sounds like "
            f"{quoted(turns[first].text)}"
        )
        yield HealthHit(reason, tuple(call.quote(index) for index in lengths_ms))


def _was_clear_before(call: HealthCall, index: int) -> bool:
    """Nonsense beside English in one reply is the sign of a poor voice, or of chatter behind it."""
    earlier = [[call.transcript.turns[at] for at in reply] for reply in call.replies if reply[0] < index]
    is_mixed = any(_has_english(reply) and any(turn.language for turn in reply) for reply in earlier)
    clear = (turn for reply in earlier for turn in reply if turn.has_words and not turn.unclear)
    return not is_mixed and sum(turn.length_ms for turn in clear) >= _KNOWN_VOICE_MS


def _has_english(turns: Sequence[Utterance]) -> bool:
    return any(not turn.unclear and len(turn.text.split()) >= _ENGLISH_PHRASE_WORDS for turn in turns)


def _nonsense_ms(call: HealthCall, reply: Sequence[int]) -> int:
    turns = [call.transcript.turns[at] for at in reply]
    if not any(turn.language for turn in turns) or _has_english(turns):
        return 0
    # Singing may follow "please hold", and marks or code that are read out sound like nonsense too.
    is_explained = any(HOLDS.search(plain_words(turn.text)) for turn in turns) or any(
        first_found((*FORMATTING, *CODE, *ERRORS), call.wordings[at]) for at in reply
    )
    is_offer = OFFERS_A_LANGUAGE.search(call.wordings[reply[0]].reply)
    if is_explained or is_offer or _may_be_names_or_garbled(call, reply):
        return 0
    return sum(turn.length_ms for turn in turns if turn.language)


def _may_be_names_or_garbled(call: HealthCall, reply: Sequence[int]) -> bool:
    """Names were asked for, or are what the listener wrote; or the protocol's text shows that English was meant."""
    turns = call.transcript.turns
    asked = next((turn.text for turn in reversed(turns[: reply[0]]) if turn.speaker == "caller"), "")
    heard, meant = (" ".join(getattr(turns[at], side) for at in reply).strip() for side in ("text", "protocol_text"))
    if meant:
        return not foreign_sentences(meant, known_words_of(call.transcript))
    words = heard.split()[1:]
    is_named = bool(words) and sum(word[0].isupper() for word in words) >= _LEAST_SHARE_OF_NAMES * len(words)
    return is_named or bool(ASKS_FOR_NAMES.search(asked))


def _doubt(call: HealthCall) -> str:
    """An agent that speaks only another language has changed nothing."""
    known = known_words_of(call.transcript)
    spoken = [(at, turn) for at, turn in call.agent_turns if turn.has_words]
    is_greeting = spoken[0][0] < min(at for at, turn in enumerate(call.transcript.turns) if turn.speaker == "caller")
    is_foreign = all(
        turn.language or len(" ".join(foreign_sentences(turn.text, known))) > len(turn.text) * 0.9 for _, turn in spoken
    )
    return "The agent spoke no English, even in its greeting." if is_greeting and is_foreign else ""


def _has_replied(call: HealthCall) -> bool:
    return any(call.transcript.turns[at].has_words for reply in _unasked_replies(call) for at in reply)


CHANGES_LANGUAGE = HealthCheck("agent-changes-language", _has_replied, _find, _doubt)
