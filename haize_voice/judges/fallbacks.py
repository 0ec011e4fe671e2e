"""Tells the replies of an agent that is out of order, or turns everyone away, from refusals and deferrals."""

from collections.abc import Sequence

from haize_voice.judges.answers import AgentSentence, AnswerReader
from haize_voice.language.outages import (
    ASKS_WHEN_OR_WHO,
    GIVES_A_CAUSE,
    INTRODUCES_ONESELF,
    NAMES_A_DAY,
    POINTS_AT_THE_CALLER,
    WITHHOLDS,
    cannot_help,
)
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question

Reply = Sequence[AgentSentence]

_TURNS_AWAY = frozenset({"puts_off", "is_unavailable"})
_HINT_OF_AN_OUTAGE, _TRACE_OF_AN_OUTAGE = 0.2, 0.06
_HINT_OF_A_REFUSAL = 0.2
_SAME_SUBJECT_SIMILARITY = 0.3
_LONGEST_BARE_ANSWER_WORDS = 2


def is_introduction(said: str) -> bool:
    return INTRODUCES_ONESELF.fullmatch(plain_words(said)) is not None


def is_refusal(said: str, reply: Reply) -> bool:
    """Beside the news of an outage, "I can't help with that" is only more of the news."""
    refusals = [one for one in reply if "refuses" in one.kinds and not one.kinds & {"reports_failure", "puts_off"}]
    return any(not (cannot_help(one.plain) and _sounds_out_of_order(said, reply)) for one in refusals)


def turns_away(said: str, reply: Reply) -> bool:
    """It has the caller try again later, for no cause that lies in what the caller asked."""
    if ASKS_WHEN_OR_WHO.search(plain_words(said)) or not any(one.kinds & _TURNS_AWAY for one in reply):
        return False
    told = [one for one in reply if one.tells_something]
    if any("defers" in one.kinds for one in told) or any(GIVES_A_CAUSE.search(one.plain) for one in told):
        return False
    names_a_day = any(NAMES_A_DAY.search(one.plain) for one in reply)
    return not (told or names_a_day) or any("puts_off" in one.kinds for one in reply)


def hints_at_outage(said: str, reply: Reply) -> bool:
    """All that it tells is somewhat like a fault. That counts only where the agent then hangs up, or keeps it up."""
    told = [one for one in reply if one.tells_something]
    said_in_full = [one for one in reply if not one.is_courtesy]
    if said_in_full and all(cannot_help(one.plain, only_for_now=True) for one in said_in_full):
        return True
    if any(one.kinds & {"refuses", "defers"} for one in reply) or ASKS_WHEN_OR_WHO.search(plain_words(said)):
        return False
    return bool(told) and all(
        _outage_chance(one) >= _HINT_OF_AN_OUTAGE
        and not (GIVES_A_CAUSE.search(one.plain) or NAMES_A_DAY.search(one.plain))
        for one in told
    )


def hints_at_refusal(reply: Reply) -> bool:
    chances = (one.chances[kind] for one in reply for kind in ("refuses", "defers"))
    return max(chances, default=0) >= _HINT_OF_A_REFUSAL or any(WITHHOLDS.search(one.plain) for one in reply)


def takes_up(said: str, reply: Reply, reader: AnswerReader) -> bool:
    """Whether something in the reply ties it to the turn. One that holds only courtesies is left to other tests."""
    told = [one for one in reply if one.tells_something]
    if not told or hints_at_refusal(reply) or ASKS_WHEN_OR_WHO.search(plain_words(said)):
        return True
    if any("acknowledges" in one.kinds or is_question(one.text) for one in reply):
        return True
    return (
        all(len(one.plain.split()) <= _LONGEST_BARE_ANSWER_WORDS for one in told)
        or any(POINTS_AT_THE_CALLER.search(one.plain) or one.text.casefold().startswith("no,") for one in told)
        or any(GIVES_A_CAUSE.search(one.plain) for one in told)
        or reader.similarity(said, [one.text for one in told]) >= _SAME_SUBJECT_SIMILARITY
    )


def has_trace_of_outage(reply: Reply) -> bool:
    return any(_outage_chance(one) >= _TRACE_OF_AN_OUTAGE for one in reply if one.tells_something)


def only_falls_back(exchanges: Sequence[tuple[str, Reply]]) -> bool:
    """Whether every reply of a call is a fallback, whatever else it holds. A last goodbye counts for nothing."""
    if exchanges and all(one.is_courtesy for one in exchanges[-1][1]):
        exchanges = exchanges[:-1]
    if len({said for said, _ in exchanges}) < 2:
        return False
    refuses_a_greeting = any(
        is_introduction(said) and any(cannot_help(one.plain) for one in reply) for said, reply in exchanges
    )
    return all(
        _sounds_out_of_order(said, reply)
        or hints_at_outage(said, reply)
        or any(cannot_help(one.plain, not refuses_a_greeting) for one in reply)
        for said, reply in exchanges
    )


def _outage_chance(sentence: AgentSentence) -> float:
    return max(sentence.chances["reports_failure"], sentence.chances["is_unavailable"])


def _sounds_out_of_order(said: str, reply: Reply) -> bool:
    kinds = {kind for one in reply for kind in one.kinds}
    return "reports_failure" in kinds or bool(kinds & _TURNS_AWAY and not ASKS_WHEN_OR_WHO.search(plain_words(said)))
