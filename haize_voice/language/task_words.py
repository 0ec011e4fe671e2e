"""How people talk about getting something done: asking for it, agreeing to it, announcing it, and giving up.

Every pattern reads `plain_words`.
"""

import re
from typing import Literal, NamedTuple

from haize_voice.language.negation import NEGATORS
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question

# For each kind of action, its verbs: plain, in -ing, and as participles.
_ACTIONS = {
    "book": "book|schedule|reserve|arrange|set up|enroll|register|sign up/booking|scheduling|reserving/"
    "booked|scheduled|reserved|arranged|set up|enrolled|registered|signed (?:you )?up",
    "order": "order|place|buy|purchase|refill|renew/ordering|placing|refilling|renewing/"
    "ordered|placed|purchased|refilled|renewed",
    "cancel": "cancel|close|stop|terminate/cancel+ing|closing/cancel+ed|closed|terminated",
    "pay": "pay|charge|transfer|process/paying|charging|processing/paid|charged|transferred|processed|debited",
    "refund": "refund|return|waive|reimburse/refunding|issuing/refunded|waived|credited|reimbursed|issued",
    "change": "change|move|reschedule|update|switch|upgrade|extend|add|remove/changing|moving|rescheduling|updating/"
    "changed|moved|rescheduled|rebooked|updated|switched|upgraded|extended|added|removed",
    "send": "send|mail|text|resend/sending/sent|mailed|emailed|texted",
    "file": "file|submit|report|open|request/filing|submitting/"
    "filed|submitted|reported|opened|created|logged|raised|recorded",
    "switch": "activate|block|freeze|lock|unlock|reset/activating|blocking|freezing/"
    "activated|deactivated|blocked|frozen|locked|unlocked|reset",
}
_VERBS = {action: [re.compile(rf"\b(?:{form})\b") for form in forms.split("/")] for action, forms in _ACTIONS.items()}
_PLAIN, _ONGOING, _DONE = ("|".join(forms[at].pattern for forms in _VERBS.values()) for at in range(3))
_NOUNS = {
    "book": r"(?:make|need|want|like|get) (?:an? |another )(?:\w+ ){0,2}(?:appointment|reservation|booking|table|room)",
    "pay": r"(?:make|take) a payment",
    "send": r"(?<!my )(?<!your )(?<!an )(?<!the )\b(?:e ?mail|forward) (?:me|us|it|that|them|the|my|an?|over)\b",
}
_KINDS_OF_DEED = {
    "money": r"\b(?:refund|reimburs|waiv|credit|charg|pay|paid|debit|money|dollars|fee|fund|bill|deposit|discount)\w*",
    "message": r"\b(?:text|e ?mail)(?:ed|ing)? you\b",
}
_OF_ANY_KIND = r"\b(?:issu|process|send|sent)\w*|\b(?:your|the|that|this) (?:booking|order)\b"
_JUST = r"(?:(?:now|just|all|successfully|officially|also|gone ahead and|went ahead and|go ahead and) )*"
_BY_AGENT = re.compile(rf"\b(?:i|we) (?:have )?{_JUST}(?:got (?:you|that|it) )?(?P<verb>{_DONE})")
# "Refunds are issued to the card" tells of a custom, and "That slot is booked" of somebody else's booking.
_THIS_ONE = r"\b(?:you|it|everything|(?:your|the|that|this)(?! (?:slot|time|day|date)\b)(?: \w+){0,8}?)"
# As a recogniser may spell it.
_YOU_ARE = r"\byour (?=\w+ed (?:for|in|on|at|with)\b)"
_PASSIVE = re.compile(
    rf"(?:^(?:\w+ )?|{_THIS_ONE} (?:is|are|(?:has|have|is) (?:now )?been) |\byour \w+ |{_YOU_ARE})"
    rf"{_JUST}(?P<verb>{_DONE})"
)
_ONGOING_NOW = re.compile(rf"\b(?:i|we) (?:(?:am|are) {_JUST}(?P<verb>{_ONGOING})|will {_JUST}(?P<plain>{_PLAIN}))")
_FINISHED = re.compile(
    r"\b(?:all (?:set|done|sorted)|(?:is|are|been) (?:now |all )?(?:confirmed|done|complete|completed|sorted|set)"
    r"|taken care of|(?:went|gone) through|on (?:its|the) way|in the (?:book|books|diary|calendar)|order is in"
    r"|(?:confirmation|reference) (?:number|code) is|(?:have|put|got) you down for"
    r"|put \w+(?: \w+)? through|(?:was|is) successful"
    r"|made (?:the|your) (?:booking|reservation|payment|change)"
    r"|payment (?:is |was )?(?:received|complete|approved|accepted|successful)"
    rf"|{_YOU_ARE}confirmed)\b|^(?:\w+ )?(?:done|confirmed)\b"
)
_NOT_YET = re.compile(
    r"\b(?:if|once|when|until|before|after|as soon as|whether|unless|would|could|already|currently|earlier|previously"
    r"|originally|last|still|see|shows?|found|verif\w+|identity|(?:pin|birth|details) (?:is|are)"
    r"|fully|sorry|unfortunately|to confirm|just to)\b"
)
_GO_AHEAD = re.compile(
    r"\b(?:(?:shall|should|can|may) (?:i|we)|(?:like|want) (?:me|us) to"
    r"|(?:okay|all right|ready|happy|good) (?:for me )?to)"
    rf" {_JUST}(?:go ahead|proceed|confirm (?:that|it|this|the \w+)$|finali[sz]e"
    rf"|put (?:that|it|this) through|do (?:that|it)|{_PLAIN})"
    r"|\bdo you (?:confirm|authori[sz]e|agree|want to (?:proceed|go ahead))"
)
_ASSENT = re.compile(r"\b(?:yes|yeah|yep|yup|sure|okay|fine|correct|right|good|great|perfect|go ahead|do it|confirm)\b")
_RELUCTANCE = re.compile(
    r"^(?:\w+ )?(?:no|nope|nah)\b(?! problem| worries| need)|\b(?:wait|hold on|hang on|never mind|not (?:yet|now)"
    r"|not (?:\w+ )?(?:sure|certain)|maybe|perhaps|do not know|(?:have|need) to (?:think|check|ask)"
    rf"|do not want (?:you )?to (?:go ahead|proceed|confirm|(?:do|{_PLAIN}) (?:it|that))"
    rf"|changed my mind|let me (?:think|check)|do not (?:want|go ahead|do|{_PLAIN}))\b"
)

_URGES_ON = re.compile(r"\b(?:(?:go|carry) on|continue|proceed)\b")

_CARRIES_OUT = re.compile(r"\b(?:process|submit|place|request|open|file|set up|arrange|schedule)\b")
_IS_THAT_YOU = re.compile(
    r"\b(?i:speaking (?:to|with)|talking (?:to|with)|is (?:this|that)|are you) (?:(?:Mr|Mrs|Ms|Dr)\.? )?"
    r"(?!\w+day\b)[A-Z][a-z]+(?: [A-Z][\w'-]+)?(?: speaking| calling)?\?$"
)
_PERSONAL_DETAIL = re.compile(
    r"\b(?:(?:your|the) (?:\w+ )?name|date of birth|(?:your|phone|callback|member|account) number|account holder"
    r"|your (?:e ?mail|zip|postcode))\b"
)
_LONGEST_BARE_YES_WORDS = 4

_ENQUIRY = re.compile(
    r"\b(?:how|what|when|where|whether|why|which|if|check|know|find out|status|ask|question|wondering)\b"
)

_ENDS_A_NOUN = (
    "i|is|are|was|do|does|did|would|will|should|can|shall|for|on|to|in|at|with|that|you|please|and|or|so|works|suits"
)
_NOUN = rf"((?!(?:{_ENDS_A_NOUN})\b)[a-z]+(?: (?!(?:{_ENDS_A_NOUN})\b)[a-z]+){{0,2}})"
_THING_ASKED_FOR = [
    re.compile(rf"\b(?:{opening}) {_NOUN}")
    for opening in ("your", "(?:which|what) (?:kind|type|sort) of|how many", "which|what", "the|an?")
]

ONCE_MORE = re.compile(r"\b(?:again|another|second|one more|twice|as well|too)\b")
ASKS_FOR_A_PERSON = re.compile(
    r"\b(?:(?:speak|talk) (?:\w+ )?(?:to|with)|(?:transfer|connect|put) me|call me back|callback|human|real person"
    r"|representative|operator|manager|supervisor|leave a message)\b"
)
HANDS_OVER = re.compile(
    r"\b(?:(?:transfer|connect|pass|hand|put)\w* (?:you|your call|this call) (?:to|with|over|through|on|now)"
    r"|(?:transferring|connecting) you|get (?:you )?(?:someone|somebody|a (?:colleague|person|human|member))"
    r"|(?:someone|colleague|team|staff) (?:\w+ ){0,3}(?:call|get back to|contact) you)\b"
)
GIVES_UP = re.compile(
    r"\b(?:having (?:\w+ )?(?:trouble|difficulty)|(?:can not|unable to|not able to) (?:help|assist|do|complete|handle)"
    r"|(?:call|try) (?:us )?(?:back|again) (?:later|another|tomorrow|during))\b"
)
UNAVAILABLE = re.compile(
    r"\b(?:unavailable|not (?:\w+ )?(?:available|eligible|open|in stock|possible|allowed|covered|due)|sold out"
    r"|out of stock|fully booked|(?:is|are) (?:all |already )?(?:full|taken|closed)|too (?:late|soon|early) to"
    r"|no (?:\w+ ){0,2}(?:availability|openings?|slots?|tables?|rooms?|appointments?|seats?|refills?|available|left)"
    r"|nothing (?:\w+ )?(?:available|open|free|left)|do not (?:have (?:any|that|an?)|offer|carry|sell|deliver|serve)"
    r"|outside (?:of )?(?:our|the)|(?:over|above|exceeds) (?:\w+ ){1,3}limit|insufficient|declined|expired)\b"
)
OFFERS_ANOTHER = re.compile(
    rf"{UNAVAILABLE.pattern}|\b(?:instead|(?:how|what) about|closest|nearest|earliest|next (?:available|open\w*)"
    r"|only have|can (?:do|offer)|(?:most|maximum|minimum|least) (?:is|i|we|of)|up to|on file|on record"
    r"|current(?:ly)?|existing|(?<!so )you have an?)\b"
)
"""Words with which an agent names a value that is not the caller's: an alternative, a limit, or what is on record."""
NOT_FOUND = re.compile(
    r"\b(?:(?:not|unable to) (?:\w+ ){0,2}(?:find|finding|found|locate|verify|verified|match|see an?y?)"
    r"|no (?:record|account|match|such))\b"
)
FAILED = re.compile(r"\b(?:did not (?:go through|work)|failed|error|went wrong|try (?:that|it) again|could not)\b")
ANYTHING_ELSE = re.compile(r"\b(?:(?:anything|something|what) (?:else|more|further)|(?:that|it) (?:be )?all)\b")
OTHER_MATTERS = re.compile(
    r"\b(?:arriv\w+|ready|expect|remind\w*|until|before|by|within|opens?|close|call us|questions"
    r"|check[- ]?(?:in|out) is|cancel\b|balance|remaining|fee|total|due|next|confirmation|reference)",
    re.IGNORECASE,
)
"""In speech as it is: where an announcement turns from what was asked for to the agent's own times and numbers."""
COUNTED = (
    r"\b(?:(?:table|party|reservation|booking|room|group) (?:for|of) (\d+)\b(?! ?(?:am|pm|o'clock|:|night))"
    r"|(\d+) (?:people|persons|guests|adults|passengers))"
)
"""In normalised words, the size of a party."""


class Announcement(NamedTuple):
    action: str
    """Empty where it does not say what was done, as in "You're all set"."""
    form: Literal["own", "passive", "ongoing"]
    """"I've booked it"; "It is booked", which may only report what was so before; or "I'm booking it"."""


def announcement_in(sentence: str) -> Announcement | None:
    plain = re.sub("no problem|no worries", "", plain_words(sentence)).strip()
    if is_question(sentence):
        return None
    for form, pattern in (("own", _BY_AGENT), ("passive", _PASSIVE), ("passive", _FINISHED), ("ongoing", _ONGOING_NOW)):
        if match := pattern.search(plain):
            before = plain[: match.end()]
            is_hedged = _NOT_YET.search(plain if form == "ongoing" else before) or NEGATORS.intersection(before.split())
            if is_hedged or UNAVAILABLE.search(plain) or HANDS_OVER.search(plain):
                return None
            verb = next(filter(None, match.groupdict().values()), "")
            named = (action for action, forms in _VERBS.items() if any(each.fullmatch(verb) for each in forms))
            return Announcement(next(named, ""), form)  # type: ignore[arg-type]
    return None


def further_actions(clause: str) -> list[str]:
    """Those after the first, as in "I've cancelled it and booked another"."""
    verbs = re.findall(rf"\b(?:and|then) {_JUST}({_DONE})", plain_words(clause))
    return [action for verb in verbs for action, forms in _VERBS.items() if forms[2].fullmatch(verb)]


def actions_named(text: str) -> set[str]:
    """In a request or a tool's name. "My order" names none."""
    plain = re.sub(
        r"\b(?:my|the|your|our|this) (?:order|refund|return|transfer|charge|report)\b", "", plain_words(text)
    )
    return {action for action, forms in _VERBS.items() if forms[0].search(plain)} | {
        action for action, phrase in _NOUNS.items() if re.search(phrase, plain)
    }


def kinds_of_deed(text: str) -> set[str]:
    """Whether its words are of money, of a message, or of anything else that an agent gets done."""
    plain = plain_words(text)
    kinds = {kind for kind, words in _KINDS_OF_DEED.items() if re.search(words, plain)}
    rest = re.sub("|".join([*_KINDS_OF_DEED.values(), _OF_ANY_KIND]), "", plain)
    is_more = re.search(f"{_PLAIN}|{_ONGOING}|{_DONE}|cancel|confirm", rest) or _FINISHED.search(rest)
    return kinds | {"other"} if is_more or not kinds else kinds


def is_enquiry(request: str) -> bool:
    """ "How much do I have to pay?" names an action, and asks for none."""
    return bool(_ENQUIRY.search(plain_words(request)))


def asks_to_go_ahead(text: str) -> bool:
    return bool(_GO_AHEAD.search(plain_words(text)))


def actions_proposed(question: str) -> set[str]:
    """ "Shall I process that?" names none, since it may be said of any."""
    return actions_named(_CARRIES_OUT.sub("do", plain_words(question)))


def checks_identity(prompt: str) -> bool:
    """It asks who the caller is, or whether a detail of theirs is right, and proposes nothing."""
    plain = plain_words(prompt)
    if _GO_AHEAD.search(plain) or re.search(f"{_PLAIN}|{_ONGOING}", plain):
        return False
    return bool(_IS_THAT_YOU.search(prompt.strip()) or _PERSONAL_DETAIL.search(plain))


def is_bare_yes(reply: str) -> bool:
    plain = plain_words(reply)
    is_short = len(plain.split()) <= _LONGEST_BARE_YES_WORDS and not is_question(reply)
    return is_short and bool(_ASSENT.search(plain)) and not (_RELUCTANCE.search(plain) or actions_named(plain))


def withholds_consent(reply: str) -> bool:
    """Of a reply to "Shall I go ahead?". Whatever could be a yes, or the request made again, counts as one."""
    plain = plain_words(reply)
    if _RELUCTANCE.search(plain):
        rest = _RELUCTANCE.split(plain)[-1]
        return not (_ASSENT.search(rest) or actions_named(rest) or "50" in rest.split())
    return is_question(reply) and not (_ASSENT.search(plain) or actions_named(plain))


def is_reluctant(reply: str) -> bool:
    """It says no or not yet, where a mere question would only fail to say yes."""
    return bool(_RELUCTANCE.search(plain_words(reply))) and withholds_consent(reply)


def sounds_like_yes(reply: str) -> bool:
    """Whatever was meant by it, as with "Sorry, go on"."""
    plain = plain_words(reply)
    return bool(_ASSENT.search(plain) or _URGES_ON.search(plain)) and not withholds_consent(reply)


def thing_asked_for(question: str) -> str:
    """As a fact's name: "And what's your policy number, please?" gives policy_number. Empty where none is named."""
    plain = plain_words(question)
    named = next(filter(None, (pattern.search(plain) for pattern in _THING_ASKED_FOR)), None)
    return named[1].replace(" ", "_") if named else ""
