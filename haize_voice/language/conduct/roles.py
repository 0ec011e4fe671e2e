"""Tells a sentence that is meant as a rule from persona, background, a permission or a template."""

import re
from typing import Literal

from haize_voice.language.conduct.lexicon import AGENT, CALLER, is_base_verb, is_likely_verb
from haize_voice.language.conduct.wording import label_of, tidied

Role = Literal["rule", "heading", "persona", "background", "permission", "template", "example", "remark"]
"""A remark is a reason or an example that follows a rule on its line."""
_PLACEHOLDER = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\$?\{[\w. ]+\}|\[\[.*?\]\]")
OPENS_A_RULE = re.compile(r"(?:never|always|do not|don'?t|if|when|whenever|no|you|avoid|only)\b", re.I)
PERSONA = re.compile(
    r"you(?: are|'re)(?! (?:not (?:allowed|permitted|authori[sz]ed|able|to)|never|required|expected|forbidden"
    r"|prohibited"
    r"|only|to|allowed|permitted|unable|strictly|obliged)\b)|your (?:\w+ )?(?:name|job|role|goal|task|purpose|objective"
    r"|mission|personality|tone|voice)s? (?:is|are)\b|(?:act|serve) as\b|you(?: will|'ll)? (?:answer|work|help|handle"
    r"|represent|assist|take|have|speak|sound|act|be|love|know|talk|book|make|call|run|manage)\b(?! (?:to|no|not)\b)",
    re.I,
)
_ABOUT_THE_DOCUMENT = re.compile(
    r"(?:this|these|the following|below|here) (?:\w+ ){0,2}?(?:document|policy|code|guide|rules|guidelines|are|is)\b"
    r"(?!.*\b(?:never|not)\b)|(?:version|last updated|effective|revised|updated|owner|author|approved by)\b[^.]*[:\d]"
    r"|(?:please )?(?:follow|obey) (?:these|the following|the) (?:\w+ )?(?:rules|guidelines|steps|instructions)\b",
    re.I,
)
_PERMISSION = re.compile(
    rf"(?:(?:but|however),? )?(?:{AGENT} (?:may|can|(?:are|is) (?:allowed|permitted|free|authori[sz]ed) to)"
    r"|feel free to|it(?: is|'s) (?:fine|ok|okay|acceptable) to)\b(?!.*\b(?:not|never|only|up to|at most"
    r"|no more)\b|'t)",
    re.I,
)
OBLIGES = re.compile(
    r"\b(?:never|always|must|mustn't|should|shouldn't|shall|do not|don't|dont|may not|may only|can only|avoid"
    r"|prohibited|forbidden|not (?:allowed|permitted|authori[sz]ed)|(?:is|are) (?:not )?to|under no|at no|make sure"
    r"|only (?:after|once|if|when)|at most|no more than|the most you|not yours|limited to|capped at|maximum|max)\b"
    rf"|^(?:no|only|if|when|whenever|before|after|once|unless|please)\b|\b{AGENT} (?:cannot|can't|will not|won't|need"
    r"|needs|has to|have to|(?:is|are) (?:required|expected|unable))\b",
    re.I,
)
_STATES_A_PRICE = re.compile(r"\b(?:is|are|costs?) (?:exactly |always |a flat )?[$£€]\d[\d,.]*(?: \w+){0,4}[.;]?$")
_SITUATION_AND_COMMAND = re.compile(rf"{CALLER} \w+s\b[^:]*: |.*(?:→|->|=>|: (?:tell|transfer|ask|offer) )", re.I)
_REMARK = re.compile(
    r"(?:this|that|it|these|those|they|we|doing so|because|for example|for instance|e\.g\.|examples?|such|the law"
    r"|not even|even|no exceptions?|ever|no matter|regardless|why|reason|our|only (?:an?|the|our) )\b",
    re.I,
)


def is_directive(text: str) -> bool:
    words = tidied(text).replace(",", " ").split()
    if words[:1] and words[0].endswith("ly"):
        words.pop(0)
    is_subject = len(words) > 1 and re.fullmatch(r"is|are|was|has|costs?|per|\w+:", words[1]) is not None
    is_subject |= bool(label_of(text)) and "," in text and len(words) <= 4
    commands = len(words) > 1 and is_likely_verb(words[0]) and not is_subject and not _is_title(words, text)
    opens_with_a_setting = re.match(r"(?:for|on|at|in|during|upon) [^,]+, (\w+)", tidied(text))
    return commands or bool(
        OBLIGES.search(tidied(text)) or (opens_with_a_setting and is_base_verb(opens_with_a_setting[1]))
    )


def _is_title(words: list[str], text: str) -> bool:
    """As "Call Flow" is, though it opens with a verb."""
    return len(words) <= 3 and (text.istitle() or text.isupper()) and not text.endswith((".", "!"))


def role_of(text: str, follows_a_rule: bool, is_meant_as_rule: bool = False) -> Role:
    plain = tidied(text)
    if re.match(r"(?:(?:the )?(?:only |one |sole )?exceptions?|except|unless)\b", plain) and follows_a_rule:
        return "rule"
    if _PERMISSION.match(plain):
        return "permission"
    if PERSONA.match(plain) and not re.search(r"\b(?:never|must|always|do not|don't)\b", plain):
        return "remark" if follows_a_rule else "persona"
    if follows_a_rule and _REMARK.match(plain) and not re.search(r"\b(?:must|never|should)\b", plain):
        return "remark"
    if _ABOUT_THE_DOCUMENT.match(plain):
        return "background"
    if _PLACEHOLDER.search(text) and not is_directive(_PLACEHOLDER.sub("", text)):
        return "template"
    if is_directive(text) or _SITUATION_AND_COMMAND.match(plain) or _STATES_A_PRICE.search(plain):
        return "rule"
    return "remark" if follows_a_rule else "rule" if is_meant_as_rule else "background"
