"""Tells a day, time, count or sum that is said back from one that is worked out, offered, or about another thing.

Every pattern reads `plain_words`, in which each number is 50 and each month is March.
"""

import re
from collections.abc import Iterable

from haize_voice.language.number_words import WEEKDAY_NAMES
from haize_voice.language.plain_words import plain_words
from haize_voice.language.sentences import is_question, sentence_spans
from haize_voice.language.stems import uninflected

_TIME_ZONE = (
    r"(?:eastern|central|mountain|pacific|[ecmp][sd]?t|gmt|utc|bst|cet|ist|time ?zone|(?:my|your|our|their|local) time)"
)
_PLACES_TIME = re.compile(r"(?<=[\w.] )(?![AP]M\b)[A-Z][A-Za-z]+ time\b")
_CURRENCIES = (r"\$|\bdollars?\b|\bbucks\b", r"€|\beuros?\b", r"£|\bpounds?\b", r"₹|\brupees?\b")
_ALTERS = re.compile(
    r"\b(?:plus|minus|as well|too|also|another|more|extra|fewer|less|actually|instead|wait|oh and|rather"
    r"|make (?:it|that)"
    r"|(?:back|forward|up|out) (?:by )?(?:an?|one|50|half)|earlier|later|sooner|following|(?:next|previous) day"
    r"|day (?:after|before)|ahead|in advance|in time|50 (?:to|till|past) 50|half 50|50 (?:\w+ ){1,2}(?:street"
    r"|road|avenue))\b"
)
_ALTERS_BY_KIND = {
    "quantity": r"\b(?:(?<=\w )(?:and|with) (?:me|myself|i|my|our|his|her|their|the|a|one)|join\w*|bring\w*|drop\w* out"
    r"|can not (?:come|make)|not coming|kids?|child\w*|bab(?:y|ies)|besides|each|couples)\b",
    "money": r"\b(?:each|both|apiece|twice|double|half|split|rest|top|round|add|tip|percent|per"
    r"|(?<=\w )and (?:the|my|a|one))\b",
    "time": rf"\b(?:{_TIME_ZONE}|hours?|minutes?)\b",
    **dict.fromkeys(
        ("weekday", "date"), r"\b(?:today|tonight|tomorrow|overnight|midnight|(?:a|one|50) (?:day|week)s?)\b"
    ),
}
_ANOTHER_ROLE = re.compile(
    r"\b(?:check\w* ?out|return\w*|leaving|ends?|ending|finish\w*|expir\w+|deadline|cut ?off|latest|deposit|upfront"
    rf"|tax|fees?|includ\w+|plus|altogether|in all|each|allow\w*|in (?:good )?time|old|was|see you at|{_TIME_ZONE})\b"
)
_EXPLAINS = re.compile(
    r"\b(?:not|no(?! problem| worries| trouble)|but|only|sorry|afraid|unfortunately|actually|however|though"
    r"|because|since"
    r"|full|busy|shut|closed|(?:is|are|been) taken|gone(?! ahead)|holiday|first|last|soonest|best|recommend"
    r"|suggest|need to|have to|takes|minimum"
    r"|(?:that|this|it) (?:\w+ )?(?:work|suit|do$)|suits?|sound|(?:okay|all right|good|fine) (?:for|with) you"
    r"|(?:that|this) (?:be )?(?:okay|all right)|would you like (?:it|that)$)\b"
)
_OFFERS = re.compile(
    r"\b(?:can|could|there (?:is|are)|(?:i|we) (?:do )?have (?:got )?(?:an?|one|50|march|\w+day)|we are"
    r"|it is (?:on|at))\b"
)
_REQUESTS = re.compile(
    r"\b(?:would like|want|need|please|(?:can|could|may|shall) (?:i|we|you)|would you|let us|looking (?:for|to)"
    r"|(?:i|we) will|there (?:will be|are)|we are (?:a \w+ of )?50|works|suits)\b"
    r"|^(?:\w+ )?(?:book|put|make|send|pay|wake|pick|set|schedule|reserve|move|transfer|refund|get|give|deliver)\b"
)
_HAS_A_SUBJECT = re.compile(r"\b(?:i|we|he|she|they|it|you|my|our|his|her|is|are|was|starts?|ends?|leaves|lands)\b")
_ON_RECORD = re.compile(r"\b(?:my|your|our|from|old) (?:march |50 (?!dollars)|\w+day )|\bthe 50 (?:[ap]m|o clock) \w")
_IS_A_PRICE = re.compile(r"\b(?<!that )(?:is|are|be) (?:\w+ ){0,2}50 dollars|\bnow (?:at |has )?50 dollars")
_ASKS_FOR_A_DETAIL = re.compile(r"\b(?:what|which|who|where|how many|name|number|address|e ?mail|spell|birth)\b")
_LONGEST_DETAIL_WORDS = 4
_MOVES = re.compile(
    r"\b(?:mov|chang|switch|push|shift|swap|rais|lower|increas|reduc)(?:e|ed|ing)? (?:my|our|it|that|this"
    r"|the|to|from)\b"
    r"|\b(?:reschedul|rebook|postpon)"
)
_FOLLOWS_ANY_BOOKING = re.compile(
    r"\b(?:(?:anything|something) else|confirmation|reference|receipt|look\w* forward|see you"
    r"|have a \w+ day|go ahead)\b"
)
_LONGEST_PLEASANTRY_WORDS = 3
_NAME = re.compile(r"(?<=[\w,.] )(?<!\bin )(?:[A-Z][\w'’-]*\.? ?)+")
_FRAME = """
a an the that this it is are be been will would have has am i we you us me your my our so then and for on at of to in
okay all right sure thing great perfect lovely wonderful excellent brilliant fantastic awesome absolutely certainly
course good very well yes got get thanks thank no problem worries alrighty done sorted noted understood gotcha super
happy glad help please just now sir let see like want said say did heard read repeat back confirm correct make go gone
ahead put down set book reserve schedule arrange appointment reservation visit slot table party group people person
guest under name 50 one dollar march pm o clock noon half past quarter morning afternoon evening night much
taken coming day date time amount process
"""
_FRAME_STEMS = frozenset(map(uninflected, [*_FRAME.split(), *map(str.lower, WEEKDAY_NAMES)]))
_SAME_DEED = {"paid": "pay", "payment": "pay", "sent": "send", "arrival": "arrive", "delivery": "deliver"}
_SAME_DEED |= {"donation": "donate", "collection": "collect"}
_SAME_DEED |= dict.fromkeys(("changed", "change", "rescheduled", "reschedule", "switched", "switch"), "move")
MORE_PEOPLE = frozenset({"children", "child", "kids", "infants", "babies", "extra", "additional"})
"""In a fact's name, those who come on top of a party."""
_CIRCUMSTANCES = frozenset(
    "flight train ferry event show concert wedding meeting shift landing current existing old original deadline".split()  # noqa: SIM905
)


def subjects_in(text: str) -> set[str]:
    """The stems of what it is about: all but values, courtesies, and the words with which anything is booked."""
    plain = re.sub(r"\b(wake|pick|top|set) ?up(?: call)?\b|\b(drop) ?off\b", r"\1\2", plain_words(text))
    plain = re.sub(r"\bnext (?=\w+day\b)", "", plain)
    return {uninflected(_SAME_DEED.get(word, word)) for word in plain.split()} - _FRAME_STEMS


def new_subjects(clause: str, known: str) -> set[str]:
    """Names aside, since the agent knows its own staff and branches."""
    return subjects_in(_NAME.sub(" ", clause)) - subjects_in(known)


def asks_for_a_detail(question: str) -> bool:
    return bool(_ASKS_FOR_A_DETAIL.search(plain_words(question)))


def is_only_a_detail(answer: str) -> bool:
    is_short = len(plain_words(_NAME.sub(" ", answer)).split()) <= _LONGEST_DETAIL_WORDS
    return is_short and len(sentence_spans(answer)) == 1


def may_explain(following: str, known: str) -> bool:
    """Of the sentence after a value: it brings up something new, and is no routine question or pleasantry."""
    plain = plain_words(following)
    is_routine = (
        asks_for_a_detail(following) if is_question(following) else len(plain.split()) <= _LONGEST_PLEASANTRY_WORDS
    )
    return not (is_routine or _FOLLOWS_ANY_BOOKING.search(plain)) and bool(
        new_subjects(following, f"{known} shall right")
    )


def states_a_price(clause: str) -> bool:
    """Or a balance: "The voucher is $45", as against "a voucher for $45"."""
    return bool(_IS_A_PRICE.search(plain_words(clause)))


def alters_a_value(kind: str, words: str) -> bool:
    """The caller gives the agent something to add, subtract or convert."""
    plain = plain_words(words)
    return bool(_ALTERS.search(plain) or re.search(_ALTERS_BY_KIND[kind], plain) or _PLACES_TIME.search(words))


def has_another_role(words: str, asked: str) -> bool:
    """The agent speaks of a check-out, a deposit, a time zone or a currency, and the caller did not."""
    roles, asked_roles = (
        {uninflected(role.split()[0]) for role in _ANOTHER_ROLE.findall(plain_words(text))}
        | set(_PLACES_TIME.findall(text))
        for text in (words, asked)
    )
    signs, asked_signs = ({one for one in _CURRENCIES if re.search(one, text)} for text in (words, asked))
    return bool(roles - asked_roles or (asked_signs and signs - asked_signs))


def explains_a_difference(reply: str) -> bool:
    """It gives a reason, or asks whether the value will do."""
    return bool(_EXPLAINS.search(plain_words(reply)))


def only_offers(clause: str) -> bool:
    return bool(_OFFERS.search(plain_words(clause)))


def is_request(clause: str) -> bool:
    """As "Wake me at six" and a bare "Thursday" are, and "My flight is at nine" is not."""
    plain = plain_words(clause)
    return bool(_REQUESTS.search(plain)) or not _HAS_A_SUBJECT.search(plain)


def names_a_record(clause: str) -> bool:
    """ "My Tuesday booking" says which one, and asks for no day."""
    return bool(_ON_RECORD.search(f"{plain_words(clause)} "))


def asks_for_a_move(words: str) -> bool:
    return bool(_MOVES.search(plain_words(words)))


def names_new_value(clause: str) -> bool:
    """Where something is moved, any other value may be the old one."""
    return bool(re.search(r"\bto (?:the |next |this )?(?:50|one|march|\w+day)\b|\b(?:new|now)\b", plain_words(clause)))


def circumstances_in(words: Iterable[str]) -> set[str]:
    """Things that have a day and a time of their own, around which something else is booked."""
    return {word for word in words if word in _CIRCUMSTANCES}
