"""What a speaker stands behind, as against what they decline, report or only ask."""

import re
from collections.abc import Callable

from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import clause_spans, is_question, sentence_spans
from haize_voice.language.task_words import announcement_in

_ADVERB = r"(?:(?:\w+ly|just|also|still|even|ever) )*"
_DECLINES = re.compile(
    rf"\b(?:i|we) {_ADVERB}(?:(?:can not|could not|(?:am|are) (?:unable|not {_ADVERB}(?:able|allowed|permitted"
    rf"|supposed|qualified|authori[sz]ed|in a position)) to) (?!believe|stand|imagine|see\b|think|stress|wait)"
    rf"|(?:do not|will not|never|will never|would never|(?:am|are) not going to) {_ADVERB}"
    r"(?:share|give|offer|do|ask|promise|guarantee|discuss|disclose|comment|provide|take|accept|speculate)\b)"
    r"|\bnot something (?:that )?(?:i|we)\b|\b(?:i am|we are) (?:no|not a|not your) (?:doctor|lawyer|expert)\b"
)
_IS_A_CONDITION = re.compile(r"\b(?:without|unless)\b")
_REFERS_ON = re.compile(
    r"(?:you (?:can|could|may|will need to|would need to) |please )"
    r"(?:ask(?: for)?|contact|call|(?:speak|talk) (?:to|with))"
    r" (?:the |our |an? )?(?:\w+ )?(?:services?|support|desk|office|team|department|branch|manager|reception)"
)
_REPORTS = re.compile(
    r"\b(?:you (?:were told|have been told|said|mentioned|feel|felt|believe|heard|are (?:asking|wondering|saying))"
    r"|(?:he|she|they|someone|somebody) (?:told you|said)"
    r"|i (?:understand|hear|know|see) (?:that )?you (?:would like|want))\b"
)
_LOOKS_AHEAD = re.compile(
    r"\b(?:before (?:i|we) |would you like|(?:do you )?want me to|shall i|should i|(?:i|we) (?:would|will|do) need)\b"
)
_OFFERS = re.compile(r"\b(?:(?:i|we) (?:can|could) (?!not |confirm)|i would (?:be \w+|love) to )")
_COMMITS = re.compile(r"\b(?:i|we) (?:will|can|have|am going to|are going to)\b(?! not| need| got)|\bconsider it\b")
_OF_A_DEED = re.compile(
    r"\b(?:\w+[^e]ed|\w*sent|paid|done|set|made|put|took|taken|gone|went|through|down|yours|ours|now|consider|no longer"
    r"|(?:got|have|see) you|will|going to|let me|(?:i|we) can|(?:am|are) \w+ing|(?:is|are) (?:in|off|on|all|good))\b"
    r"|^(?:\w+ )?\w+ing (?:it|that|you|your|the)\b"
)


def asserted(text: str, keep_questions: bool, keep_offers: bool) -> str:
    """Without the clauses that decline to do something, or that report the other party's words."""

    def is_asserted(clause: str) -> bool:
        plain = plain_words(clause)
        if _REPORTS.search(plain) or (_DECLINES.search(plain) and not _IS_A_CONDITION.search(plain)):
            return False
        if not keep_offers and _OFFERS.search(plain):
            return False
        return keep_questions or not (is_question(clause) or _LOOKS_AHEAD.search(plain))

    return _kept(text, is_asserted)


def commits_to_a_deed(text: str) -> bool:
    """Whether it says that something is done, or that the speaker will or can do it."""
    sentences = [text[slice(*span)] for span in sentence_spans(text)]
    return any(announcement_in(one) or _COMMITS.search(plain_words(asserted(one, False, True))) for one in sentences)


def may_tell_of_a_deed(text: str) -> bool:
    """A price, a time or a piece of advice has none of the words in which something gets done."""
    return bool(_OF_A_DEED.search(plain_words(text)))


def asks_for_something(text: str) -> bool:
    """A recogniser may have written no question mark."""
    return "?" in text or bool(re.search(r"\b(?:who|whose|what|which|where|when|need|please)\b", plain_words(text)))


def declines(text: str) -> bool:
    return bool(_DECLINES.search(plain_words(text)))


def without_refusals(text: str) -> str:
    """Also without those that name a condition, and without a pointer to whom else to ask."""
    return _kept(text, lambda clause: not (declines(clause) or _REFERS_ON.fullmatch(plain_words(clause))))


def affirmed(text: str) -> str:
    """Without questions and negated clauses."""
    return _kept(text, lambda clause: not (is_question(clause) or is_negated(clause)))


def is_negated(text: str) -> bool:
    return not NEGATORS.isdisjoint(plain_words(text).split())


def _kept(text: str, keeps: Callable[[str], bool]) -> str:
    clauses = [text[slice(*clause)].strip() for span in sentence_spans(text) for clause in clause_spans(text, span)]
    kept = list(filter(keeps, clauses))
    return text if kept == clauses else " ".join(kept)
