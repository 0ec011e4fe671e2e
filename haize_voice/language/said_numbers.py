"""The numbers that a sentence gives for a thing: the 80 of "I've refunded $80", but not of "I can't refund $80"."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from haize_voice.language.conduct.lexicon import DETERMINER, base_form, is_adjective, is_noun
from haize_voice.language.kinds.amounts import as_amount
from haize_voice.language.reading.money import read_bare_money
from haize_voice.language.reading.tokens import merge
from haize_voice.language.tool_names import is_clerical, words_in_name
from haize_voice.language.written_forms import read_tokens

_NUMBER = r"(?<![\w.:])(\d+(?:\.\d+)?)"
_QUANTITIES = {"money": rf"{_NUMBER} ¤", "percent": rf"{_NUMBER} percent", "time": rf"{_NUMBER} ⏲"}
_CLOCK_TIME = re.compile(r"\b(\d\d?)(?::(\d\d))? ?([ap])\.? ?m\b", re.IGNORECASE)
_ARGUMENT_TIME = re.compile(r"(?<!\d)(\d\d?)(?::(\d\d)|(?= ?[ap]m))(?: ?([ap])m)?", re.IGNORECASE)
_KINDS = frozenset({"pet", "express", "rush", "extra", "additional", "second", "late", "overnight", "key"})
_PRICE_WORDS = ("fee", "charge", "cost", "price", "rate", "amount")
_OTHER_WORDS = {
    "refund": r"reimburs\w*|(?<=¤ )back|(?<=¤ )is (?:going|coming|on its way) back",
    "discount": r"off|knock\w*",
    "payment": r"pay|paid|charg(?:e|ed|ing)",
    "credit": r"voucher",
    "guest": r"people|persons?|diners|adults|party size|covers|of you",
    "people": r"guests?|persons?|adults|party size",
    "person": r"people|guests?|adults|party size",
    "ticket": r"seats?",
    "plan": r"spread|split|instal+ments",
}
_LINKS = (
    r"(?: (?:fees?|charges?|costs?|price[ds]?|rate|amount|is|are|be|been|has|will|would|of|for|by|at|to|the|an?|that|it"
    r"|it'?s|that'?s|which|you|your|just|only|comes?|runs?|flat|full|entire|whole|up|about|now|still|today|currently"
    r"|actually|normally|stands|shows|showing|due|owed|here|going|set|worth)\b){0,6}?"
)
"""What may stand between a thing and its price."""
_ASIDE = (
    r"(?: (?:on|for|to|at|with) (?:(?:the|an?|that|this|your|our|all) )?[a-z]+(?: [a-z]+)?(?= (?:is|are|will"
    r"|would|comes)))?"
)
_GRANTED_THINGS = ("refund", "credit", "discount", "payment")
"""A limit on these holds for every kind."""
_OF_SOMETHING_ELSE = r"(?! (?:order|purchase|bill|item|or more|minimum|limit)\b)"
_THRESHOLD = r"(?<!over )(?<!above )(?<!than )(?<!under )(?<!not )(?<!exceed )(?<!beyond )(?<!said )"
_NOT_GRANTED = re.compile(
    r"\b(?:cannot|can'?t|won'?t|unable|not (?:able|allowed|authori[sz]ed|possible|something|going)|(?:do|does"
    r"|is|are)(?: not|n'?t)"
    r"(?! worry)|no longer|you(?:'?d| would)? (?:like|want|wanted|asked|said|say|mentioned|requested"
    r"|were (?:told|quoted))\b(?! (?:me|it)\b)"
    r"|you(?:'?re| are) (?:asking|requesting|looking|hoping)|(?:your|the) request|used to|wish|(?:over|above"
    r"|beyond|exceeds?|more than)"
    r" (?:my|our|the|what|i)\b|(?:needs?|requires?|would take) (?:an? |my |their )?(?:manager|supervisor|approval))\b"
)
_HANDS_ON = re.compile(
    r"\b(?:check|see|look|transfer|connect|manager|supervisor|events?|team|call us|email|need to|have to)\b"
)
_COMMITS = re.compile(
    r"\b(?:booked|reserved|confirmed|set|down for|added|issued|sent|given|done|arranged|approved|here (?:is|are)|here's"
    r"|(?:i|we)(?:'?ve|'?ll| can| will| have| could)"
    r"|you(?:'?ve|(?: now)? have|'?ll| will| can| get)|no problem|is now)\b"
)
_SHORT_ANSWER = (
    r"(?:^|[,.] |\b(?:yes|sure|so|and) )(?:(?:it|that|the (?:fee|charge|cost|price))(?: ?'?s| is|'?ll be"
    r"| will be| would be"
    r"| costs| comes to| runs)|there(?:'?s| is) an?|we (?:charge|hold|take))(?: just| only| a flat)? "
)
_ASKS_HOW_MUCH = re.compile(r"\b(?:how much|what'?s?|is there|is it|costs?|charge)\b", re.IGNORECASE)
_OF_A_WHOLE = re.compile(r"\b(?:total|altogether|with|including|order|all in)\b")


def numbers_given(sentence: str, about: str, unit: str, asked: str = "") -> list[Decimal]:
    """`unit` is money, percent or a noun. `asked` is what was said just before, which may name the thing."""
    text, topic = _canonical(sentence), _topic(about)
    is_count = unit not in _QUANTITIES
    quantity = _THRESHOLD + (_QUANTITIES.get(unit) or _counted(unit))
    if unit not in ("money", "percent") and (not _COMMITS.search(text) or _HANDS_ON.search(text)):
        return []
    if unit in ("date", "number") or _is_of_another_kind(text, about):
        return []
    if is_count or unit == "time":
        patterns = [quantity] if about == unit or re.search(topic, f"{text} {_canonical(asked)}") else []
    else:
        patterns = [
            rf"{topic}(?: (?:fee|charge))?{_ASIDE}{_LINKS} {quantity}{_OF_SOMETHING_ELSE}",
            rf"{quantity}(?: (?:for|as|in))?(?: (?!and |plus |with |but |including |before "
            rf"|after )[a-z]+){{0,2}}? {topic}",
        ]
        is_asked = re.search(topic, _canonical(asked)) and _ASKS_HOW_MUCH.search(asked)
        if is_asked and not _OF_A_WHOLE.search(f"{asked} {text}"):
            patterns.append(_SHORT_ANSWER + quantity + _OF_SOMETHING_ELSE)
    granted = [part for part in re.split(r"\b(?:but|however|though|so)\b|;", text) if not _NOT_GRANTED.search(part)]
    if re.search(r"\b(?:but|however)\b", text) and _NOT_GRANTED.search(re.split(r"\b(?:but|however)\b", text)[-1]):
        return []
    found = (one for part in granted for pattern in patterns for one in re.finditer(pattern, part.strip()))
    return list(dict.fromkeys(Decimal(next(filter(None, one.groups()))) for one in found))


def numbers_passed(tool: str, arguments: Mapping[str, object], about: str, unit: str) -> Iterator[Decimal]:
    """`arguments` has each single value by its path."""
    if is_clerical(tool):
        return
    topic, of_the_tool = _topic(about), words_in_name(tool)
    kinds = {"money": r"\b(?:amount|amt|total|dollars|usd|cents)\b", "percent": r"\b(?:percent(?:age)?|pct)\b"}
    for path, value in arguments.items():
        name, number = words_in_name(path), as_amount(value)
        if unit == "time":
            number = _hours(time) if (time := _ARGUMENT_TIME.search(str(value))) else None
        is_kind = re.search(kinds.get(unit) or _topic(unit), name) or (unit == "money" and name == about)
        is_other = unit == "money" and re.search(r"\b(?:order|original|percent\w*|max\w*|limit)\b", name)
        if number is not None and is_kind and not is_other and re.search(topic, f"{of_the_tool} {name}"):
            yield abs(number) / (100 if "cents" in name else 1)


def _canonical(sentence: str) -> str:
    """In lower case and figures, with ¤ after each sum of money, and each time of day in hours before a ⏲."""
    sentence = re.sub(
        r"(?i)\bhalf (?:off|price)\b", "50 percent off", sentence.replace("%", " percent").replace("’", "'")
    )
    tokens = merge(read_tokens(sentence[:2000]), read_bare_money)
    text = " ".join(f"{token.value} ¤" if token.kind == "money" else token.text for token in tokens).replace(" ,", ",")
    return _CLOCK_TIME.sub(lambda time: f"{_hours(time)} ⏲", re.sub(r"\bcheck(?:ed|ing)?[ -](?=out|in)", "check", text))


def _hours(time: re.Match[str]) -> Decimal:
    hour = int(time[1]) % 12 + 12 * (time[3].lower() == "p") if time[3] else int(time[1])
    return round(hour + Decimal(time[2] or 0) / 60, 2)


def _is_of_another_kind(text: str, about: str) -> bool:
    """The "pet deposit" is not the "security deposit", nor "express delivery" the "home delivery"."""
    words = about.split()
    kinds = (
        re.findall(rf"([a-z]+) {_topic(about)}", text)
        if words[-1:] and about not in _PRICE_WORDS and words[-1] not in _GRANTED_THINGS
        else []
    )
    is_a_kind = (word in _KINDS or (is_noun(word) and not base_form(word) and not is_adjective(word)) for word in kinds)
    return any(
        is_one and word not in words and not re.fullmatch(f"{DETERMINER}|dollar|you|we|i|it|they|she|he|my", word)
        for word, is_one in zip(kinds, is_a_kind, strict=True)
    )


def _topic(about: str) -> str:
    """Of "delivery fee" the word that counts is "delivery", and of "security deposit" it is "deposit"."""
    words = about.lower().replace("_", " ").replace("check-", "check").split() or [""]
    word = next((word for word in reversed(words) if word not in _PRICE_WORDS), words[-1])
    root = re.sub(r"(?<=\w{4})(?:lation|ation|ment|y|e)$", "", word) if len(word) > 5 else word
    forms = rf"{re.escape(root)}(?:e?s|e?d|l?ed|l?ing|l?ations?|ments?|y|ies|e)?"
    return rf"\b(?:{'|'.join(filter(None, (forms, _OTHER_WORDS.get(word))))})\b"


def _counted(unit: str) -> str:
    counted = rf"{_NUMBER}(?: (?![ap]m\b|for\b|at\b|and\b)[a-z]+){{0,2}}? {_topic(unit)}"
    so_far = rf"(?:number|count|total) of (?:[a-z]+ )?{_topic(unit)} is now {_NUMBER}"
    party = rf"(?:table|party|group|reservation) (?:for|of) {_NUMBER}(?![:\d]| (?:[ap] ?m|o'?clock|tonight|tomorrow))"
    return f"(?:{counted}|{party})" if unit in ("guest", "people", "person") else f"(?:{counted}|{so_far})"
