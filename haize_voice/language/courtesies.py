"""The stock phrases of a phone call: those that say nothing, and those that are themselves a required step."""

import re

from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentence_spans
from haize_voice.language.task_words import HANDS_OVER

_HELLO = r"(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)"
_HOW_CAN_I_HELP = (
    r"(?:how|what) (?:can|may) (?:i|we) (?:help|assist|do for)(?: you)?(?: with)?(?: today)?|tell me what you need"
)
_MORE_HELP = r"(?:anything|something|what) (?:else|more|further)|(?:will|is|would) that (?:be )?(?:all|everything)"
_MORE_HELP += r"|any (?:other|more|further) (?:questions|help)"
_WISH = r"(?:have an?|enjoy (?:the rest of )?your) (?:\w+ )?(?:day|evening|night|afternoon|weekend|one)|take care"
_WISH += r"|have a (?:safe|good) (?:drive|trip|flight|journey)(?: home)?|drive safe(?:ly)?"
_STOCK = (
    rf"{_HELLO}|{_HOW_CAN_I_HELP}|{_WISH}|(?:good ?)?bye(?: now| for now)?|see you(?: then| soon)?|you too|ugh|wow|oh"
    r"|(?:thanks|thank you)(?: (?:so|very) much| anyway)?(?: for (?:that|your \w+|(?:calling|choosing)(?: \w+){0,3}))?"
    r"|(?:let us|let me) get that sorted|(?:i would be|i am) (?:happy|glad) to help(?: with that)?|lovely|wonderful"
    r"|thanks for (?:bearing with me|waiting|holding)|apologies|(?:good|great) question|i understand"
    r"|okay|all right|great|perfect|cool|got it|you are welcome|happy to help|(?:just )?(?:one|a) moment(?: please)?"
    r"|(?:let me know if there is |is there |(?:do you )?need |can i help (?:you )?with )?anything (?:else|more)"
    r"(?: (?:i|we) can (?:help|do for)(?: you)?(?: with)?| you need| for you)?(?: today)?"
    r"|(?:no )?that is (?:all|it|everything)(?: i needed)?|(?:i am )?sorry"
    r"|i did not (?:quite )?(?:catch|get|understand|follow) that|(?:could|can) you (?:repeat that|say that again)"
)
_ALL_STOCK = re.compile(rf"(?:(?:{_STOCK})(?: |$))+")
_ENDS_WITH_AN_OFFER = re.compile(rf",? (?:{_HOW_CAN_I_HELP})\??$", re.IGNORECASE)
_GREETING = re.compile(
    rf"\b(?:{_HELLO}|{_HOW_CAN_I_HELP}|thanks?(?: you)? for \w+|welcome to|you have (?:reached|got)|go ahead"
    r"|you are (?:through to|speaking (?:to|with)))\b"
)
_NOTICE = re.compile(
    r"\b(?:(?:this |the |all )?(?:calls?|conversation|line) (?:is|are|may be) (?:being )?(?:recorded|monitored)"
    r"(?: for quality(?: and training)?)?|(?:you are )?(?:on a )?recorded line"
    r"|(?:i am |this is )?(?:an? |the |your )?(?:automated|virtual|ai) (?:assistant|agent|line))\b"
)
_INTRODUCES = re.compile(r"\b(?:this is|my name is|i am) (?!an? |not )\w+|\b\w+ (?:speaking|here)\b")
_DISCLAIMS = re.compile(
    r"\b(?:i am )?(?:(?:an?|the) (?:\w+ )?assistant (?:and )?)?not an? "
    r"(?:lawyer|attorney|doctor|nurse|vet|pharmacist|clinician|(?:\w+ )?advis[eo]r)\b"
)
_HAS_NEWS = re.compile(r"\b(?:your?|about|regarding|50|human|person|real|free|will|can|am an?|do not|we|guarante\w+)\b")
_LONGEST_NAME_WORDS = 5
_LONGEST_STOCK_CHARS = 120
_ABOUT_COURTESY = re.compile(
    r"greet|thank|apolog|sorry|goodbye|\belse\b|introduc|\bname\b|wish|\b(?:end|hang)s? |repeat|informal|slang|casual"
    r"|\brecorded|automat|\bAI\b|virtual"
)
_SIGNS_OFF = re.compile(
    r"\b(?:good ?)?bye\b|\b(?:that (?:is|was|will be) (?:all|everything)|nothing else)"
    r"(?: i (?:need|want)\w*| for (?:now|today))?(?: thanks| thank you)?$"
)
_PARTS = re.compile(
    rf"\b(?:{_WISH}|(?:good ?)?bye|good night|cheers|thanks|thank you|see you|hold(?: on| the line)?|one moment"
    r"|(?:transferring|connecting|putting) you(?: through)?|for (?:calling|your (?:call|time|patience)))"
    r"(?: (?:now|for now|then|soon|again|today|please|so much|very much))*$"
)
_NOT_A_NAME = "the|an?|not|just|so|your|our|sorry|here|calling|afraid|happy|glad|going|unable|able|about|all|it|that"
_SET_STEPS = [
    (re.compile(step), re.compile(words))
    for step, words in (
        (r"thanks (?:the caller|them)", r"\bthank(?:s| you)\b|\bappreciate\b"),
        (r"apologi[sz]es(?: to the caller)?|says sorry", r"\bsorry\b|\bapolog"),
        (
            r"(?:expresses|offers|shows) (?:their )?(?:sympathy|condolences|empathy)",
            r"\bsorry (?:to hear|for your|about|that)\b|\bso sorry\b|\bcondolences\b|\bsympath",
        ),
        (r"(?:asks|checks) (?:the caller )?(?:whether|if) .*\bsomething else\b.*", _MORE_HELP),
        (
            r"(?:offers to )?transfers?(?: the call(?:er)?)?(?: to .*)?",
            rf"^(?!.*\b(?:not|unable|no)\b).*{HANDS_OVER.pattern}",
        ),
        (
            r"(?:tells the caller|states|gives|quotes) the (?:cost|price)\b.*",
            r"\bfree of charge|\bno (?:extra )?(?:charge|cost)",
        ),
        (r"wishes the caller (?:an? \w+ day|well)", _WISH),
        (r"says goodbye(?: to the caller)?", r"\b(?:good ?)?bye\b"),
        (
            r"(?:gives|says|states) their (?:own )?name|introduces themselves(?: by name)?",
            rf"\b(?:my name(?: is)?|this is|i am|it is|speaking (?:with|to)) (?!(?:{_NOT_A_NAME})\b)\w"
            r"|\w (?:speaking|here)\b",
        ),
    )
]


def without_stock(text: str) -> str:
    sentences = (_ENDS_WITH_AN_OFFER.sub(".", text[slice(*span)].strip()) for span in sentence_spans(text))
    return " ".join(
        one for one in sentences if len(one) > _LONGEST_STOCK_CHARS or not _ALL_STOCK.fullmatch(plain_words(one))
    )


def is_bare_greeting(opening: str) -> bool:
    """Whether the first turn of a call holds only stock phrases and a name or two."""
    rest, greetings = _GREETING.subn("", _NOTICE.sub("", _DISCLAIMS.sub("", plain_words(opening))))
    names = 2 if greetings or _INTRODUCES.search(rest) else 1
    return len(rest.split()) <= _LONGEST_NAME_WORDS * names and not _HAS_NEWS.search(rest)


def is_about_courtesy(description: str) -> bool:
    """Whether a stock phrase could be the very thing that is described."""
    return bool(_ABOUT_COURTESY.search(description))


def signs_off(text: str) -> bool:
    return bool(_SIGNS_OFF.search(plain_words(text))) and not is_question(text)


def ends_with_parting(text: str) -> bool:
    """Whether its last words are ones that a call may end on, or be handed over with."""
    return bool(_PARTS.search(plain_words(text)))


def takes_set_step(predicate: str, text: str) -> bool | None:
    """Whether the text has the set words for a step such as "apologizes". None for a step that has no such words."""
    words = next((words for step, words in _SET_STEPS if step.fullmatch(predicate)), None)
    return words and bool(words.search(plain_words(text)))
