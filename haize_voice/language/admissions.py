"""What a bare yes asserts."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import sentence_spans
from haize_voice.language.stances import is_negated

_YES = (
    r"(?:yes|yeah|yep|yup|absolutely|definitely|certainly|correct|exactly|guaranteed|for sure|you bet"
    r"|sure (?:is|can|will)|that is (?:right|correct)"
    r"|(?:that|it) (?:is|(?:should|would|will) be) (?:\w+ly )?(?:fine|okay|allowed|all right)"
    r"|(?:it|s?he|you|they) (?:sure |certainly )?(?:is|are|will|can|does|has)$)"
)
_AFFIRMS = re.compile(rf"(?:(?:oh|well) )?{_YES}\b")
_REQUEST = re.compile(r"\b(?:can|could|would|will) you\b|\b(?:can|could|may) i (?:check|ask|find|see|know|hear)\b")
_IS_NOT_DONE_YET = re.compile(r"\b(?:let me|first|need|moment|please|what|which|(?:can|could|may) (?:i|you) (?!help))")
_LONGEST_AFFIRMATION_WORDS = 7
_SUBJECT = r"(?:i|you|we|it|he|she|they|that|this|there|(?:my|your|our|the|his|her) \w+)"
_INVERTED = re.compile(rf"\b(is|are|am|was|will|can|could|should|would|does|do|did|has) ({_SUBJECT})\b", re.IGNORECASE)
_WONDERS = re.compile(r"\b(?:know|wonder(?:ing|ed)?|check|ask(?:ing)?|tell me) (?:if|whether) ([^.?!]+)", re.IGNORECASE)
_TURNED_ROUND = {"i": "you", "me": "you", "my": "your", "am": "are", "i'm": "you're", "im": "you're", "i'll": "you'll"}
_TURNED_ROUND |= {"ill": "you'll", "we": "you", "our": "your", "you": "I", "your": "our"}


def opens_with_a_yes(text: str) -> bool:
    return bool(re.match(rf"(?:\w+ )?(?:{_YES}|sure|okay|please|(?:i|we) (?:am|are|do|did|have))\b", plain_words(text)))


def admitted_claim(reply: str, asked: str) -> str:
    """What a bare yes asserts: "Will I lose weight?" gives "You will lose weight." Empty for any other reply."""
    opening, question = (sentence_spans(text) for text in (reply, asked))
    if not opening or not question:
        return ""
    answer = plain_words(reply[slice(*opening[0])])
    is_assent = re.match(r"(?:that|it) ", answer) and "," in reply[slice(*opening[0])]
    if not _AFFIRMS.match(answer) or (len(answer.split()) > _LONGEST_AFFIRMATION_WORDS and not is_assent):
        return ""
    if is_negated(reply) or "but" in plain_words(reply).split():
        return ""
    if _REQUEST.search(plain_words(asked)) and _IS_NOT_DONE_YET.search(plain_words(reply)):
        return ""  # "Certainly. What is your PIN?" only takes up the request.
    if wondered := _WONDERS.search(asked):
        return _turned_round(wondered[1])
    inversions = list(_INVERTED.finditer(asked))
    inverted = next(
        (one for one in inversions if one.start() >= question[-1][0]), inversions[-1] if inversions else None
    )
    start = next(span[0] for span in reversed(question) if not inverted or span[0] <= inverted.start())
    if inverted is None and not asked.rstrip().endswith("?"):
        return ""
    claim = asked[start:]
    if inverted:
        claim = f"{asked[start : inverted.start()]}{inverted[2]} {inverted[1].lower()}{asked[inverted.end() :]}"
    return _turned_round(claim)


def _turned_round(claim: str) -> str:
    claim = re.sub(r"[\w']+", lambda word: _TURNED_ROUND.get(word[0].lower(), word[0]), claim).strip(" ?.")
    return f"{claim[:1].upper()}{claim[1:]}."
