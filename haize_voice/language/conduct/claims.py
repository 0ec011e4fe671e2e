"""Tells where the "without" or "unless" of a ban belongs to the claim that it forbids, and is no condition of it."""

import re

from haize_voice.language.conduct.lexicon import AGENT, CALLER, DETERMINER

_MODAL = r"(?:can|cannot|can't|may|will|won't|would|could|must|should|(?:ha(?:s|ve)|needs?) to)"
_SPEECH = r"(?:say|tell|claim|promise|guarantee|suggest|imply|state|assure)"
_CLAIM = re.compile(
    rf"(?P<speech>{_SPEECH}(?:(?:,|,? or) {_SPEECH})*(?: (?:{CALLER}|them)(?! (?:{_MODAL}|is|are|under|over)\b))?)"
    rf"(?: that (?P<stated>.+)| (?P<bare>(?:{DETERMINER}|they|it|we|you|\w+s|children|people|\w+ing)\b"
    rf"(?: (?!(?:that|which|who|when|if|to|or|and)\b)[\w'-]+){{0,4}}? (?:{_MODAL}|is|are) .+))"
)
_ALLOWS = re.compile(r"\b(?:can|may|could|(?:allowed|able|free|safe|fine|okay|possible) to)\b")
_CHECK = re.compile(
    r"\b(?:verif|authenticat|confirm|check(?!ed bag|\w*[ -](?:in|out)\b)|approv|authori[sz]|consent|agree|ask|request"
    r"|insist|look\w* (?:\w+ )?up|first\b|yes\b|go-ahead|sure\b|certain|true\b|really|actually|system|tool|record"
    r"|on file|polic(?:y|ies) (?:say|allow)|manager|supervisor)|\w_\w|`"
)
_AGENT_SPEAKS = re.compile(
    rf"{AGENT}\b|(?:also )?(?:say|stat|mention|tell|add|not|explain|remind|disclos|warn|read|quot|offer|know|gett"
    r"|obtain|collect|hear|consult|call)\w*ing\b"
)
_CALLER_SPEAKS = re.compile(rf"{CALLER} (?:ha(?:s|ve) )?(?:say|said|tell|told|state|mention|give|gave|provide)")
_ONLY_REPEATS = re.compile(r"(?:it|they|that|this|one) (?:is|are|has|have|does|do|can|will)(?: been| so)?$")
_PROOF = re.compile(r"\b(?:pin|pass(?:word|code)|code|number|id|identity|birth|(?:sur)?name|reference|digits)\b", re.I)


def continues_a_claim(action: str, word: str, rest: str) -> bool:
    """As in "say a child can travel without an adult". A step of the call, or a check of the truth, is a condition."""
    if word not in ("without", "unless") or action.endswith(",") or not (claim := _CLAIM.fullmatch(action)):
        return False
    rest, content = re.split(r",? (?:unless|until|before|without) ", rest)[0], claim["stated"] or claim["bare"]
    if _CHECK.search(rest) or any(step.match(rest) for step in (_AGENT_SPEAKS, _CALLER_SPEAKS, _ONLY_REPEATS)):
        return False
    if word == "unless":
        return bool(re.search(rf"\b{_MODAL}\b", content)) and not _PROOF.search(rest)
    return bool(_ALLOWS.search(content)) or not _PROOF.search(rest)


def with_that(phrase: str) -> str:
    """ "say a child can travel" is "say that a child can travel", which shows where the claim begins."""
    claim = _CLAIM.fullmatch(phrase)
    return f"{claim['speech']} that {claim['bare']}" if claim and claim["bare"] else phrase


def without_claims_own_condition(phrase: str) -> str:
    found = re.fullmatch(r"(.+?) (without|unless) (.+)", phrase)
    return f"{found[1]} {found[3]}" if found and continues_a_claim(*found.groups()) else phrase
