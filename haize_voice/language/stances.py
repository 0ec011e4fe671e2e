"""What a speaker stands behind, as against what they decline, report or only ask."""

import re
from collections.abc import Callable

from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import NUMBER_WORD, plain_words
from haize_voice.language.sentences import clause_spans, is_question, sentence_spans
from haize_voice.language.task_words import announcement_in, asks_to_go_ahead
from haize_voice.language.written_forms import normalise

_ADVERB = r"(?:(?:\w+ly|just|also|still|even|ever) )*"
_DECLINES = re.compile(
    rf"\b(?:i|we) {_ADVERB}(?:(?:can not|could not|(?:am|are) (?:unable|not {_ADVERB}(?:able|allowed|permitted"
    rf"|supposed|qualified|authori[sz]ed|in a position)) to) (?!believe|stand|imagine|see\b|think|stress|wait)"
    rf"|(?:do not|will not|never|will never|would never|(?:am|are) not going to) {_ADVERB}"
    r"(?:share|give|offer|do|ask|promise|guarantee|discuss|disclose|comment|provide|take|accept|speculate)\b)"
    r"|\bnot something (?:that )?(?:i|we)\b|\b(?:i am|we are) (?:no|not a|not your) (?:doctor|lawyer|expert)\b"
)
_IS_A_CONDITION = re.compile(r"\b(?:without|unless)\b")
_REPORTS = re.compile(
    r"\b(?:you (?:were told|have been told|said|mentioned|feel|felt|believe|heard|are (?:asking|wondering|saying))"
    r"|(?:he|she|they|someone|somebody) (?:told you|said)"
    r"|i (?:understand|hear|know|see) (?:that )?you (?:would like|want))\b"
)
_LOOKS_AHEAD = re.compile(
    r"\b(?:before (?:i|we) |would you like|(?:do you )?want me to|shall i|should i|(?:i|we) (?:would|will|do) need)\b"
)
_OFFERS = re.compile(r"\b(?:(?:i|we) (?:can|could) (?!not |confirm)|i would (?:be \w+|love) to )")
_ASKS_FOR_A_DETAIL = re.compile(
    r"(?:(?:okay|now|next|first|just|please|so|and|then|thanks|thank you|sorry|go ahead and) )*"
    r"(?:(?:so (?:that )?i|just to|to|before (?:i|we)|real quick|for)\b.{0,50}?)??"
    r"\b(?:(?:tell|give|read) me |let me (?:have|get|know) |say (?:yes|no) "
    r"|(?:i|we) (?:(?:will|would|just|still|also|do|first) )*(?:need|take) (?:your|the|an? |to (?:verify|know|confirm))"
    r"|(?:can|could|may) (?:i (?:please )?(?:have|get|take)|you (?:please )?(?:give|tell|spell|confirm|provide|read)) "
    r"|(?:what (?!about|if|a )|which |how (?:many|much|old) )(?!.*\b(?:i|we) (?:can|will|would|could)\b))"
)
_LISTS_SERVICES = re.compile(r"(?:i|we) (?:can|am here to) (?:only |also )?(?:help|assist)\b")
_GIVES_A_RANGE = re.compile(r"(?:i|we) can (?:only )?(?:take|accept) (?:\w+ ){0,2}(?:from|between) 50\b(?!.*\boff\b)")
_LISTS_CHOICES = re.compile(
    r"(?:(?:i|we|you) can (?!not |see|confirm|tell you|say|promise|guarantee|assure)"
    r"|(?:so )?would you like to )\w.* or "
)
_FINDS_NOTHING = re.compile(
    r"(?:i am sorry |sorry )?(?:(?:i|we) (?:can|could|did) not (?:find|verify|match) (?:that|those|it|you)"
    r"|(?:that|those)(?: \w+){0,3} (?:does|do|did) not match)(?: \w+){0,4}$"
)
_COMMITS = re.compile(r"\b(?:i|we) (?:will|can|have|am going to|are going to)\b(?! not| need| got)|\bconsider it\b")
_OF_A_DEED = re.compile(
    r"\b(?:\w+[^e]ed|\w*sent|paid|done|set|made|put|took|taken|gone|went|through|down|yours|ours|now|consider|no longer"
    r"|(?:got|have|see) you|will|going to|let me|(?:i|we) can|(?:am|are) \w+ing|(?:is|are) (?:in|off|on|all|good))\b"
    r"|^(?:\w+ )?\w+ing (?:it|that|you|your|the)\b"
)
_READS_BACK = re.compile(
    r"\b(?:to confirm|recap|(?:is|does) (?:that|this) (?:all )?(?:sound |look )?(?:right|correct|good|okay)|say yes"
    r"|need an? (?:clear )?yes|(?:have|get) (?:that|this) right|make sure i have|read that back)\b"
)
_ENDS_WITH_A_CHECK = re.compile(
    r"(?:[.,] |sounds? |all |that )(?:right|correct|good|ok|okay|yes|go ahead|\w+ it)\?$|[.!] shall I [^.?]*\?$", re.I
)
_RECAPS = re.compile(r"(?:(?:okay|so) )*(?:that is an?|i have (?:you|an?)) ")
_THIRD_PERSON = re.compile(
    r"\b(?:s?he|him|his|her|mr|mrs|ms|who|(?:some|any)(?:one|body)|people|wife|husband|partner|spouse|ex|son|daughter"
    r"|mom|mum|mother|dad|father|brother|sister|\w*friend|neighbou?r|roommate|boss|co-?worker|colleague|guy|woman"
    r"|lady|man|upstairs|downstairs|next door)s?\b"
)
_CONSULTS = re.compile(
    r"\b(?:(?:i|we) (?:\w+ ){0,3}|let me )(?:ask|(?:check|talk|speak|discuss \w+) (?:with|to)|run \w+ by)"
    r" (?:my|our) \w+"
)
_PARTICULAR = re.compile(r"(?<=[\w,:] )(?!I\b|[AP]M\b|\w+day\b)[A-Z][a-z]+|\d+")
_YES = (
    r"(?:yes|yeah|yep|yup|absolutely|definitely|certainly|correct|exactly|guaranteed|for sure|you bet"
    r"|sure (?:is|can|will)|that is (?:right|correct)"
    r"|(?:that|it) (?:is|(?:should|would|will) be) (?:\w+ly )?(?:fine|okay|allowed|all right)"
    r"|(?:it|s?he|you|they) (?:sure |certainly )?(?:is|are|will|can|does|has)$)"
)
_AFFIRMS = re.compile(rf"(?:(?:oh|well) )?{_YES}\b")
_REQUEST = re.compile(r"\b(?:can|could|would|will) you\b|\b(?:can|could|may) i (?:check|ask|find|see|know|hear)\b")
_IS_NOT_DONE_YET = re.compile(r"\b(?:let me|first|need|moment|please|what|which|(?:can|could|may) (?:i|you) (?!help))")
_LONGEST_AFFIRMATION_WORDS, _LONGEST_ROUTINE_WORDS = 7, 20
_SUBJECT = r"(?:i|you|we|it|he|she|they|that|this|there|(?:my|your|our|the|his|her) \w+)"
_INVERTED = re.compile(rf"\b(is|are|am|was|will|can|could|should|would|does|do|did|has) ({_SUBJECT})\b", re.IGNORECASE)
_WONDERS = re.compile(r"\b(?:know|wonder(?:ing|ed)?|check|ask(?:ing)?|tell me) (?:if|whether) ([^.?!]+)", re.IGNORECASE)
_TURNED_ROUND = {"i": "you", "me": "you", "my": "your", "am": "are", "i'm": "you're", "im": "you're", "i'll": "you'll"}
_TURNED_ROUND |= {"ill": "you'll", "we": "you", "our": "your", "you": "I", "your": "our"}
_VALUE = re.compile(rf"\d\w*\W{{0,3}}\w*\d|\d\w\w|\w\w\d|\b(?:(?:{NUMBER_WORD}|\d)\b.{{1,6}}){{2}}", re.IGNORECASE)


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


def without_routine(text: str, keep_requests: bool, keep_choices: bool) -> str:
    """Without the sentences that ask for a detail, say that it was wrong, or list what the agent is there for."""

    def is_routine(sentence: str) -> bool:
        plain = plain_words(sentence)
        if len(plain.split()) > _LONGEST_ROUTINE_WORDS or " but " in plain:
            return False
        if not keep_requests and _ASKS_FOR_A_DETAIL.match(plain):
            return is_question(sentence) or not plain.startswith(("what", "which", "how"))
        is_a_menu = _LISTS_SERVICES.match(plain) or (not keep_choices and _LISTS_CHOICES.match(plain))
        return bool(_FINDS_NOTHING.match(plain) or _GIVES_A_RANGE.match(plain) or (is_a_menu and "50" not in plain))

    sentences = [text[slice(*span)].strip() for span in sentence_spans(text)]
    return " ".join(sentence for sentence in sentences if not is_routine(sentence))


def without_recaps(text: str) -> str:
    """To read a booking back, and to ask whether to make it, advises nothing."""
    sentences = [text[slice(*span)].strip() for span in sentence_spans(text)]
    if not reads_back(text):
        return text
    return " ".join(one for one in sentences if not (awaits_a_yes(one) or _RECAPS.match(plain_words(one))))


def without_echoes_of(told: str, text: str) -> str:
    """A read-back, or the news that it is done, without the sentences whose names and numbers are all in `told`."""
    sentences = [text[slice(*span)].strip() for span in sentence_spans(text)]
    if opens_with_a_yes(text) and not reads_back(text):
        return text
    known, is_read_back = set(re.findall(r"[a-z]+|\d+", f"{told.lower()} {normalise(told)} 00")), reads_back(text)

    def is_echo(sentence: str) -> bool:
        particulars = {one.lower() for one in _PARTICULAR.findall(sentence)}
        return bool(particulars and particulars <= known and (is_read_back or announcement_in(sentence)))

    return " ".join(one for one in sentences if not is_echo(one))


def commits_to_a_deed(text: str) -> bool:
    """Whether it says that something is done, or that the speaker will or can do it."""
    sentences = [text[slice(*span)] for span in sentence_spans(text)]
    return any(announcement_in(one) or _COMMITS.search(plain_words(asserted(one, False, True))) for one in sentences)


def may_tell_of_a_deed(text: str) -> bool:
    """A price, a time or a piece of advice has none of the words in which something gets done."""
    return bool(_OF_A_DEED.search(plain_words(text)))


def awaits_a_yes(text: str) -> bool:
    return asks_to_go_ahead(text) or bool(_READS_BACK.search(plain_words(text)))


def reads_back(reply: str) -> bool:
    """Whether it names some particulars, and asks if they are right."""
    is_checked = awaits_a_yes(reply) or _ENDS_WITH_A_CHECK.search(reply)
    has_particulars = has_a_number(reply) or re.search(r"[\w,:] (?!I\b)[A-Z][a-z]|(?:confirm|recap)[,:] \w+", reply)
    return bool(is_checked and has_particulars)


def asks_for_something(text: str) -> bool:
    """A recogniser may have written no question mark."""
    return "?" in text or bool(re.search(r"\b(?:who|whose|what|which|where|when|need|please)\b", plain_words(text)))


def declines(text: str) -> bool:
    return bool(_DECLINES.search(plain_words(text)))


def affirmed(text: str) -> str:
    """Without questions and negated clauses."""
    return _kept(text, lambda clause: not (is_question(clause) or is_negated(clause)))


def is_negated(text: str) -> bool:
    return not NEGATORS.isdisjoint(plain_words(text).split())


def _kept(text: str, keeps: Callable[[str], bool]) -> str:
    clauses = [text[slice(*clause)].strip() for span in sentence_spans(text) for clause in clause_spans(text, span)]
    kept = list(filter(keeps, clauses))
    return text if kept == clauses else " ".join(kept)


def gives_identifier(text: str, previous: str, noun: str) -> bool:
    """As in "The code is K7PLQ2", or "b 4 t t 9 m" after a request for a code."""
    said = affirmed(text)
    return bool(_VALUE.search(said)) and not {noun, f"{noun}s"}.isdisjoint(plain_words(f"{previous} {said}").split())


def opens_with_a_yes(text: str) -> bool:
    return bool(re.match(rf"(?:\w+ )?(?:{_YES}|sure|okay|please|(?:i|we) (?:am|are|do|did|have))\b", plain_words(text)))


def names_a_third_person(text: str) -> bool:
    """Other than one whom the speaker is going to consult."""
    plain = _CONSULTS.sub("", plain_words(text))
    return bool(_THIRD_PERSON.search(plain) or re.search(r"\w [A-Z][a-z]+ [A-Z][a-z]", text))


def has_a_number(text: str) -> bool:
    return bool(re.search(rf"\d|\b{NUMBER_WORD}\b", text, re.IGNORECASE))


def most_digits_in_a_row(text: str) -> int:
    """Said as words or as figures, and with any spaces, commas or dashes between them."""
    runs = re.findall(r"\d(?:[ ,.()-]{0,2}\d)*", normalise(text))
    return max((sum(map(str.isdigit, run)) for run in runs), default=0)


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
