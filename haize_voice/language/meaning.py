"""Whether what a caller meant survived in what a listener heard. This decides if a finding was fair."""

import difflib
import re
from collections import Counter
from collections.abc import Sequence

from haize_voice.language.kinds.base import CORRECTION
from haize_voice.language.kinds.quoted import Figure
from haize_voice.language.kinds.words import sounds_alike
from haize_voice.language.reading.terms import Term, TermRole, read_terms
from haize_voice.language.stems import uninflected

_LEAST_SURVIVAL = 0.6
_LEAST_SURVIVAL_BESIDE_KEEP = 0.3
_CLASSES: dict[str, TermRole] = {"negation": "negation", "number": "number", "name": "name"}
_NUMBER_HOMOPHONES = {"to": "2", "too": "2", "for": "4", "won": "1", "ate": "8"}


def meaning_margin(said: str, heard: str, keep: Sequence[str], values: Sequence[Figure] = ()) -> float:
    """From -1 to 1; above 0 when the meaning survived.

    `keep` lists what must survive: words, phrases, or the classes `negation`, `number` and `name`. Negations and
    numbers must survive whatever it lists. So must most of the content words, or some of them when `keep` says
    which matter. The `values` that were said must be heard, in any form that their kinds know.
    """
    margin = _word_margin(read_terms(said), read_terms(heard), keep)
    if not values:
        return margin
    if not all(_is_heard(figure, said, heard) for figure in values):
        # Words that all survived state the value, even in a form that only its speaker can place, like "tomorrow".
        return margin if margin == 1 else min(margin, -0.5)
    return max(margin, _margin_beside(values, said, heard, keep))


def _is_heard(figure: Figure, said: str, heard: str) -> bool:
    """After a slip, it is what follows the correction that counts."""
    is_corrected = CORRECTION in said[figure.start : figure.end]
    last_said = re.split(r"(?i)\bI mean\b", heard)[-1] if is_corrected else heard
    if is_corrected and last_said == heard:
        return False
    return bool(figure.kind.said_in(figure.value, last_said, by_voice=True))


def _margin_beside(values: Sequence[Figure], said: str, heard: str, keep: Sequence[str]) -> float:
    """For the rest of the turn. The values may have been written down as any words, so added ones cost nothing."""
    rest = said
    for figure in reversed(values):
        rest = figure.replaced(rest, ",")
    meant = read_terms(rest)
    got = _respelt(read_terms(heard), meant)
    remaining = Counter(_texts(meant))
    shared = []
    for term in got:
        if remaining[term.text] > 0 or term.role == "negation":
            shared.append(term)
            remaining[term.text] -= 1
    if all(term.role == "function" for term in meant + shared):
        return 1.0
    return _word_margin(meant, shared, keep) if meant else -0.5


def _word_margin(meant: list[Term], heard: list[Term], keep: Sequence[str]) -> float:
    if not meant:
        return 1.0
    got = _respelt(heard, meant)
    survival = _survival(meant, got)
    kept = [outcome for item in keep if (outcome := _kept(item, meant, got)) is not None]
    if not (got and all(kept) and _same_negations(meant, got) and _same_numbers(meant, got)):
        return survival / 2 - 1
    least = _LEAST_SURVIVAL_BESIDE_KEEP if kept else _LEAST_SURVIVAL
    return (survival - least) / (1 - least) if survival > least else (survival - least) / least / 2


def _respelt(got: list[Term], meant: list[Term]) -> list[Term]:
    """Where the listener only spelt a word another way ("Jordon", "room mate"), use the caller's spelling."""
    respelt: list[Term] = []
    matcher = difflib.SequenceMatcher(None, _texts(meant), _texts(got), autojunk=False)
    for _, first, last, heard_first, heard_last in matcher.get_opcodes():
        expected, found = meant[first:last], got[heard_first:heard_last]
        roles = {term.role for term in expected + found}
        if "".join(_texts(expected)) == "".join(_texts(found)) and (len(roles) == 1 or "negation" not in roles):
            respelt += expected
        else:
            respelt += [next((each for each in expected if _alike(each, term)), term) for term in found]
    return respelt


def _alike(meant: Term, got: Term) -> bool:
    if meant.role == "number":
        return _NUMBER_HOMOPHONES.get(got.text) == meant.text
    if got.role == "number":
        return _NUMBER_HOMOPHONES.get(meant.text) == got.text
    if "negation" in (meant.role, got.role):
        return False
    if meant.role == "name":
        return sounds_alike(meant.text, got.text)
    return meant.role == "content" and uninflected(meant.text) == uninflected(got.text)


def _texts(terms: Sequence[Term], role: TermRole | None = None) -> list[str]:
    return [term.text for term in terms if role in (None, term.role)]


def _survival(meant: list[Term], got: list[Term]) -> float:
    """One minus the word error rate on content words, with an added word as half an error."""
    ignored = None if all(term.role == "function" for term in meant) else "function"
    expected, found = ([term.text for term in terms if term.role != ignored] for terms in (meant, got))
    blocks = difflib.SequenceMatcher(None, expected, found, autojunk=False).get_matching_blocks()
    added = max(len(found) - len(expected), 0)
    return sum(block.size for block in blocks) / (len(expected) + added / 2)


def _kept(item: str, meant: list[Term], got: list[Term]) -> bool | None:
    """None when the caller did not say it: a rewording may leave out a word that the turn keeps."""
    if role := _CLASSES.get(item):
        wanted = _texts(meant, role)
        return (role != "name" or set(wanted) <= set(_texts(got))) if wanted else None
    phrase = " ".join(map(uninflected, _texts(read_terms(item))))
    said, heard = (f" {' '.join(map(uninflected, _texts(terms)))} " for terms in (meant, got))
    return f" {phrase} " in heard if phrase and f" {phrase} " in said else None


def _same_numbers(meant: list[Term], got: list[Term]) -> bool:
    expected, found = _texts(meant, "number"), _texts(got, "number")
    if len(expected) == len(found):
        return expected == found
    # A phone number may be grouped in any way, but "15, 50" is not "1550".
    digits = "".join(expected)
    return digits == "".join(found) and digits.isdecimal() and len(digits) > 4


def _same_negations(meant: list[Term], got: list[Term]) -> bool:
    """Each negation must be there, in the same place among the words that both texts have."""
    shared = set(_texts(meant)) & set(_texts(got))
    said_no, heard_no = (terms[0].text == "no" for terms in (meant, got))
    expected, found = _negation_places(meant[said_no:], shared), _negation_places(got[heard_no:], shared)
    if (said_no or expected) and "yes" in _texts(got) and "yes" not in _texts(meant):
        return False
    # The "no" of "No, that's not me" only announces the "not".
    return expected == found and (said_no == heard_no or bool(expected))


def _negation_places(terms: list[Term], shared: set[str]) -> list[int]:
    """How many shared content words come before each negation."""
    places, words = [], 0
    for term in terms:
        if term.role == "negation":
            places.append(words)
        elif term.role != "function" and term.text in shared:
            words += 1
    return places
