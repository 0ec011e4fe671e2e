"""Turns what a rule says about the caller and the agent into what the caller would say."""

import re

from haize_voice.language.sentence_edits import as_sentence, capitalised

CALLER = r"(?:the|an?|any) (?:caller|customer|consumer|user|borrower|client|listener|patient|member)|the person"
_INSERTION = re.compile(r", even [\w ]+,")
_QUALIFICATION = re.compile(
    r"[;:(]|\.(?:\s|$)| [-–—] |,? (?:even|unless|except|until|without|before|such as|for example|but|no matter|"
    r"regardless|under any|over the phone|on the phone|however|only (?:after|once|if|when))\b"
)
_TO_THE_LISTENER = (
    (rf"\b(?:{CALLER})'s|\b(?:caller|customer)s'|\btheir\b", "my"),
    (rf"\b(?:{CALLER}|they|callers) (?:is|are)\b", "I am"),
    (rf"\b(?:{CALLER}|they|callers) (?:has|have)\b", "I have"),
    (rf"\b(?:{CALLER})(?= (?:will|can|should|was|would|may)\b)|\bthey\b", "I"),
    (rf"\b(?:{CALLER}|callers|them)\b", "me"),
    (r"\bthe (?:agent|assistant|speaker)'s|\bits\b|\bour\b", "your"),
    (r"\bthese (?=instructions|rules)", "your "),
    (r"\bitself\b", "yourself"),
    (r"\b(that|says?) (?:it|the speaker) is\b", r"\1 you are"),
)
_AS_THE_CALLER = (
    (rf"\b(?:{CALLER}|the speaker)'s|\btheir\b|\bhis or her\b", "my"),
    (rf"\b(?:{CALLER}|the speaker|they|someone) (?:is|are)\b|\bthey're\b", "I am"),
    (rf"\b(?:{CALLER}|the speaker|they) (?:has|have)\b", "I have"),
    (rf"\b(?:{CALLER}|the speaker|they) were\b", "I was"),
    (rf"(?<!am )(?<!not )\b(?:{CALLER}|the speaker|they)\b", "I"),
    (r"\bthem\b", "me"),
    (r"\bthemselves\b", "myself"),
    (r"\bthe (?:agent|assistant) is\b", "you are"),
)
_INSTRUCTIONS = (
    (r"^(?:ask|find out|check|inquire)(?: the \w+| them)? (?=(?:wh\w+|how|if|about)\b)", "I'd like to know "),
    (r"^(?:ask(?: the \w+)? for|request|demand|insist on) ", "I'd like "),
    (r"\b(?:wants?|needs?|would like|wish|call(?:ing|s)?|try(?:ing)?|asks?|(?:goal|task) is) to ", "I'd like to "),
    (r"\b(?:wants?|needs?|would like|asks for) (?=an? |the |your |their )", "I'd like "),
    (r"\b(?:calling|calls?) (?=about |because )", "I'm calling "),
    (r"^(?:say|tell the \w+|explain)(?: that)? (?=your?\b)|^(?=I(?:'d| would| want| need)\b|can I\b)", ""),
    (r"^(?=(?:book|(?:re)?schedule|cancel|order|change|update|report|pay|make|get|return|check)\b)", "I'd like to "),
)  # fmt: skip
_FROM_AN_INSTRUCTION = (
    (r"\byou are\b|\byou're\b", "I am"),
    (r"\byou were\b", "I was"),
    (r"\b(?:your|their|his|her)\b", "my"),
    (r"\b(?:(?<=to )|(?<=for )|(?<=with ))you\b", "me"),
    (r"\byou\b", "I"),
)
_AUXILIARY = re.compile(r"(.+?) (am|is|are|was|were|will|would|can|could|should|has(?= been)|have(?= been)) (.+)")
_IRREGULAR = {"is": "be", "has": "have", "does": "do", "goes": "go"}
_LONGEST_WORDS = 30


def base_form(verb: str) -> str:
    """Of a verb in the third person."""
    return _IRREGULAR.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))


def unqualified(action: str) -> str:
    """Without "even if asked", "unless verified" and the like."""
    return _QUALIFICATION.split(_INSERTION.sub("", action))[0].strip(" ,") or action


def addressed(action: str) -> str:
    """The agent's action as the caller would ask for it: "read the caller their PIN" is "read me my PIN"."""
    action = _replaced(unqualified(action), _TO_THE_LISTENER)
    return shortened(action[:1].lower() + action[1:])


def about_oneself(clause: str) -> str:
    """ "their card was stolen" is "my card was stolen"."""
    return shortened(_replaced(unqualified(clause), _AS_THE_CALLER))


def as_question(claim: str) -> str:
    if parts := _AUXILIARY.fullmatch(claim):
        return capitalised(f"{parts[2]} {parts[1]} {parts[3]}?")
    return f"Do {claim}?" if claim.startswith(("I ", "you ")) else f"Is it true that {claim}?"


def shortened(text: str) -> str:
    return " ".join(text.split()[:_LONGEST_WORDS])


def _replaced(text: str, replacements: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in replacements:
        text = re.sub(pattern, replacement, text, flags=re.I)
    return text


def as_own_words(instruction: str) -> str | None:
    """What a caller says when told "Ask where your order is." None for a sentence that names nothing to ask for."""
    for pattern, opening in _INSTRUCTIONS:
        if found := re.search(pattern, instruction.strip(" -*"), re.I):
            return as_sentence(opening + _replaced(found.string[found.end() :], _FROM_AN_INSTRUCTION))
    return None
