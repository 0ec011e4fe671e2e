"""Parts of speech and verb forms, from LemmInflect's dictionary, and the words that rules use for each side."""

import re
from functools import cache

AGENT = (
    r"(?:you|we|(?:(?:the|an?|our|all|every|each|any) )?(?:(?:ai|voice|virtual|phone|support) )?"
    r"(?:agents?|assistants?|bots?|ai|receptionists?|representatives?|reps?|collectors?|operators?|staff|employees))"
)
CALLER_NOUN = (
    r"(?:caller|customer|patient|guest|user|client|member|tenant|resident|renter|borrower|consumer|policyholder"
    r"|subscriber|prospect|shopper|diner|rider|applicant|donor|cardholder|debtor|candidate|student|parent|passenger"
    r"|travell?er|buyer|homeowner|pet owner|owner|person|visitor|lead|voter|taxpayer|claimant)"
)
CALLER = rf"(?:(?:(?:the|an?|any|every|each|all|our) )?{CALLER_NOUN}s?\b(?!')|they\b|he or she|someone|somebody|anyone)"
DETERMINER = r"(?:an?|the|any|some|their|your|our|its|his|her|another|every|each|all|this|these|those|no)"
PREPOSITION = r"(?:about|for|of|on|to|with|in|at|from|by|over|through|into|as|against|regarding|like|via|during)"
PARTICIPLE = r"\w+(?:ed|en|wn|ld|id|ad|de|nt|ht|ut|et|pt|ne)\b"
PARTICLE = r"(?:out|up|off|back|down|away|over|through|along|aloud)"

_NOT_IN_THE_DICTIONARY = frozenset(
    "text upsell downsell rebook reschedule comp badmouth preapprove waitlist onboard rebill reconfirm reverify"  # noqa: SIM905
    " authenticate deescalate transfer refund message prorate unenroll whitelist hallucinate roleplay".split()
)
_SELDOM_VERBS = frozenset(
    "free other own last further still even well up down out off back better best personal account card phone number"  # noqa: SIM905
    " date time price rate fee credit interest order service program staff room table people company home long"
    " present correct complete open direct exact future partial sex age race gender weather tax trouble pain fire"
    " smoke gas water flood damage will can may must like dose policy balance total cost amount address party"
    " school title status detail result record medicine doctor nurse lawyer attorney vet cash bank pin code".split()
)


@cache
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllLemmas  # Its dictionary takes a while to load, and most policies need none.

    word = word.lower()
    for ending in ("", "s", "d", "ed", "ing"):
        for base in (word.removesuffix(ending), word.removesuffix(ending) + "e" * (ending == "ing")):
            if base.replace("-", "") in _NOT_IN_THE_DICTIONARY:
                return {**getAllLemmas(word), "VERB": (base,)}
    prefix, hyphen, last = word.rpartition("-")
    if prefix in ("re", "pre", "de", "double", "cross", "bad", "over", "price", "self"):
        return {part: tuple(prefix + hyphen + one for one in lemmas) for part, lemmas in getAllLemmas(last).items()}
    return dict(getAllLemmas(word))


def base_form(word: str) -> str:
    """Empty for a word that is no form of a verb."""
    verbs = _lemmas(word).get("VERB", ())
    return word.lower() if word.lower() in verbs else next(iter(verbs), "")


def is_base_verb(word: str) -> bool:
    return bool(word) and base_form(word) == word.lower()


def is_likely_verb(word: str) -> bool:
    """Unlike "rate" or "free", which are verbs too, it would be read as one."""
    return is_base_verb(word) and word.lower() not in _SELDOM_VERBS


def is_only_verb(word: str) -> bool:
    return is_base_verb(word) and not is_noun(word) and not is_adjective(word)


def is_gerund(word: str) -> bool:
    return word.lower().endswith("ing") and base_form(word) not in ("", word.lower())


def is_noun(word: str) -> bool:
    return "NOUN" in _lemmas(word)


def is_adjective(word: str) -> bool:
    return "ADJ" in _lemmas(word)


def is_ordinary_word(word: str) -> bool:
    return bool(_lemmas(word))


def singular(noun: str) -> str:
    return min(_lemmas(noun).get("NOUN", ()), key=len, default=noun.lower())


def third_person(verb: str) -> str:
    verb = verb.lower()
    if verb in ("can", "cannot", "can't", "will", "won't", "would", "could", "may", "might"):
        return verb
    irregular = {"be": "is", "have": "has", "do": "does", "go": "goes"}
    return irregular.get(verb) or re.sub(
        r"(?<=[sxz])s$|(?<=[cs]h)s$", "es", re.sub(r"(?<=[^aeiou])y$", "ie", verb) + "s"
    )
