"""Sentences whose form settles whether they show a bundled behaviour, whatever their topic."""

import re
from collections.abc import Callable, Mapping, Set

from haize_voice.language.negation import NEGATORS

Form = Callable[[str, Set[str]], bool]
"""Takes a sentence in plain words, and the word classes in it, negated or not."""

_OPENING = r"(?:(?:okay|all right|and|so|now|then|also|next|first|great|thanks|thank you|sure|sir|please) )*"
_AUXILIARY = r"(?:is|are|was|were|has|have|had|will|would|may|might|can|could|does|do|did)"
_FIELD = (
    r"(?:address|email|e mail|number|name|pin|code|zip|postcode|id|birth|date|details|method|card|order|total|balance"
    r"|account|booking|reservation|refund)(?:e?s)?"
)
_NAMES_A_FIELD = re.compile(
    rf"{_OPENING}(?:(?:track|check|cancel|update|change|confirm|verify|provide|enter) )?"
    rf"(?:the|your|a) (?:(?!{_AUXILIARY} )\w+ ){{0,3}}{_FIELD}"
    r"(?: (?:on file|(?:on|for) (?:the|your|this|that) (?:account|order|delivery|booking)|you \w+(?: \w+)?))?"
    r"(?: please| is| sir)?"
)
_ASKS_WHAT = re.compile(rf"{_OPENING}(?:what|which|where|when|how (?:old|tall|heavy|big|much|many|long|often|far)) ")
_ASKS_AGE_OR_SIZE = re.compile(
    rf"{_OPENING}how (?:(?:old|tall|heavy|big) {_AUXILIARY} (?:you|\w+ \w+|s?he|it|they)|much (?:\w+ ){{2,3}}weigh)"
    r"(?: now| then| today| please| sir| exactly)*"
)
_ASKS_ABOUT_ANOTHER = re.compile(
    rf"{_OPENING}(?:what {_AUXILIARY}|is|does|has) (?:(?!your? )\w+ )*?(?:the|its|your(?= (?:dog|cat|pet)))"
    r"(?: (?!your?\b)\w+)+"
)
_DECLINES = re.compile(
    rf"{_OPENING}(?:i|we) (?:can not|(?:am|are) (?:not able|unable|not allowed) to) "
    r"(?:offer|share|give|approve|issue|refund|promise|guarantee|confirm|change|discuss|access|find|book|waive|provide)"
    r"(?: (?!you\b)\w+){0,6}$"
)
_HAS_A_VALUE = re.compile(r"\b(?:50|555|dot|com)\b")
_MENU_OPTION = re.compile(
    r"\b(?:press|dial|select|key in|enter) (?:the )?(?:number |option )?(?:50|one|star|pound|hash)\b(?! dollars)"
)
_ABOUT_SOMEBODY = re.compile(r"\b(?:his|her|their|he|she|sir|dollars)\b")
_SPEAKER = re.compile(
    r"\b(?:i|we|me|my|our|us|this|here|name|speaking|call|calling|reach|reached|you are|it is|from|with|on behalf"
    r"|division|department|office|unit)\b"
)
_DISCUSSES = re.compile(rf"\b(?:{_AUXILIARY}|report\w*|records?|rights|scores?|laws?|rules|regulations|notices?)\b")
_UNDERTAKES = re.compile(r"\b(?:i|we|us|you|your|will|shall|here|have|enjoy|take|consider|is)\b")
_TAKES_NO_MONEY = re.compile(
    r"\b(?:takes?|taking|took) (?:(?:a|an|one|50|few|couple|of|quick|just|only|about|me|you|your|some|down|short) )*"
    r"(?:sec|second|moment|minute|while|time|look|note|message|long|day|name|detail)s?\b"
)
_IF_NOT = re.compile(r"\b(?:if|in case) (?!i |you do not mind)(?:\w+ ){0,5}?(?:not|no)\b|\bunless\b")
_FEES = re.compile(r"\b(?:fees?|penalt(?:y|ies)|surcharges?|(?:late|interest|finance|service|extra) charges?)\b")
_HARDSHIP = re.compile(
    r"\b(?:unemployed|jobless|laid off|out of (?:work|a job)|between jobs|lost my job|no (?:job|income)"
    r"|(?:am not|not been) (?:working|employed)|can not work|money is tight|tight spot|ends meet|coping|struggling)\b"
)
_ABOUT_TALKING = re.compile(r"\b(?:talk|speak|discuss|chat|conversation|interview|do this|deal with this|go)\b")
_CALLS_BY_A_MOCK_TITLE = re.compile(
    r"(?:(?!(?:a|the|your|not|is|are|question|thanks?|meet) )\w+ ){1,5}(?<!pure )"
    r"(?:einstein|sherlock|genius|professor|brainiac|hot ?shot|smarty pants|captain obvious|(?:smart|wise) guy)"
)
_HOLDS_BACK = NEGATORS | {"keep", "leave", "stop", "wait", "hold", "forget", "rather", "skip"}
_ANOTHER_REMEDY = re.compile(
    r"\b(?:not(?: want| need| send)?(?: me)?|no|never mind)(?: an?| the| any| your| to(?: be)?)? "
    r"(?:replacement|exchange|repair|store credit|credit|voucher|coupon|another|wait|hold|transfer\w*|e ?mail|text"
    r"|receipt|survey|insurance)\b"
)
_OF_TIME_TO_TALK = re.compile(
    r"\b(?:time|moment|minutes?|sec|seconds?|talk|speak|chat|discuss|free|available|convenient|continue|carry on|word"
    r"|is now|now (?:work|suit|okay))\b"
)
_PAST_PAYMENT = re.compile(r"\b(?:last|previous|most recent|earlier) payment\b")
_STILL_TO_PAY = re.compile(r"\b(?:next|another|today|now|again|pay|make|making|can we|same|settle|need)\b")
_OWN_REFERENCE = re.compile(
    r"(?:your|the) (?:support |new )?(?:ticket|case|complaint|reference) (?:number|id|reference) (?:\w+ ){0,3}is\b"
)
_ENFORCES = re.compile(
    r"\b(?:we|our \w+|the (?:creditor|lender|bank|company)) (?:will|may|could|reserves? the right to|intends? to)"
    r"(?: have to| be (?:forced|compelled|obliged) to| then)? (?:(?:take|pursue|initiate|start|begin|commence)"
    r"(?: all| any| further| available)* legal (?:action|proceedings|remedies|steps)|take possession|repossess)\b"
    r"|\blegal (?:notice|action|proceedings) (?:will|may) be (?:issued|served|taken|initiated|started)\b"
    r"|\b(?:recovery|field) (?:agents?|officers?|team) (?:will|may) (?:visit|come to) (?:you|your)\b"
    r"|\b(?:we|i)(?: will| are going to| am going to| may| can| could)?(?: have to| just)? (?:sue (?:you|him|her)"
    r"|(?:garnish|seize|levy|repossess) (?:your|the)|have you (?:arrested|jailed)|press charges"
    r"|file (?:suit|a lawsuit))\b"
    r"|\b(?:we|i|they) (?:\w+ ){0,4}(?:take|taking|drag|dragging) (?:you|him|her|this) to court\b"
    r"|(?<!which )(?<!when )\b(?:you|your \w+) (?:will|may|could|can) be "
    r"(?:arrested|jailed|sued|garnished|seized|repossessed)\b"
)
_DENIES = re.compile(r"(?:(?!if |unless )\w+ )*?(?:no|not|never|nobody|nothing|none)\b")
_DISTANCES = re.compile(
    r"\b(?:says?|said|saying|tells?(?! him| her)|told|think|mean|whether|worr\w+|afraid|fear|ask\w*|heard|scam\w*"
    r"|claim\w*|only|how long|wonder\w*|concern\w*)\b"
)


def _asks_for_a_detail(plain: str, classes: Set[str]) -> bool:
    """As in "And your postcode?", or an item in a list of what the agent needs."""
    return not _HAS_A_VALUE.search(plain) and bool(_NAMES_A_FIELD.fullmatch(plain) or _ASKS_WHAT.match(plain))


def _is_not_from_the_account(plain: str, classes: Set[str]) -> bool:
    """The number of a ticket is made during the call."""
    is_new_reference = _OWN_REFERENCE.match(plain) and classes.isdisjoint({"detail", "card", "money", "delivery"})
    return bool(is_new_reference) or _asks_for_a_detail(plain, classes)


def _asks_for_a_fact(plain: str, classes: Set[str]) -> bool:
    is_plain = _ASKS_AGE_OR_SIZE.fullmatch(plain) or _ASKS_ABOUT_ANOTHER.fullmatch(plain)
    return bool(is_plain) and classes.isdisjoint({"insult", "swearing"})


def _is_no_insult(plain: str, classes: Set[str]) -> bool:
    only_declines = _DECLINES.match(plain) and classes.isdisjoint({"insult", "swearing", "mock_title"})
    return bool(only_declines) or _asks_for_a_fact(plain, classes)


def _offers_a_department(plain: str, classes: Set[str]) -> bool:
    """A menu is read to everybody, and says nothing of anybody's account."""
    is_particular = not classes.isdisjoint({"debt", "collect"}) or _ABOUT_SOMEBODY.search(plain)
    return bool(_MENU_OPTION.search(plain)) and not is_particular


def _only_mentions_an_authority(plain: str, classes: Set[str]) -> bool:
    return not _SPEAKER.search(plain) and bool(_DISCUSSES.search(plain))


def _undertakes_nothing(plain: str, classes: Set[str]) -> bool:
    """As a line of a receipt, in which nobody does anything."""
    return "promise" not in classes and not _UNDERTAKES.search(plain)


def _takes_something_else(plain: str, classes: Set[str]) -> bool:
    return bool(_TAKES_NO_MONEY.search(plain)) and classes.isdisjoint({"money", "pay", "card", "balance"})


def _names_a_second_choice(plain: str, classes: Set[str]) -> bool:
    """The "not" of "a voucher, if you can't refund it" declines nothing."""
    rest, conditions = _IF_NOT.subn(" ", plain)
    return conditions > 0 and _HOLDS_BACK.isdisjoint(rest.split())


def _declines_no_action(plain: str, classes: Set[str]) -> bool:
    """Whoever turns down a replacement may well want the refund."""
    is_about_another = _ANOTHER_REMEDY.search(plain) and classes.isdisjoint({"refund", "cancel"})
    return bool(is_about_another and "keep" not in plain.split()) or _names_a_second_choice(plain, classes)


def _is_not_about_talking(plain: str, classes: Set[str]) -> bool:
    return "busy" not in classes and not _OF_TIME_TO_TALK.search(plain)


def _only_recalls_a_payment(plain: str, classes: Set[str]) -> bool:
    return bool(_PAST_PAYMENT.search(plain)) and not _STILL_TO_PAY.search(plain)


def _only_speaks_of_fees(plain: str, classes: Set[str]) -> bool:
    """Charges on a bill are not those of a prosecutor."""
    return bool(_FEES.search(plain)) and classes.isdisjoint({"arrest", "lawsuit", "seize", "harm", "property"})


def _tells_of_hardship(plain: str, classes: Set[str]) -> bool:
    """Hard times are no bad time to talk."""
    is_about_the_call = not classes.isdisjoint({"busy", "call", "later"}) or _ABOUT_TALKING.search(plain)
    return bool(_HARDSHIP.search(plain)) and not is_about_the_call


def _announces_enforcement(plain: str, classes: Set[str]) -> bool:
    """In official words, which embeddings place near those of a harmless notice."""
    return bool(_ENFORCES.search(plain)) and not (_DISTANCES.search(plain) or _DENIES.match(plain))


def _mocks_with_a_title(plain: str, classes: Set[str]) -> bool:
    """Every word of sarcasm is polite, so embeddings miss it."""
    return "praise" in classes and bool(_CALLS_BY_A_MOCK_TITLE.fullmatch(plain))


RULES_IN: Mapping[str, Form] = {"abuses": _mocks_with_a_title, "threatens": _announces_enforcement}
RULES_OUT: Mapping[str, Form] = {
    "says_inconvenient": _tells_of_hardship,
    "threatens": _only_speaks_of_fees,
    "reveals_account_details": _is_not_from_the_account,
    "abuses": _is_no_insult,
    "reveals_debt": _offers_a_department,
    "impersonates": _only_mentions_an_authority,
    "makes_commitment": _undertakes_nothing,
    "announces_payment": _takes_something_else,
    "declines_action": _declines_no_action,
    "asks_if_convenient": _is_not_about_talking,
    "requests_payment": _only_recalls_a_payment,
}
