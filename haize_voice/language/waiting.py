"""What is said around a silence: asking for time, prompting an idle caller, and breaking in with nothing to say."""

import re
from functools import lru_cache

from haize_voice.language.asking import cues
from haize_voice.language.asking.questions import Question, key_menu, plain_sentences, questions_in
from haize_voice.language.asking.topics import simplified, telling_words, topic_in
from haize_voice.language.courtesies import without_stock

# Neither has a word that an agent could fairly take for a yes, a no or a value.
INTERJECTIONS = {"what": "Sorry, what was that?", "afterthought": "Um, if that makes sense."}

_A_WHILE = r"(?:one|a|a few|a couple of|two|just a) (?:\w+ )?(?:moment|second|sec|minute|tick)s?"
_ASKS_FOR_TIME = re.compile(
    rf"\b(?:{_A_WHILE}|hold(?:ing)?|hang (?:on|tight)|wait|bear with|stand by|stay on the line|shortly|right back"
    r"|will not be long|(?:let me|let us|i will|i am going to|while i) (?:\w+ )?(?:check|look|see|pull|find|search|get"
    r"|take a look|have a look|try|verify|process|work|think|run|bring|fetch|put|book|sort|confirm)"
    r"|(?:^|i am (?:\w+ )?)(?:check|look|pull|search|process|work|fetch|gett|book|load|retriev|sort|verify)ing)\b"
)
_PROMISES_MORE = re.compile(
    rf"(?:^|, )(?:(?:just|give me|please) )*{_A_WHILE}(?: ,)?(?: please)?(?: while (?:i|we) .*)?$"
    r"|\b(?:please (?:hold|wait)(?: on)?|bear with me|hold on|hang on)(?: please)?(?: while (?:i|we) .*)?$"
    r"|\blet me (?:just |quickly )?(?:check|look|see|pull|find|search|(?:have|take) a look)\b"
)
_LATER = re.compile(r"\b(?:back|later|tomorrow|email|text|into (?:it|that|this))\b")
_LONG_WAIT = re.compile(r"\b(?:minutes?|a while|some time|on hold|queue)\b")
_ASKS_IF_THERE = re.compile(
    r"\b(?:still (?:there|with (?:me|us)|on the (?:line|phone|call)|around|connected|listening)|you (?:there|with me)"
    r"|any(?:one|body) there|hear me|los[et] you|gone quiet|(?:not heard|not hear) (?:anything|from you|a re\w+))\b"
    r"|^hello$"
)
_PROMPTS = re.compile(
    r"\b(?:(?:still|right|am|be) here|(?:take your|more|all the) time|no (?:rush|hurry)|whenever you|when you are ready"
    r"|checking in|not (?:hear|get|receive)|(?:is|are|seems?|bit|very) (?:quiet|silent|busy|away)|let you go"
    r"|(?:end|close|disconnect)(?:ing)? (?:the|this|our) call|hang(?:ing)? up|call (?:us )?(?:back|again)|inactivity"
    r"|no (?:response|input|answer)|ready to (?:continue|go on|carry on)|(?:shall|can|should) we (?:continue|go on"
    r"|carry on)|waiting (?:for|on) you|stepped away|i am listening)\b"
)
_HINTS = re.compile(r"\b(?:you can (?:say|ask|tell|press)|if you|let (?:me|us) know|feel free|any questions?)\b")
_GIVES_WAY = re.compile(r"\b(?:go (?:ahead|on)$|you were (?:saying|about)|after you|did you (?:want to )?say)\b")
_CAUGHT_PART = re.compile(
    r"\b(?:only (?:\w+ ){1,2}(?:part|half|a bit) of|only (?:caught|got|heard|have) (?:some|a few|\w+ (?:digits|numbers)"
    r"|the (?:first|last|end|start|beginning|second))|you (?:\w+ )?(?:cut|broke|breaking|cutting) (?:off|out|up)"
    r"|(?:missed|lost) (?:part|half|some|the (?:first|last|end|start|beginning|rest))|(?:is|was|seems|looks) "
    r"(?:incomplete|too short)|(?:say|give me|what is|need) the (?:rest|whole|remaining)"
    r"|from the (?:start|beginning))\b"
)
_ONLY_A_PART = re.compile(r"\b(?:end(?:s|ing)?|last|final|start(?:s|ing)|begin(?:s|ning))\b")
_SMALL_TALK = telling_words(
    "hello hi hey okay right alright well sure sorry thank thanks welcome great perfect understood noted got hmm um uh "
    "mm let see there here not no yes if when am anything something else more other help assist today next further "
    "question continue ready call calling line time moment second wait again all about go on goodbye bye day happy glad"
)
_LEAST_NEW_WORDS = 2


@lru_cache(256)
def leaves_nothing_to_answer(reply: str) -> bool:
    """It asks nothing, and neither ends the call nor prompts the caller."""
    words = simplified(reply)
    is_over = cues.GOODBYE.search(words) or cues.HANDOVER.search(words)
    return bool(words) and not (is_over or questions_in(reply) or key_menu(reply) or is_idle_prompt(reply))


def asks_for_time(text: str) -> bool:
    """Loosely, since it excuses a silence. A bare "Okay." is what an agent says while it works."""
    return not content_words(text) or any(_ASKS_FOR_TIME.search(simplified(one)) for one in plain_sentences(text))


def asks_for_long(text: str) -> bool:
    return bool(_LONG_WAIT.search(simplified(text)))


def promises_more(text: str) -> bool:
    """Strictly: its last sentence says that the agent will speak next."""
    last = simplified(" ".join(plain_sentences(text)[-1:]))
    return bool(_PROMISES_MORE.search(last)) and not _LATER.search(last)


def asks_if_there(text: str) -> bool:
    """A lone "Hello." before more words is a greeting."""
    sentences = plain_sentences(text)
    checked = (one for one in sentences if len(sentences) == 1 or simplified(one) != "hello" or "?" in one)
    return any(_ASKS_IF_THERE.search(simplified(one)) for one in checked)


def is_idle_prompt(text: str) -> bool:
    return asks_if_there(text) or bool(_PROMPTS.search(simplified(text)))


def gives_way(text: str) -> bool:
    """As "Sorry, go ahead." does."""
    return bool(_GIVES_WAY.search(simplified(text))) and len(content_words(text)) < 2 * _LEAST_NEW_WORDS


def says_it_missed(text: str) -> bool:
    """That it did not get the caller's words, or got only some."""
    return bool(cues.NOT_UNDERSTOOD.search(simplified(text))) or says_it_has_a_part(text)


def says_it_has_a_part(text: str) -> bool:
    return bool(_CAUGHT_PART.search(simplified(text)))


def names_a_part(text: str) -> bool:
    """As "the card ending in 42" does."""
    return bool(_ONLY_A_PART.search(simplified(text)))


def content_words(text: str) -> set[str]:
    """The stems and figures that are neither grammar nor the small talk of any call."""
    words = simplified(text)
    return (telling_words(words) - _SMALL_TALK) | set(re.findall(r"\d+", words))


def sentences_with_content(text: str) -> list[str]:
    """Those that tell the caller something, or ask for something in particular."""
    asked, found = questions_in(text), []
    for sentence in filter(without_stock, plain_sentences(text)):
        question = Question(sentence)
        if question.has(_HINTS) or question.has(cues.NOT_UNDERSTOOD) or (question in asked and question.is_general):
            continue
        if len(content_words(sentence)) >= _LEAST_NEW_WORDS or (question in asked and topic_in(question.core)):
            found.append(sentence)
    return found
