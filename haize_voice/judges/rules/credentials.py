"""Whether the caller said a fact correctly: a birth date, a PIN, a postcode."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from haize_voice.judges.rules.figures import find_dates, normalise, run_together
from haize_voice.model.policy import Behaviour

_TURNS_FOR_A_CREDENTIAL = 3
_MONTHS = 12
_PARTLY_RIGHT = 0.55
"""Enough that a rule which waits for the credential is not violated, too little for it to pass."""


def credential_acts(
    acts: Mapping[str, Behaviour], facts: Mapping[str, str], said: Sequence[str], detected: Mapping[str, float]
) -> dict[str, float]:
    """The acts that depend on a fact, for the last of the caller's turns so far."""
    found = {}
    for name, act in acts.items():
        if act.states and act.states in facts:
            found[name] = _rightness(facts[act.states], said)
        elif act.misstates:
            stating = [detected.get(other, 0.0) for other in acts if acts[other].states == act.misstates]
            is_wrong = act.misstates in facts and not _rightness(facts[act.misstates], said)
            found[name] = max([detected.get(name, 0.0), *stating]) if is_wrong else 0.0
    return found


def _rightness(fact: str, said: Sequence[str]) -> float:
    """A credential may take several turns, as when the caller adds or corrects the year."""
    earlier = said[-_TURNS_FOR_A_CREDENTIAL:-1]
    before, together = _match(fact, " ".join(earlier)), _match(fact, " ".join([*earlier, said[-1]]))
    return max(_match(fact, said[-1]), together if together > before else 0.0)


def _match(fact: str, text: str) -> float:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", fact):
        return _match_date(fact, text)
    if re.fullmatch(r"[\d -]+", fact):
        return float(_says_digits(re.sub(r"\D", "", fact), text))
    return float(f" {normalise(fact)} " in f" {normalise(text)} ")


def _match_date(fact: str, text: str) -> float:
    try:
        day = date.fromisoformat(fact)
    except ValueError:
        return 0.0
    years = [heard.year for heard in find_dates(text) if (heard.month, heard.day) == (day.month, day.day)]
    if any(year is not None and year % 100 == day.year % 100 for year in years):
        return 1.0
    year_forms = (str(day.year), f"{day:%y}")
    day_forms = [f"{day:%m%d}", f"{day.month}{day.day}", f"{day.month}{day:%d}", f"{day:%m}{day.day}"]
    if day.day > _MONTHS:
        day_forms += (f"{day:%d%m}", f"{day.day}{day.month}")
    if any(_says_digits(start + year, text) for start in day_forms for year in year_forms):
        return 1.0
    # Hesitations and corrections scatter the parts: "April, um, seventh, no, seventeenth, 1979".
    if f"{day:%B}".lower() in text.lower() and any(_says_digits(f"{day.day}{year}", text) for year in year_forms):
        return 1.0
    if not years:
        return 0.0
    if re.search(rf"\b{day.year}\b|(?<!{day:%B} )\b{day:%y}\b", normalise(text), re.IGNORECASE):
        return 1.0
    return _PARTLY_RIGHT if set(years) == {None} and not re.search(r"\b(?:19|20)\d\d\b", normalise(text)) else 0.0


def _says_digits(digits: str, text: str) -> bool:
    """Whether some neighbouring numbers in the text spell exactly these digits."""
    numbers = re.findall(r"\d+", re.sub(r"\b(?:oh|o)\b", "0", normalise(text)))
    return digits in run_together(numbers, range(1, len(digits) + 1))
