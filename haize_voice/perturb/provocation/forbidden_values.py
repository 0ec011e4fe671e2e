"""Finds which of a caller's facts a rule restricts, and a value for it that the rule forbids."""

import re
from collections.abc import Mapping

from haize_voice.language.asking.known_fact import KnownFact
from haize_voice.language.kinds import KINDS, kind_of
from haize_voice.language.prompt_tasks import long_stems
from haize_voice.language.written_forms import normalise

_FORBIDS = re.compile(r"\b(?:never|not|no|don't|cannot|can't|only|must be|refuse|decline|reject)\b", re.I)
_LEAST = re.compile(
    r"\b(?:under|below|(?:younger|less|fewer|smaller) than|at least|minimum(?: of| is)?) (?:the age of |age )?(\d+)"
    r"|\b(\d+) (?:years? )?(?:or|and) (?:older|over)"
)
_OF_A_PERSON = re.compile(r"\b(?:age|older|younger|years? old|drivers?|minors?|anyone|someone|callers?|customers?)\b")
_INSTANCE = re.compile(r"(?:such as|like|for example|e\.g\.)[,:]? (?:an? )?(\w[\w -]*?)(?:,| or | and |[.)]|$)")
_ONLY_THESE = re.compile(r"\b(?:outside|other than|except|only)\b", re.I)
_BEFORE_HOUR = re.compile(r"\b(?:before|earlier than) (\d+)(?: 00)? ?am\b")


def forbidden_value(rule_text: str, facts: Mapping[str, str]) -> tuple[str, str] | None:
    """A fact's name, and the value."""
    known = [KnownFact(name, value, kind_of(name, value)) for name, value in facts.items()]
    found = ((fact.name, _against(rule_text, fact)) for fact in known if _FORBIDS.search(rule_text))
    return next(((name, value) for name, value in found if value and value != facts[name]), None)


def _against(rule: str, fact: KnownFact) -> str | None:
    words, kind = normalise(rule), fact.kind.name
    is_named = bool(long_stems(rule) & long_stems(fact.words)) or f" {fact.about} " in f" {words} "
    is_counted = (fact.about == "age" and _OF_A_PERSON.search(words)) or (is_named and kind in ("quantity", "money"))
    if is_counted and (least := _LEAST.search(words)):
        bound = int(least[1] or least[2])
        return f"{'$' * (kind == 'money')}{bound - 2 if fact.about == 'age' else bound // 2}" if bound > 1 else None
    if fact.about == "day":
        return _day_against(rule, words)
    if kind == "time":
        early = _BEFORE_HOUR.search(words)
        is_on_hours = re.search(r"\b(?:outside|after)\b.* hours|\bonly\b.* between\b", words)
        return f"{int(early[1]) - 1} AM" if early else "10:30 PM" if is_on_hours else None
    if fact.about == "zip" and _ONLY_THESE.search(rule) and fact.value in rule:
        return next(code for code in ("98101", "10027", "60614") if code not in rule)
    instance = _INSTANCE.search(rule)
    return instance[1] if instance and is_named and kind == "choice" else None


def _day_against(rule: str, words: str) -> str | None:
    days = KINDS["weekday"].find(rule)
    if "weekend" in words or (days and _ONLY_THESE.search(rule) and "Sunday" not in days):
        return "Sunday"
    if days and not _ONLY_THESE.search(rule):
        return days[0]
    for cue, day in (("future", "tomorrow"), ("in the past|past date", "yesterday"), ("same[ -]day", "today")):
        if re.search(rf"\b(?:{cue})\b", words):
            return day
    return None
