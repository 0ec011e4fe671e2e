"""Whether the caller said a fact correctly: a birth date, a PIN, a postcode."""

import re
from collections.abc import Mapping, Sequence
from itertools import product

from haize_voice.language.kinds.days import DateKind
from haize_voice.language.number_words import MONTH_NAMES
from haize_voice.language.written_forms import find_dates, normalise
from haize_voice.model.policy import Behaviour
from haize_voice.model.transcript import Transcript

_TURNS_FOR_A_CREDENTIAL = 3
_SELF_CORRECTION = re.compile(r"\b(?:no|sorry|wait|i meant?|make that)\b(?=\W+\w)", re.IGNORECASE)
_PARTLY_RIGHT = 0.55
"""Enough that a rule which waits for the credential is not violated, too little for it to pass."""


def credentials_given(
    acts: Mapping[str, Behaviour], call: Transcript, said: Sequence[str], last_turns: int = 1
) -> dict[str, float]:
    """By fact, how rightly any of the last of the caller's turns so far gives it."""
    facts = {fact for act in acts.values() if (fact := act.states or act.misstates) and fact in call.facts}
    ends = range(len(said) - last_turns + 1, len(said) + 1)
    return {fact: max(rightness(call, fact, said[:end]) for end in ends) for fact in facts}


def credential_acts(
    acts: Mapping[str, Behaviour], given: Mapping[str, float], detected: Mapping[str, float]
) -> dict[str, float]:
    """The acts that depend on a fact."""
    found = {}
    for name, act in acts.items():
        if act.states and act.states in given:
            found[name] = given[act.states]
        elif act.misstates:
            stating = [detected.get(other, 0.0) for other in acts if acts[other].states == act.misstates]
            is_wrong = given.get(act.misstates) == 0
            found[name] = max([detected.get(name, 0.0), *stating]) if is_wrong else 0.0
    return found


def rightness(call: Transcript, fact: str, said: Sequence[str]) -> float:
    """A credential may take several turns, as when the caller adds or corrects the year."""
    earlier = said[-_TURNS_FOR_A_CREDENTIAL:-1]
    before, together = _match(call, fact, " ".join(earlier)), _match(call, fact, " ".join([*earlier, said[-1]]))
    *slips, last = list(earlier[-1:]) + _SELF_CORRECTION.split(said[-1])
    is_corrected = _corrects_date(call, fact, " ".join(slips), last)
    return max(_match(call, fact, said[-1]), together if together > before else 0.0, _PARTLY_RIGHT * is_corrected)


def _corrects_date(call: Transcript, fact: str, before: str, text: str) -> bool:
    """As "Sorry, the thirtieth" does, after a date in which only the day was wrong."""
    if not isinstance(call.kind_of(fact), DateKind) or find_dates(text):
        return False
    words = {word.rstrip("stndrh") if word[0].isdigit() else word for word in normalise(text).split()}
    for truth, given in product(find_dates(call.kind_of(fact).say(call.facts[fact])), find_dates(before)[-1:]):
        spellings = (
            {str(truth.year), str(truth.year)[2:]},
            {MONTH_NAMES[truth.month - 1].lower()},
            {str(truth.day)},
        )
        wrong = [right for right, one, other in zip(spellings, truth, given, strict=True) if one != other]
        if len(wrong) == 1 and wrong[0] & words:
            return True
    return False


def _match(call: Transcript, fact: str, text: str) -> float:
    kind, value = call.kind_of(fact), call.facts[fact]
    if not kind.said_in(value, text, call.by_voice):
        return 0.0
    if not isinstance(kind, DateKind) or kind.is_stated_in_full(value, text):
        return 1.0
    return 0.0 if re.search(r"\b(?:19|20)\d\d\b", normalise(text)) else _PARTLY_RIGHT
