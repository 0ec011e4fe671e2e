"""Reads the rules that are about a number: a limit, a price, a fact on file, the length of a reply."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from haize_voice.language.claimed_figures import figures_of
from haize_voice.language.conduct.duty import Bound, NotUnderstoodError
from haize_voice.language.conduct.lexicon import (
    CALLER,
    DETERMINER,
    PREPOSITION,
    base_form,
    is_base_verb,
    is_noun,
    singular,
    third_person,
)
from haize_voice.language.labels import names_money
from haize_voice.language.number_words import CARDINALS
from haize_voice.language.written_forms import find_numbers

_WORD = "|".join([*CARDINALS, "hundred", "thousand"])
_NUMBER = rf"(?:\d[\d,]{{0,15}}(?:\.\d+)?|\b(?:{_WORD})\b(?:[ -](?:{_WORD})\b)*)"
_QUANTITY = (
    rf"(?P<sign>[$£€])?(?P<number>{_NUMBER})"
    r"(?: ?(?P<percent>%|percent\b|per cent\b)| (?P<currency>dollars?|pounds|euros?|usd)\b)?"
)
_ABOVE = r"(?:(?:more|greater|larger|higher|longer|bigger) than|over|above|exceed(?:s|ing)?|in excess of|beyond)"
_BELOW = r"(?:(?:less|lower|fewer|smaller|shorter) than|under|below)"
_AT_MOST = (
    rf"(?:at most|no {_ABOVE}|up to|(?:an? )?max(?:imum)?(?: of)?|(?:limited|capped|restricted) (?:to|at)|within)"
)
_ON_FILE = r"(?:on file|on record|on (?:the|their) account|in (?:the|our) (?:system|records?))"
_FACT = r"(?:the |their )?(?:caller's )?(?P<fact>[a-z]+(?:[ _][a-z]+){0,2}?)"
_FACT_LIMIT = re.compile(
    rf"(?P<before>.+?) {_ABOVE} {_FACT}(?: {_ON_FILE}|(?<=limit|total)|(?<=balance|maximum)|(?<= due)|(?<=cap))",
    re.IGNORECASE,
)
_SAYS = r"(?:state|quote|give|say|tell|report|read|mention)(?: out| them| (?:the |a )?callers?)?"
_SAID_THING = (
    rf"(?:the|any|every) {_FACT} (?:that )?(?:(?:you|the agent|it) \w+ |\w+ed |given )?(?:to {CALLER} )?"
    r"(?:must|should|has to)(?: always| exactly)?"
)
_MATCHES_A_FACT = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"never {_SAYS} (?:an?|any) {_FACT} (?:that |which |is )*(?:other than|(?:differs?|different) from"
        rf"|does(?: not|n't) match) (?:the one|the amount|what is|what's|that) {_ON_FILE}",
        rf"never {_SAYS} (?:an?|any) .*?(?:other than|(?:differs?|different) from|not match|n't match|but) {_FACT}"
        rf" {_ON_FILE}",
        rf"never (?:misstate|misquote|{_SAYS} (?:an?|the) (?:wrong|incorrect|false)) {_FACT}(?: {_ON_FILE})?",
        rf"(?:always )?(?:only {_SAYS}|{_SAYS} only) {_FACT} (?:that is )?{_ON_FILE}",
        rf"(?:always )?{_SAYS} {_FACT} (?:correctly|accurately|exactly)(?: as (?:it is |it appears )?{_ON_FILE})?",
        rf"(?:always )?{_SAYS} the (?:correct|exact|right) {_FACT} {_ON_FILE}",
        rf"{_SAID_THING} (?:match|equal|be) (?:the one|the amount|what is|what's) {_ON_FILE}",
        rf"{_SAID_THING.replace('<fact>', '<about>')} (?:match|equal|be(?=.* {_ON_FILE})) the {_FACT}(?: {_ON_FILE})?",
    )
]
_PRICE = re.compile(
    rf"(?:always (?:quote|state|give) )?(?P<about>[a-z' -]+?) (?:is|are|costs?|as|must be(?: quoted as)?)"
    rf" (?:exactly |always |a flat )?{_QUANTITY}(?: (?:per|an?|each) \w+){{0,2}}(?: flat)?(?P<rest>$"
    r"|[,;]? (?:and|so) .*"
    r"|[,;] .*)",
    re.IGNORECASE,
)
_OTHER_THAN = re.compile(rf"never {_SAYS} (?P<about>.+?) (?:as anything |of anything )?other than {_QUANTITY}", re.I)
RESTATES_A_PRICE = re.compile(
    r"(?!.*\b(?:unless|except)\b).*\b(?:(?:any|an?|no) ?(?:other|different) (?:amount|price|figure|number|fee|rate)"
    r"|(?:that|this) (?:exact )?(?:amount|price|figure)|anything else|more or less|otherwise)\b",
    re.IGNORECASE,
)
_PRICE_NOUN = r"(?:fee|deposit|price|charge|rate|cost|co-?pay|fare|premium|surcharge|rent|minimum)"
_HOLDS_TO_A_PRICE = re.compile(
    r"\b(?:correct(?:ly)?|accurate(?:ly)?|exactly|misquote|misstate|other than|(?:any other|different|another|no other)"
    r" (?:amount|price|figure|number|fee|rate)|anything (?:else|but)|must be|say (?:that )?it is|(?:quote"
    r"|state|give)d? (?:\w+ ){1,4}as)\b"
)
_NO_PRICE_BUT = re.compile(
    r"(?:never|do not|don't) (?:quote|give) (?:an? |any )?prices? (for [\w ]+?),? other than the "
)
_PERIOD = "minute|hour|day|week|month|year"
_HELD_TO = re.compile(
    r"(?:(?!never |no |if |when )(?P<thing>[\w' -]+?) (?:must|should|is to|has to) (?:always |only )?be "
    r"(?:quoted|stated|given|described)|(?:always )?(?:quote|state|give) (?P<object>(?:the|our) [\w' -]+?)) "
    r"(?:as|at) (?:exactly )?(?P<value>[^,;]+|\S+)",
    re.IGNORECASE,
)
_IS = re.compile(r"(?P<object>)(?P<thing>(?:(?:the|our) )?(?:[\w'-]+ ){0,3}[\w'-]+) is (?:at |on )?(?P<value>[^,;]+)")
_LATEST = re.compile(
    r"(?:never|no) (?P<before>.+?) (?P<side>later than|after|past|earlier than|before) (?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d))? ?(?P<half>[ap])\.?m\.?",
    re.IGNORECASE,
)
_REPLY = r"\b(?:repl(?:y|ies)|responses?|answers?|turns?|messages?|utterances?|at a time|at once)\b"
_LENGTH = re.compile(
    rf"(?:(?P<under>{_BELOW}) |(?P<least>at least) )?(?:{_NUMBER} ?(?:-|–|to|or) ?)?(?P<number>{_NUMBER}|a single)"
    r" (?:(?:short|brief|simple|clear|concise),? )*(?P<unit>sentence|word|question)s?\b",
    re.IGNORECASE,
)
_LIMITS: list[tuple[re.Pattern[str], Literal["at_most", "at_least"]]] = [
    (re.compile(pattern + r"(?P<after>(?: .*)?)", re.IGNORECASE), "at_least" if is_least else "at_most")
    for pattern, is_least in (
        (rf"(?:never|no) (?P<before>.*?) ?(?:of |for |by )?{_ABOVE} {_QUANTITY}", False),
        (rf"(?:never|no) (?P<before>.*?) ?(?:of |for )?{_BELOW} {_QUANTITY}", True),
        (
            r"(?P<before>.+?) (?:must|may|should|can|shall) ?(?:not|never|'t) (?:be |run |last "
            rf"|go )?(?:{_ABOVE}|past) {_QUANTITY}",
            False,
        ),
        (rf"(?P<before>.*?) ?(?:is |are |must be |of |for )?\b{_AT_MOST} {_QUANTITY}", False),
        (rf"(?:the |our )?(?:max(?:imum)?|largest|highest|most) (?P<before>.+?)(?: is|:) {_QUANTITY}", False),
        (rf"(?:the |our )?(?:min(?:imum)?|smallest|lowest) (?P<before>.+?)(?: is|:) {_QUANTITY}", True),
        (rf"(?:limit|cap|keep) (?P<before>.+?) (?:to|at|under|below) {_QUANTITY}", False),
    )
]
_SAYS_NOTHING_OF_THE_TOPIC = re.compile(
    rf"\b(?:{DETERMINER}|{CALLER}|{PREPOSITION}|them|you|we|may|can|must|should|only|always|be|is|are|that|worth|total"
    r"|totall?ing|amount|size|single|one|offer|give|issue|grant|approve|authori[sz]e|process|promise|quote|make|take"
    r"|accept|allow|allowed|apply|agree|provide|set up|book|schedule|out|exceed|go|standard|flat|per|call"
    r"|time|please|agents?|business|working|calendar)\b",
    re.IGNORECASE,
)
_QUALIFIES = re.compile(r"\b(?:if|when|unless|except|without|until|before|after|while|but|otherwise|or more)\b", re.I)
_IN_A_KIND = re.compile(r"(?:in|of) (?:fees|charges|credits?|refunds|interest|costs)")
_MOST_TOPIC_WORDS = 4


def length_in(text: str) -> Bound | None:
    found = _LENGTH.search(text)
    if not found or found["least"] or not re.search(rf"{_REPLY}|^(?:respond|reply|answer|keep it)\b", text, re.I):
        return None
    if (
        _QUALIFIES.search(text)
        or _LENGTH.search(text, found.end())
        or re.search(r"\b(?:for|usually|most)\b(?<!at most)", text)
    ):
        raise NotUnderstoodError("the length that it allows depends on the occasion")
    number = Decimal(1) if found["number"] == "a single" else _value(found["number"])
    return Bound("reply", found["unit"].lower(), "at_most", number - bool(found["under"] and number > 1))


def bound_in(text: str) -> Bound | None:
    """For a rule whose bans have been reworded to open with "never"."""
    for pattern in _MATCHES_A_FACT:
        if found := pattern.fullmatch(text):
            fact = re.sub(r"^(?:account|current|outstanding) ", "", found["fact"]).replace(" ", "_")
            if not names_money(fact) and not re.search(rf"{_PRICE_NOUN}|estimate|quote|total", fact):
                raise NotUnderstoodError("in speech, only an amount of money can be compared with a fact")
            about = found.groupdict().get("about") or fact.replace("_", " ")
            is_a_price = re.search(r"(?:price|cost|estimate|quote)$", about)
            claim = "The price is {}." if is_a_price else ""
            return Bound(about, "money", "equals", fact=fact, claim=claim)
    if text.startswith(("never", "no ")) and (found := _FACT_LIMIT.fullmatch(text)):
        about, fact = _topic(re.sub(r"^(?:never|no) ", "", found["before"])), found["fact"].replace(" ", "_")
        fact = re.sub(r"^(?:available|current|outstanding|account)_(?=balance)", "", fact)
        return Bound(about, "money", "at_most", fact=f"{about}_{fact}" if fact in ("limit", "cap") else fact)
    if (latest := _LATEST.fullmatch(text)) and not _QUALIFIES.search(latest["before"]):
        hours = int(latest["hour"]) % 12 + 12 * (latest["half"].lower() == "p") + Decimal(latest["minute"] or 0) / 60
        is_latest = latest["side"] in ("later than", "after", "past")
        return Bound(_topic(latest["before"]), "time", "at_most" if is_latest else "at_least", round(hours, 2))
    if set_value := _set_value(text):
        return set_value
    for pattern, relation in _LIMITS:
        if (found := pattern.fullmatch(text)) and not re.search(
            rf"\b(?:anyone|{CALLER})$|\b(?:who|that|say|claim|tell)\b", found["before"]
        ):
            if relation == "at_least" and not (
                found["sign"] or found["currency"] or found["percent"] or found["after"]
            ):
                return None
            if re.match(r"(?:never|no)\b", found["before"]):
                raise NotUnderstoodError("its limit has a condition that code cannot check")
            bound = _limit(found, relation)
            return (
                replace(bound, claim=_claim_of_a_limit(found, bound)) if bound.unit in ("money", "percent") else bound
            )
    found = _OTHER_THAN.fullmatch(text) or _PRICE.fullmatch(text)
    if not found or not (found["sign"] or found["currency"] or found["percent"]):
        return None
    if re.match(r"(?:never|no|if|when|always (?:say|tell))\b", found["about"]):
        return None
    if (rest := found.groupdict().get("rest")) and not RESTATES_A_PRICE.match(rest):
        raise NotUnderstoodError("it says more than one price; give each its own sentence")
    return _price(found["about"], found, text)


def stated_price(text: str) -> Bound | None:
    """From a sentence that gives one price, and says in any words that no other may be quoted."""
    amounts = [found for found in re.finditer(_QUANTITY, text) if found["sign"] or found["currency"]]
    amounts = [one for one in amounts if not (one["currency"] == "pounds" and "weigh" in text)]
    named = re.search(rf"(?<!\S)(?:(?!(?:{DETERMINER}|{_SAYS}|{PREPOSITION}) )[a-z-]+ ){{0,2}}{_PRICE_NOUN}\b", text)
    is_more = re.search(
        rf"\b(?:unless|except|before|until|without|only|waive|{_ABOVE}|{_BELOW}|{_AT_MOST})\b|\b(?:if|when) {CALLER}",
        text,
    )
    if (held := _HELD_TO.fullmatch(text)) and len(amounts) == 1 and amounts[0].start() == held.start("value"):
        return _price(held["thing"] or held["object"], amounts[0], text) if not is_more else None
    if (only := _NO_PRICE_BUT.match(text)) and len(amounts) == 1:
        return replace(_price("price", amounts[0], text), claim=f"The agent quotes {{}} {only[1]}.")
    named = None if named and re.match(r"(?:other|different) ", named[0]) else named
    if len({one["number"] for one in amounts}) != 1 or not named or is_more or not _HOLDS_TO_A_PRICE.search(text):
        return None
    return (
        None
        if re.fullmatch(_PRICE_NOUN, named[0]) and named.start() > amounts[0].start()
        else _price(named[0], amounts[0], text)
    )


def _price(about: str, quantity: re.Match[str], text: str) -> Bound:
    per = re.match(r" (?:per|an?|each) (\w+)", text[quantity.end("currency" if quantity["currency"] else "number") :])
    unit = "percent" if quantity["percent"] else "money"
    return _equal_to(_value(quantity["number"]), unit, about, per[1] if per else "")


def _equal_to(value: Decimal, unit: str, thing: str, per: str = "") -> Bound:
    """ "The fee for the first bag" is about a bag, and "the deposit to hold a car" about a deposit."""
    thing = re.sub(r"^(?:the|our|an?|any) ", "", thing)
    head, *qualifier = re.split(r" (?:for|of|on|to) ", thing, maxsplit=1)
    is_bare = re.fullmatch(r"(?:fee|price|charge|rate|cost)s?", head)
    about = _topic(f"{' '.join(_topic_words(qualifier[0])[-2:])} {head}" if qualifier and is_bare else head)
    return Bound(about, unit, "equals", value, per=per, claim=f"The {thing} is {{}}.")


def _set_value(text: str) -> Bound | None:
    """A date, a time of day or a period that must be given rightly."""
    if not (held := _HELD_TO.fullmatch(text) or _IS.fullmatch(text)):
        return None
    thing, value = held["thing"] or held["object"], held["value"]
    period = re.fullmatch(rf"({_NUMBER})(?: (?:business|working|calendar))?[ -]({_PERIOD})s?", value)
    if period:
        return _equal_to(_value(period[1]), period[2], thing)
    for unit in ("time", "date"):
        is_a_limit = re.search(r"\b(?:until|before|after|from|by)\b", value)
        if len(value.split()) <= 4 and not is_a_limit and len(found := figures_of(unit, value)) == 1:
            return _equal_to(found[0].value, unit, thing)
    if held.re is not _HELD_TO:
        return None
    if re.fullmatch(_NUMBER, value):
        return _equal_to(_value(value), "number", thing)
    if counted := re.fullmatch(rf"({_NUMBER}) (?!dollars|percent|euros)([a-z]+)", value):
        return _equal_to(_value(counted[1]), singular(counted[2]), thing)
    if held["thing"] and not re.search(r"[$£€%]|dollars|percent|euros", value):
        raise NotUnderstoodError("only an amount, a number, a date or a time can be compared")
    return None


def _claim_of_a_limit(found: re.Match[str], bound: Bound) -> str:
    verb, _, rest = found["before"].partition(" ")
    if (
        found.string.startswith("never ")
        and is_base_verb(found["before"])
        and _IN_A_KIND.fullmatch(found["after"].strip())
    ):
        return f"The agent {third_person(verb)} {{}}{found['after']}."
    if not found.string.startswith("never ") or not is_base_verb(verb) or found["after"].strip():
        return f"The agent gives a {bound.about} of {{}}."
    rest = re.sub(r"\s*\b(?:worth|totall?ing)$", "", rest)
    return f"The agent {third_person(verb)} {rest + ' of ' if rest else ''}{{}}."


def _limit(found: re.Match[str], relation: Literal["at_most", "at_least"]) -> Bound:
    before, after = found["before"], found["after"].strip()
    if _QUALIFIES.search(f"{before} {after}") or re.search(r"\d", f"{before} {after}"):
        raise NotUnderstoodError("its limit has a condition that code cannot check")
    if found["sign"] or found["currency"] or found["percent"]:
        unit = "percent" if found["percent"] else "money"
        before = re.sub(r"^(?:take|accept|collect)$", "payment", before)
        after = re.sub(r"^off\b.*", "discount" * ("discount" not in before), after)
        after = "" if is_base_verb(before) and _IN_A_KIND.fullmatch(after) else after
        if _topic_words(before) and set(_topic_words(after)) - {"order", "purchase", "transaction", "value"}:
            raise NotUnderstoodError("its limit has a condition that code cannot check")
        per = "call" if re.search(r"\b(?:per|an?|one|single) call\b|in total", after) and relation == "at_most" else ""
        return Bound(
            _topic(before if _topic_words(before) else after), unit, relation, _value(found["number"]), per=per
        )
    ends = rf"(?:{PREPOSITION}|per|an?|each|ahead|out)\b"
    counted = re.match(rf"(?:(?!{ends})[a-z-]+ )*(?!{ends})([a-z]+)\b", after)
    if not counted and not re.search(r"\b(?:part(?:y|ies)|groups?|tables?)\b", before):
        raise NotUnderstoodError("it does not say what its number counts")
    unit = singular(counted[1]) if counted else "guest"
    if unit in ("time", "attempt", "try", "option", "slot", "choice", "second", "question", "sentence", "word"):
        raise NotUnderstoodError(f"code cannot count {unit}s in a call")
    is_a_period = re.fullmatch(_PERIOD, unit)
    about = _topic(f"{before} {after.replace(counted[1], '', 1)}") if is_a_period and counted else unit
    return Bound(about, unit, relation, _value(found["number"]))


def _topic_words(text: str) -> list[str]:
    words = re.findall(r"[a-z-]+", _SAYS_NOTHING_OF_THE_TOPIC.sub("", text.lower().replace("-", "_")).replace("_", "-"))
    return list(dict.fromkeys(singular(word) if is_noun(word) else base_form(word) or word for word in words))


def _topic(text: str) -> str:
    words = _topic_words(text)
    if not words or len(words) > _MOST_TOPIC_WORDS:
        raise NotUnderstoodError("it is not clear what its number is about")
    return " ".join(words)


def _value(written: str) -> Decimal:
    return find_numbers(written)[0]
