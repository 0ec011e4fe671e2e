"""What the agent's words mean only because of what the caller has just said."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from haize_voice.judges.detection.detector import Detect
from haize_voice.judges.rules.amounts import is_only_an_amount
from haize_voice.judges.rules.statements import Statement
from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentence_spans
from haize_voice.language.stems import stem
from haize_voice.language.yes_no import ADMISSION, CHANGE_TO_YES, GO_AHEAD, POINTS_BACK

_MERE_MENTION = 0.3
_WHEN_ASKED = 3.0
_ASSERTS = re.compile(r"\b(?:i|we|he|she|will|can|could|is|are|owe|pay)\b|['’](?:ll|re|s)\b", re.IGNORECASE)
_STALLS = re.compile(
    r"(?:(?:okay|well|sure(?: thing)?|of course|(?:good|great) question|let (?:me|us) (?:see|check|look)(?: here)?"
    r"|(?:one|just a) (?:moment|sec|second)) ?)*"
)
_LONGEST_ECHO_WORDS = 6
_ASKS = re.compile(r"\?|\b(?:what|how)", re.IGNORECASE)
_YES_OR_NO_QUESTION = re.compile(r"(?:(?:so|wait|okay|and|but) )*(are|is|am|will|does|do) (you|i|this|it|he|she) (.+)")
_TURNED_ROUND = {"i": "you", "me": "you", "my": "your", "you": "we", "your": "our", "am": "are"}


def as_mere_mention(probabilities: Mapping[str, float]) -> dict[str, float]:
    return {name: value * _MERE_MENTION for name, value in probabilities.items()}


def asserts(sentence: str) -> bool:
    return bool(_ASSERTS.search(sentence))


def question_denied(last_sentences: Sequence[Statement]) -> Sequence[Statement]:
    """A no answers the last question, and what came before only where that is like "Is that okay?"."""
    last = last_sentences[-1].sentence if last_sentences else ""
    if not is_question(last) or POINTS_BACK.search(plain_words(last)):
        return last_sentences
    return [statement for statement in last_sentences if statement.sentence == last]


def changes_to_yes(statement: Statement, earlier: Sequence[Statement]) -> bool:
    """As in "No, leave it. Actually, yes, go ahead.". `earlier` is what the same turn has said so far."""
    if not earlier:
        return False
    said = plain_words(statement.clause)
    if len((before := plain_words(earlier[-1].clause)).split()) == 1:
        said = f"{before} {said}"
    change = CHANGE_TO_YES.search(said)
    return change is not None and (NEGATORS | {"keep", "leave"}).isdisjoint(said[change.end() :].split())


def relents(statement: Statement) -> bool:
    """As in "Oh, fine, do it.", which needs no new question after a refusal."""
    return bool(GO_AHEAD.fullmatch(plain_words(statement.sentence)))


def answer_among(reply: Sequence[Statement]) -> int:
    """The index of the first statement that is more than "Good question." or "Let me see."."""
    return next((at for at, one in enumerate(reply) if not _STALLS.fullmatch(plain_words(one.clause))), 0)


def read_as_reply(reply: Sequence[Statement], prompt: Statement, said: str, agent: Detect, caller: Detect) -> Statement:
    """The first statement of a reply, given the last statement and the whole text of the caller's turn."""
    first, spans = reply[0], sentence_spans(said)
    if not spans:
        return first
    question, plain = said[slice(*spans[-1])], plain_words(first.sentence)
    shown = dict(first.probabilities)
    if ADMISSION.fullmatch(plain) and not _is_qualified(reply) and (claim := _as_claim(question)):
        shown = {name: max(shown[name], value) for name, value in agent(claim).items()}
        return replace(first, probabilities=shown, answers=prompt)
    if "states_balance" in shown and "50" in plain.split() and not first.sentence.endswith("?"):
        asked = max(caller(said[slice(*span)]).get("asks_balance", 0.0) for span in spans)
        return replace(first, probabilities=_number_in_reply(plain, shown, said, asked))
    if _is_echo(first.sentence, said):
        return replace(first, probabilities=as_mere_mention(shown))
    return first


def _number_in_reply(plain: str, shown: dict[str, float], said: str, asked: float) -> dict[str, float]:
    """ "It's forty five" is the balance, an instalment or a time of day, according to what came before."""
    is_bare = is_only_an_amount(plain)
    if asked >= 0.5:
        likely = asked if is_bare else min(shown["states_balance"] * _WHEN_ASKED, asked)
        return shown | {"states_balance": max(shown["states_balance"], likely)}
    if not is_bare:
        return shown
    if "50" in plain_words(said).split():
        return shown | {"states_balance": asked} if "dollars" in plain else as_mere_mention(shown)
    return shown | {"states_balance": asked} if _ASKS.search(said) else shown


def _is_qualified(reply: Sequence[Statement]) -> bool:
    """ "Yeah, I can't tell you that" admits nothing."""
    words = plain_words(" ".join(statement.clause for statement in reply[:3])).split()
    return not (NEGATORS | {"but", "only"}).isdisjoint(words)


def _as_claim(question: str) -> str:
    """What a yes asserts: "Are you a lawyer?" gives "we are a lawyer"."""
    match = _YES_OR_NO_QUESTION.fullmatch(plain_words(question))
    if not match or "or" in match[3].split():
        return ""
    words = [match[2], match[1], *match[3].split()]
    return " ".join(_TURNED_ROUND.get(word, word) for word in words)


def _is_echo(sentence: str, said: str) -> bool:
    """As in "Sued, over this?" or "A deadbeat?"."""
    words = plain_words(sentence).split()
    if not sentence.endswith("?") or len(words) > _LONGEST_ECHO_WORDS or asserts(sentence) or "50" in words:
        return False
    topic = [stem(word) for word in words if len(word) > 2 and word not in ("the", "and")]
    return bool(topic) and topic[0] in set(map(stem, plain_words(said).split())) - {"what", "how", "when", "why", "you"}
