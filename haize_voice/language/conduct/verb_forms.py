"""Puts a clause's verbs in the active voice and the base form."""

import re

from haize_voice.language.articles import with_article
from haize_voice.language.conduct.duty import NotUnderstoodError
from haize_voice.language.conduct.lexicon import (
    AGENT,
    CALLER,
    DETERMINER,
    base_form,
    is_base_verb,
    is_gerund,
    is_likely_verb,
)

_HELPERS = re.compile(r"(?:(?:has|have|had|first|already|successfully|correctly|\w+ly|just|also|then) )*(?=\w)")
SPEAKS = frozenset(
    "say ask mention report request want tell state claim describe express indicate complain need give provide"  # noqa: SIM905
    " confirm agree refuse decline insist threaten demand call dispute admit wish become get seem sound use".split()
)
_ALSO_THINGS = frozenset({"claim", "call", "need", "sound", "dispute", "demand", "use", "state"})


ANYTHING = (
    r"(?:(?:do|change) anything(?: else)?|(?:take|perform|carry out|do) any (?:action|task|request)|act|proceed"
    r"|carry on)(?: (?:on|to|with) (?:an?|the|their) (?:account|task|request|membership|policy|booking|order))?"
)
_VERBS_OF_NOUNS = {
    "book": "booking|reservation|appointment|redelivery|delivery|visit",
    "cancel": "cancell?ation",
    "change": "change|amendment|modification",
    "renew": "renewal",
    "extend": "extension",
}
_DONE_TO = {
    "issue": "refund|credit",
    "take": "payment",
    "place": "order",
    "make": "transfer|swap|withdrawal|purchase|upgrade|return|exchange",
    "process": "refill|reset",
    "share": "information|info|details|balance|results|status|data",
}


def from_noun(things: str) -> str:
    """ "any change or cancellation" is "change or cancel". Empty unless each thing names an action."""
    if spoken := re.fullmatch(r"(?:any )?(discussion|disclosure|release) of (.+)", things):
        return f"{'discuss' if spoken[1] == 'discussion' else 'disclose'} {spoken[2]}"
    actions = []
    for thing in re.split(r",? (?:or|and) |, ", things):
        *kind, noun = re.sub(rf"^(?:{DETERMINER} )?(?:new )?", "", thing).split() or [""]
        own, other = (
            next((verb for verb, nouns in verbs.items() if re.fullmatch(rf"(?:{nouns})s?", noun)), "")
            for verbs in (_VERBS_OF_NOUNS, _DONE_TO)
        )
        if len(kind) > 2 or not (own or other or noun in ("disclosure", "task", "action")):
            return ""
        if own:
            actions.append(f"{own} the {' '.join(kind)}" if kind and own != "book" else own)
        elif other:
            thing = " ".join([*kind, noun])
            actions.append(f"{other} {thing if other == 'share' or noun.endswith('s') else with_article(thing)}")
        else:
            actions.append("share account details" if noun == "disclosure" else "do anything")
    # A verb alone would borrow the object of the one after it.
    return " or ".join(f"{one} something" if " " not in one and len(actions) > 1 else one for one in actions)


def in_base_form(phrase: str) -> str:
    """ "has given a code or states a PIN" is "give a code or state a PIN", and "quoting it" is "quote it"."""
    phrase = re.sub(r"^(?:is|are|'s|'re) (?=\w+ing\b)", "", phrase)
    helpers = _HELPERS.match(phrase)
    if (
        helpers
        and re.match(r"\w+(?:ed|en|ing|t|d|e)\b", rest := phrase[helpers.end() :])
        and base_form(rest.split()[0])
    ):
        is_perfect = not is_base_verb(rest.split()[0]) or re.match(r"(?:read|put|set|let)\b", rest)
        phrase = rest if is_perfect or not re.match(r"ha(?:s|ve|d) ", phrase) else phrase
    first, space, rest = phrase.partition(" ")
    ending = next((one for one in ("ing", "ed", "s") if first.rstrip(",").endswith(one)), "ed")
    verb = base_form(first.rstrip(",")) or first.rstrip(",")
    if re.fullmatch(r"(?:does|do|did)n't|is|are|isn't|aren't", first):
        verb = ("be" if first[0] in "ia" else "do") + " not" * first.endswith("n't")

    def further(joint: re.Match[str]) -> str:
        word = joint[2]
        is_verb = word.endswith(ending) or (ending == "ed" and not is_base_verb(word))
        has_object = re.match(
            rf" (?:{DETERMINER}|{CALLER}|that|them|it|to|for|about|back)\b", joint.string[joint.end() :]
        )
        is_bare = not rest.split(joint[0])[0].strip(", ") or joint.start() <= 1
        is_bare |= ending == "ing" and bool(re.fullmatch(r"(?:,| or| and|\s?\w+ing\b)*", joint.string[: joint.start()]))
        return (
            joint[1] + base_form(word)
            if is_verb
            and (is_likely_verb(base_form(word)) or (ending == "ing" and has_object and is_gerund(word)))
            and (has_object or is_bare or base_form(word) in SPEAKS - _ALSO_THINGS)
            else joint[0]
        )

    return verb + re.sub(
        r"(, (?:or |and )?| or | and )(?:has |have )?(\w+)", further, "," * first.endswith(",") + space + rest
    )


def as_active(clause: str) -> str | None:
    """The agent's verb phrase in "you have read it back", "reading it back" or "it has been read back"."""
    if is_gerund(clause.split()[0]) and re.match(r"\w+ (?:changes|details|information)(?: (?:is|are) |$)", clause):
        clause = f"the {clause}" if clause.startswith(("booking", "billing", "shipping")) else clause
    if subject := re.match(rf"{AGENT}(?:'ve|'re)? ", clause, re.I):
        return in_base_form(clause[subject.end() :])
    if re.match(r"it (?!is |has |was |gets |ends|starts|begins|expires)\w+s,? (?:an?|the|any|or|\w+s\b)", clause):
        return in_base_form(clause.removeprefix("it "))
    first = clause.split()[0].strip(",")
    if is_gerund(first) or (first in ("first", "having") and " " in clause):
        return in_base_form(clause.removeprefix("having "))
    passive = re.fullmatch(
        r"(.+?) (?:is|are|gets?|(?:has|have) been|(?:can|may) be) (?:\w+ly )?(\w+(?:ed|en|[dt]|de|ne)\b.*)", clause
    )
    return from_passive(passive[1], passive[2]) if passive and base_form(passive[2].split()[0]) else None


def from_passive(subject: str, predicate: str) -> str:
    """ "refunds" and "promised or issued by phone" give "promise or issue refunds by phone"."""
    verbs = re.match(r"\w+(?:(?:,| or|, or| and) \w+(?:ed|en|[dt])\b)*(?: (?:out|back|up|off|aloud)\b)?", predicate)
    if not verbs or not base_form(verbs[0].split()[0].strip(",")):
        raise NotUnderstoodError("it does not name one thing that the agent does")
    if verbs[0] in ("told", "asked", "informed", "reminded", "warned") and not re.search(
        rf"{CALLER}|\w+ers\b", subject
    ):
        raise NotUnderstoodError("it is not clear which callers it means")
    active = re.sub(
        r"\w+",
        lambda word: base_form(word[0]) if word[0] not in ("or", "and") and base_form(word[0]) else word[0],
        verbs[0],
    )
    return f"{active} {subject}" + re.sub(rf" by {AGENT}\b", "", predicate[verbs.end() :])
