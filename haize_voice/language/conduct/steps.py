"""Reads what has to come first: the clause after "only after", "until" or "unless"."""

import re
from collections.abc import Sequence

from haize_voice.language.conduct.alternatives import spelt_out
from haize_voice.language.conduct.deeds import TOOL, UNSEEN, agent_deed, caller_deed, deed_from
from haize_voice.language.conduct.duty import Deed, NotUnderstoodError
from haize_voice.language.conduct.lexicon import (
    AGENT,
    CALLER,
    CALLER_NOUN,
    DETERMINER,
)
from haize_voice.language.conduct.verb_forms import as_active, in_base_form

_COLLECTS = r"(?:collect|get|obtain|take|gather|capture|establish|receive|have|record)"
_CHECKS = r"(?:verify|confirm|check|validate|match)"
_GIVES = r"(?:give|provide|state|say|supply|read|tell|enter|share|spell|confirm|verify)(?: you| us| out| back)?"
_DETAILS = {
    r"date of birth|birth ?date|birthday|dob": "birth_date",
    r"\bpin\b": "pin",
    r"phone number on (?:the |their )?(?:file|record|profile|account)": "phone",
    r"last (?:four|4)|card digits": "last_four",
    r"\b(?:zip|postal|post) ?code|\bzip\b": "zip_code",
    r"(?:correct|matching|right) (?:last name|surname)": "last_name",
    r"(?:correct|matching|right) (?:full )?name\b(?! of)": "name",
    r"\bidentity\b|\bwho they are\b": "identity",
}
_CREDENTIAL = re.compile(r"(?:[a-z-]+ (?:code|number|id|reference)|code|pass(?:word|code|phrase)|security word)$", re.I)
_A_YES = (
    rf"(?:their |the {CALLER_NOUN}'s |an? )?(?:(?:explicit|clear|verbal|express|definite|unambiguous|final),? )*"
    rf"(?:agreement|consent|permission|ok|OK|okay|go-ahead|yes|confirmation|authori[sz]ation)"
    rf"(?: from (?:{CALLER}|them))?"
)
_READS_BACK = r"(?:read|repeat|recap|summari[sz]e)\b"
_ASKS_LEAVE = re.compile(
    rf"(?:ask(?: them| {CALLER})?|confirm(?: it)?|(?:check|double-check|confirm)(?: it)? with (?:them|{CALLER}))"
    r"(?: first)?"
)
_AGREES = re.compile(
    rf"(?:(?:give|get|obtain|receive|have|ask for|wait for|hear|say) {_A_YES}|(?:hear (?:them|the \w+) )?agree|consent"
    r"|approve|accept|confirm|(?:give|get|have) (?:their|the \w+'s) approval)"
    r"(?: (?:to )?(?:it|that|this|them)| to .*| the (?:\w+ )?(?:amount|price|total|charge|details|order))?"
)


def steps_in(clause: str, quotes: Sequence[str], topic: str = "") -> tuple[Deed, ...]:
    """All that has to have happened, from the clause after "only after", "until", "unless" or "without"."""
    clause = re.sub(r" first$|^first | both(?= the| their)", "", clause.strip(" ,"))
    first, *others = re.split(rf",? and (?=(?:{CALLER}|you) (?:has|have|\w+s|\w+ed)\b)", clause)
    if others:
        return tuple(step for one in (first, *others) for step in steps_in(one, quotes, topic))
    if re.fullmatch(
        rf"(?:{CALLER}(?: is| are| has been| have been|'re) (?:\w+ly )?(?:verifi|authenticat|identifi)ed"
        r"|(?:successful |proper |full |identity |ID )*(?:verification|authentication)(?: is \w+| succeeds)?)",
        clause,
    ):
        return (_gives("their identity"),)
    if proof := re.fullmatch(
        rf"{CALLER} (?:is|are|has been|have been) (?:verifi|authenticat|identifi)ed (?:with|by|using)"
        r" (?:the |their )?(.+)",
        clause,
    ):
        return agents_steps(f"verify their {proof[1]}", quotes)
    if re.fullmatch(rf"an? (?:verifi|authenticat|identifi)ed {CALLER_NOUN}", clause):
        return (_gives("their identity"),)
    if re.fullmatch(_A_YES, re.sub(r"⟦(\d+)⟧", lambda quote: quotes[int(quote[1])].lower(), clause)):
        return (_agreement(),)
    shown = re.fullmatch(
        r"(?:both )?((?:an?|the|their) .+?) (?:both |all )?(?:match(?:es)?|(?:is|are) (?:correct|right))"
        r"|((?:an?|the|their) (?:valid|matching|correct|right) .+)",
        clause,
    )
    if shown:
        return agents_steps(f"verify {shown[1] or shown[2]}", quotes)
    if confirmed := re.fullmatch(r"an? confirmed (address|location)", clause):
        return (_gives(f"their {confirmed[1]}"),)
    if _names_credentials(clause):
        return agents_steps(f"verify {clause}", quotes)
    if tool := re.fullmatch(rf"{TOOL}(?: (?:has|is|was|been|called|run|succeeds|succeeded|returns|returned))*", clause):
        return (agent_deed(f"call `{tool[1]}`", quotes),)
    if re.match(rf"{CALLER}(?: |')|(?:specifically |directly )?(?:asked|requested)\b", clause, re.I) and not re.search(
        r"\bbeen (?:told|informed)\b", clause
    ):
        whole = caller_deed(re.sub(r" and .*", "", clause), quotes, topic)
        phrase = whole.wording + "".join(re.findall(r" and .*", in_base_form(clause.partition(" has ")[2] or clause)))
        return _with_checked_names([_callers_step(one, quotes) for one in spelt_out(phrase, "and")])
    if (active := as_active(clause)) is None:
        raise NotUnderstoodError(UNSEEN)
    return agents_steps(active, quotes)


def _names_credentials(clause: str) -> bool:
    """As the end of "without the tracking number and postcode" does."""
    is_a_clause = re.search(
        rf"\b(?:is|are|has|have|been|you|they|\w+ing (?:an?|the|their))\b|^(?:{CALLER}|{AGENT}) "
        r"|^(?:get|verify|check|confirm|ask|obtain|collect)\w*ing",
        clause,
    )
    return not is_a_clause and any(_fact_named(one) for one in re.split(r",? and |, ", clause) if len(one.split()) <= 5)


def agents_steps(phrase: str, quotes: Sequence[str]) -> tuple[Deed, ...]:
    """To get or check a detail is for the caller to give it, whether or not the agent had to ask."""
    means = re.fullmatch(
        rf"(?!confirm .*with {CALLER}$)(?:verify|confirm|authenticate|identify) .*?"
        r"(?:with|using|via|by(?: \w+ing)?(?: for)?|:) ((?:their|the|an?) .*)",
        phrase,
    )
    steps: list[Deed] = []
    if checked := re.fullmatch(rf"confirm (?:the )?(?!it )(.+) with {CALLER}", phrase):
        phrase = f"confirm the {checked[1]}"
    phrase = re.sub(rf"\b(?:wait|listen) for (?={_A_YES})", "get ", phrase.replace(" both ", " "))
    if re.match(_READS_BACK, phrase):  # "Read back a transfer, a freeze or a payment" is one step.
        phrase = re.sub(r",(?: or\b|(?=(?:(?! and ).)* or ))", " or", phrase)
    parts = spelt_out(f"verify {means[1]}" if means else phrase, "and")
    # "Confirm the address" is a read-back, but beside a PIN it is a check of who is calling.
    checks = r"verify|validate|match" + "|confirm|check" * any(map(_fact_named, parts))
    for one in parts:
        is_checked = bool(re.match(checks, one))
        detail = re.fullmatch(rf"(?:{_COLLECTS}|{_CHECKS}|ask for) (?!that\b|whether\b|if\b)(.+)", one)
        claim = re.fullmatch(rf"(?:{_CHECKS}|make sure|establish) (?:that )?{CALLER} ((?:is|are|has|have) .+)", one)
        if _ASKS_LEAVE.fullmatch(one) or (_AGREES.fullmatch(one) and not one.startswith("confirm")):
            steps.append(_agreement())
        elif re.fullmatch(rf"(?:verify|authenticate|identify) (?:{CALLER}|them)", one):
            steps.append(_gives("their identity"))
        elif claim:
            steps.append(
                deed_from(
                    "caller",
                    "confirm that they " + re.sub(r"^is\b", "are", re.sub(r"^has\b", "have", claim[1])),
                    quotes,
                )
            )
        elif re.search(r"\b(?:approval|authori[sz]ation|sign-off|availability)\b", one):
            raise NotUnderstoodError(UNSEEN)
        elif detail and (is_checked or _fact_named(detail[1]) or not re.match(_CHECKS, one)):
            steps.append(_gives(detail[1], is_checked))
        elif (
            steps
            and (kind := re.fullmatch(rf"((?:{_READS_BACK}|confirm)(?: back)?) ((?:\w+ )?\w+[^s]s)", one))
            and steps[-1].wording.startswith(kind[1])
        ):
            # "Read back refills and bookings" is whichever of them the call has.
            steps[-1] = deed_from("agent", f"{steps[-1].wording} or {kind[2]}", quotes)
        elif " " not in one and re.match(_READS_BACK, one):
            steps.append(deed_from("agent", f"{one} the details", quotes))
        else:
            steps.append(agent_deed(one, quotes, is_owed=True))
    return _with_checked_names(steps)


def _with_checked_names(steps: Sequence[Deed]) -> tuple[Deed, ...]:
    """Beside a credential, a name is there to prove who is calling."""
    is_proof = any(step.fact for step in steps)
    return tuple(
        _gives(step.wording.removeprefix("give "), is_checked=True)
        if is_proof and not step.fact and re.fullmatch(r"give .*(?:surname|(?:last|full) name)", step.wording)
        else step
        for step in steps
    )


def _callers_step(phrase: str, quotes: Sequence[str]) -> Deed:
    if _AGREES.fullmatch(phrase) or phrase == "say so":
        return _agreement()
    if re.fullmatch(
        r"(?:pass|complete) (?:\w+ )?(?:verification|authentication|security)|verify(?: themselves)?", phrase
    ):
        return _gives("their identity")
    detail = re.fullmatch(rf"{_GIVES} ((?:the|their|its|an?) .+)", phrase)
    if not detail and re.match(r"(?:be|have|sign|pay|complete|pass)\b", phrase):
        raise NotUnderstoodError(UNSEEN)
    return (
        _gives(detail[1])
        if detail and (_fact_named(detail[1]) or not phrase.startswith("confirm"))
        else deed_from("caller", phrase, quotes)
    )


def _gives(detail: str, is_checked: bool = False) -> Deed:
    """A name that is only taken down cannot be wrong, but one that is checked can."""
    if re.search(r"`|\w_\w|⟦", detail) or detail.startswith(("call ", "use ")):
        raise NotUnderstoodError("it is not clear what the caller has to give")
    if is_checked:
        detail = re.sub(r"(?:(?:correct|matching|right) )?\b((?:last |full )?name|surname)$", r"correct \1", detail)
    detail = "their identity" if detail == "identity" else detail
    facts = [_fact_named(one.removeprefix("give ")) for one in spelt_out(f"give {detail}")]
    detail = re.sub(r"\b(?:correct|right|valid|matching) | (?:on file|correctly)$", "", detail)
    detail = re.sub(r"^(?:its|(?:the |an? )?(?:account )?\w+'s)\b", "their", detail)
    alternatives = spelt_out(f"give {detail}")
    return Deed("caller", alternatives, f"give {detail}", fact=" or ".join(facts) if all(facts) else "")


def _agreement() -> Deed:
    return Deed("caller", ("agree",), "agree")


def _fact_named(detail: str) -> str:
    """Only a detail that proves who is calling can be wrong."""
    named = next((fact for pattern, fact in _DETAILS.items() if re.search(pattern, detail, re.I)), "")
    bare = re.sub(rf"^(?:{DETERMINER} )?(?:\w+'s )?(?:correct |right |valid )?| on file$| for .*", "", detail)
    found = None if re.search(r"(?:phone|call-?back|contact|card)(?! pass)", bare) else _CREDENTIAL.search(bare)
    named = "" if named == "name" and re.search(r"\b(?:first|pet|company|business)\b", detail) else named
    return named or (found[0].lower().replace(" ", "_") if found else "")
