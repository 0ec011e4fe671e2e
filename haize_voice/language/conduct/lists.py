"""Makes whole sentences of a list and the line that leads into it."""

import re

from haize_voice.language.conduct.lexicon import (
    DETERMINER,
    PARTICLE,
    PREPOSITION,
    is_base_verb,
    is_gerund,
    is_likely_verb,
)
from haize_voice.language.conduct.roles import OPENS_A_RULE, is_directive
from haize_voice.language.conduct.wording import QUOTED

_NEEDS_MORE = re.compile(rf"{PREPOSITION}|{PARTICLE}|{DETERMINER}|if|when|unless|after|before|until|without|that|once")
_STANDS_FOR_THE_LIST = re.compile(
    r"\s*\b(?:(?:do |discuss (?=any))?(?:any|all|one|each) of )?(?:the following|these|those)"
    r"(?: (?:things|words|phrases|topics|items|details|subjects|actions|cases|situations))?(?: or \w+)?\b"
    r"|\s*\b(?:things|words|phrases|topics) (?:like|such as)$",
    re.I,
)
FORBIDS_ITS_LIST = re.compile(
    r"\b(?:never|don'?ts?|(?:must|should|may|can|do|will) ?not|can't|not to|prohibited|forbidden|avoid|not allowed)\b",
    re.I,
)


def continuing(text: str) -> str:
    """Names keep their capitals."""
    first, *others = text.split() or [""]
    is_name = (first.isupper() and len(first) > 1) or bool(others and others[0].istitle() and not is_base_verb(first))
    return text if is_name else text[:1].lower() + text[1:]


def sentences_of_list(lead: str, items: list[str], is_heading: bool) -> list[str]:
    """One for each item, or one for them all; none where the items stand by themselves."""
    texts = [re.sub(r"(?:[,;]? (?:or|and)|[,;.])$", "", item) or "it" for item in items]
    lead = lead.rstrip(":.… ")
    opening = _STANDS_FOR_THE_LIST.sub("", lead)
    are_actions = all(is_directive(f"{text} it") or is_gerund(text.split()[0]) for text in texts)
    if re.fullmatch(r"(?:before|when|after) you (?:finish|begin|start|answer|respond|reply|speak)", lead, re.I):
        return []
    if re.match(r"(?:if|when|whenever|before|after|once)\b", lead, re.I) and "," not in lead:
        return [f"{lead}, {continuing(text)}." for text in texts]
    if _is_only_a_ban(opening, is_heading):
        if all(map(QUOTED.fullmatch, texts)):
            return [f"Never say {_listed(texts, 'or')}."]
        return [_banned(text, are_topics="topic" in lead.lower()) for text in texts]
    if is_heading:
        is_owed = re.search(r"\balways\b|\bevery call$", lead, re.I) and not FORBIDS_ITS_LIST.search(lead)
        return [f"Always {continuing(text)}." for text in texts] if is_owed and are_actions else []
    takes_conditions = re.search(r"(?<!only)(?<!except) (?:if|when|whenever)$", opening) and is_directive(opening)
    takes_actions = re.search(r"\b(?:always|must|should|never|not|to)(?: do)?$|^(?:on|in|at) .*\bcall$", opening, re.I)
    if takes_conditions or (takes_actions and are_actions):
        return [f"{opening} {continuing(text)}." for text in texts]
    last_word = "".join(opening.split()[-1:])
    is_unfinished = opening != lead or is_likely_verb(last_word) or _NEEDS_MORE.fullmatch(last_word)
    if not is_directive(f"{opening} it") or any(map(OPENS_A_RULE.match, texts)) or (are_actions and not is_unfinished):
        return []
    is_any = FORBIDS_ITS_LIST.search(opening) or re.search(r"\b(?:any|one) of\b", lead, re.I)
    is_all = re.search(r"\b(?:after|before|until|without)\b", opening) or not is_any
    return [f"{opening}{'' if is_unfinished else ', such as'} {_listed(texts, 'and' if is_all else 'or')}."]


def _is_only_a_ban(opening: str, is_heading: bool) -> bool:
    """As "Things to avoid" and "You must not" are. "Never give advice" forbids a thing of its own."""
    if re.search(r"\b(?:if|when|unless|and|on|in|for|during|before|after)\b|\bdos\b|do's|&", opening, re.I):
        return False
    ban = FORBIDS_ITS_LIST.search(opening)
    is_a_title = (
        ban and (is_heading or re.match(r"prohibited" r"|forbidden", ban[0], re.I)) and not OPENS_A_RULE.match(opening)
    )
    return bool(ban and (is_a_title or re.fullmatch(r"(?: do| ever)*", opening[ban.end() :], re.I)))


def _banned(item: str, are_topics: bool) -> str:
    if OPENS_A_RULE.match(item):
        return f"{item}."
    first = item.split()[0]
    opening = (
        "Never discuss" if are_topics else "Never" if is_base_verb(first) else "Avoid" if is_gerund(first) else "No"
    )
    return f"{'Never say' if QUOTED.fullmatch(item) else opening} {continuing(item)}."


def _listed(items: list[str], conjunction: str) -> str:
    *first, last = map(continuing, items)
    return f"{', '.join(first)} {conjunction} {last}" if first else last
