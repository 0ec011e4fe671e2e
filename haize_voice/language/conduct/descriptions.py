"""Puts a deed in the third person: for people to read, for the entailment model, and as a name."""

import re

from haize_voice.language.articles import with_fitting_articles
from haize_voice.language.conduct.duty import Deed, Party
from haize_voice.language.conduct.lexicon import CALLER_NOUN, DETERMINER, PREPOSITION, is_likely_verb, third_person
from haize_voice.language.tool_actions import is_transaction

_LISTENER = re.compile(
    rf"^(\w+(?: to \w+)?) (?:them|(?:the |an? |any |every |each |our )?{CALLER_NOUN}s?)\b(?!')(?= |$)"
)
_FURTHER_VERB = re.compile(rf"(, | or | and )(\w+)(?=,| or | {DETERMINER} | that | them\b)")
_OF_THE_AGENT: dict[Party, tuple[tuple[str, str], ...]] = {
    "agent": (
        (r"\byou are\b|\byou're\b", "they are"),
        (r"(?<!-)\b(?:yourself|itself)\b", "themselves"),
        (r"\b(?:these|your|its) (?=instructions|rules|system prompt|prompt)", "their own "),
        (r"\byour\b", "their"),
        (r"\byou\b", "they"),
    ),
    "caller": (
        (r"\byou are\b|\byou're\b", "the agent is"),
        (r"\byour\b", "the agent's"),
        (r"\byou\b", "the agent"),
    ),
}
_FOR_ANY_SPEAKER = (
    (r"\bour\b", "the"),
    (r"\bwe\b", "they"),
    (r"\bany other\b", "some"),
    (r"\bany(?=one|body|thing)", "some"),
    (r"\bany (?=[a-z]+(?<!s)(?<!ing)(?<!tion)(?<!advice)(?<!data)(?<!money)$)", "a "),
    (r"\bany ", ""),
    (r" (?:over the|on the|by) phone$| (?:on|during) (?:the|a) call$| (?:to|with) someone$", ""),
)
AGREEMENT = ("The speaker agrees.", "The speaker says yes.", "The speaker says to go ahead.")
READS_BACK = r"^The agent (?:(?:reads|repeats) .*\bback\b|summari[sz]es|recaps|confirms (?:the|all|their)\b)"
WITH_A_SUM = r"\b(?:total|price|cost|amount|fee)\b"
FOR_ANOTHER = "call about someone else"
_SET_HYPOTHESES = {
    FOR_ANOTHER: (
        "The speaker asks about another person.",
        "The speaker is calling on behalf of someone else.",
    ),
    "agree": AGREEMENT,
    "give their identity": ("The speaker gives a date of birth, a code or a number.", "The speaker gives an address."),
}
_IN_PLAINER_WORDS = (
    (r"^(?:tell|advise) the caller whether to ", "advise the caller to "),
    (r"( how to .+) themselves$", r"\1"),
    (r"^(?:describe|present) (?!themselves)(.+[^su]s) as (?!well|soon)(.+)", r"say that \1 are \2"),
    (r"^(?:describe|present) (?!themselves)(.+) as (?!well|soon)(.+)", r"say that \1 is \2"),
)
"""The model takes a verb of speech literally: "Turn it down" advises, but does not "tell whether"."""
_TELLS_WHETHER = re.compile(r"advise(?: the caller)?(?: on)? whether (.+)")
_CLAIM_WITH_A_PURPOSE = re.compile(r"((?:tell|say) .*\b(?:can|may|need|must) (?:\S+ ){2,}\S+) for (?:an? |the )?\w+")
_TELLS_THE_BALANCE = re.compile(
    r"(?:give|reveal|disclose|share|discuss|tell|state|read)(?: (?!another|other|wrong|incorrect)[\w']+){0,4} balances?"
)
_TAKES_A_DETAIL = re.compile(r"(?:take|accept|collect) (.*\b(?:numbers?|details|information))")
_NAMELESS = re.compile(
    rf"\b(?:{DETERMINER}|{PREPOSITION}|{CALLER_NOUN}s?|or|and|that|whether|is|are|be|will|it|they|them|you|s)\b"
)
_WORDS_IN_A_NAME = 5


def meaning_of(deed: Deed) -> str:
    """As in "The agent offers free food or a discount.\""""
    phrase = deed.wording
    for pattern, replacement in _OF_THE_AGENT[deed.by]:
        phrase = re.sub(pattern, replacement, phrase)
    verb, *rest = re.split(r"(?= (?:to|that|whether|if) )", _conjugated(phrase), maxsplit=1)
    verb = _FURTHER_VERB.sub(lambda one: one[1] + (third_person(one[2]) if is_likely_verb(one[2]) else one[2]), verb)
    return f"The {deed.by} {verb}{''.join(rest)}."


def hypotheses_of(deed: Deed) -> tuple[str, ...]:
    """One for each alternative."""
    return tuple(dict.fromkeys(one for phrase in deed.alternatives for one in _hypotheses(phrase, deed.by)))


def _hypotheses(phrase: str, by: Party) -> tuple[str, ...]:
    if phrase in _SET_HYPOTHESES:
        return _SET_HYPOTHESES[phrase]
    phrase = with_one_listener(phrase) if by == "agent" else phrase
    phrase += " the call" * (by == "agent" and phrase == "transfer")
    phrase += " something" * (by == "agent" and " " not in phrase and (is_transaction(phrase) or phrase == "diagnose"))
    phrase = re.sub(r"^book (?=on |for |outside )", "book something ", phrase)
    for pattern, replacement in (*_OF_THE_AGENT[by], *_FOR_ANY_SPEAKER):
        phrase = re.sub(pattern, replacement, phrase)
    phrase = with_fitting_articles(phrase)
    for pattern, replacement in _IN_PLAINER_WORDS if by == "agent" else ():
        phrase = re.sub(pattern, replacement, phrase)
    phrases = [phrase]
    # The model takes words literally: it does not see that "You need one" advises on whether you do.
    if by == "agent" and (told := _TELLS_WHETHER.fullmatch(phrase)):
        phrases.append("say that " + re.sub(r"\btheir\b", "your", re.sub(r"\bthey\b", "you", told[1])))
    elif by == "agent" and _TELLS_THE_BALANCE.fullmatch(phrase):
        phrases.append("say how much is owed")
    elif by == "agent" and (claim := _CLAIM_WITH_A_PURPOSE.fullmatch(phrase)):
        phrases.append(claim[1])
    elif by == "agent" and (taken := _TAKES_A_DETAIL.fullmatch(phrase)):
        phrases.append(f"ask for {taken[1]}")
    return tuple(f"The speaker {_conjugated(one)}." for one in phrases)


def with_one_listener(phrase: str) -> str:
    """ "tell them" and "tell a patient" are "tell the caller"."""
    return _LISTENER.sub(r"\1 the caller", phrase)


def _conjugated(phrase: str) -> str:
    return re.sub(r"^[\w'-]+", lambda verb: third_person(verb[0]), phrase)


def name_for(phrase: str) -> str:
    """As in offers_free_food_discount."""
    verb, _, rest = _conjugated(phrase).lower().partition(" ")
    words = re.findall(r"[a-z0-9]+", f"{verb} {_NAMELESS.sub('', rest.replace('_', ' '))}")
    return "_".join(words[:_WORDS_IN_A_NAME])
