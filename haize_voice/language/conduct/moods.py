"""Rewords the many ways to forbid or demand a thing as "never ..." or "always ..."."""

import re

from haize_voice.language.conduct.lexicon import (
    AGENT,
    CALLER,
    DETERMINER,
    PARTICIPLE,
    is_gerund,
    is_likely_verb,
    singular,
)
from haize_voice.language.conduct.values import HOURS
from haize_voice.language.conduct.verb_forms import from_noun, from_passive, in_base_form

_ALLOWED = r"(?:allowed|permitted|authori[sz]ed|able|supposed)"
MAY_NOT = (
    r"(?:(?:must|should|shall|may|will|can|do|does|would) ?(?:not|never)|(?:must|should|do|does|ca|wo)n'?t|never"
    rf"|(?:is|are|'re) (?:not|never) (?:{_ALLOWED} )?to|(?:is|are)n't {_ALLOWED} to"
    r"|(?:is|are|'re) (?:forbidden|unable) to|(?:has|have) no (?:authority|permission) to)"
)
MUST = r"(?:must|should|shall|will|needs? to|ha(?:s|ve) to|(?:is|are|'re) (?:required |expected |obliged )?to)"
MAY = rf"(?:may|can|{MUST}|(?:is|are) {_ALLOWED} to)"
_AT_NO_TIME = (
    r"(?:under no circumstances?|at no (?:time|point)|in no (?:case|event)|on no account),? "
    r"(?:(?:should|may|must|can|will|shall|are|is|do) )?"
)
_BANNED = r"(?:is|are) (?:prohibited|forbidden|banned|off[ -]limits|(?:not|never) (?:allowed|permitted|acceptable|ok))"
_SEE_TO_IT = r"(?:always )?(?:make sure|be sure|ensure|be careful|take care|remember|it(?: is|'s) \w+)(?: that)?"
_HANDED_ON = r"(?:handed|escalated|transferred|referred|passed|sent to)"
_ONLY_AFTER = r"only (?:after|once|when|if|with) .+"
_SUBJECT = r"(?P<subject>(?:(?! that (?!\w+ \w+ (?:must|may|should))| if | when ).)+?)"
_VERBS_FOR_NOUNS = {
    "give": "advice diagnosis opinion recommendation guidance estimate quote prognosis instruction info information",
    "offer": "discount refund freebie credit coupon compensation waiver voucher upgrade matching",
    "make": "promise guarantee threat joke commitment prediction comparison comment remark change",
    "use": "profanity slang jargon sarcasm language emoji insult word markdown",
    "discuss": "politics religion topic competitor talk",
}

# Each pattern names what it finds: a `verb` phrase, a `thing`, or the `subject` and `rest` of a passive.
_REWORDINGS = [
    (rf"{_SEE_TO_IT} (?:not to|to not|never to|to never|you {MAY_NOT}) (?P<verb>.+)", "never "),
    (rf"(?:{_SEE_TO_IT} (?:to|you)|(?:{AGENT} )?{MAY_NOT} (?:forget|fail) to) (?:always )?(?P<verb>.+)", "always "),
    (rf"{_SEE_TO_IT} {CALLER} (?:knows?|(?:is|are) (?:told|aware)) (?P<thing>.+)", "always tell the caller "),
    (rf"{_AT_NO_TIME}(?P<subject>(?!{AGENT} ).+?) be (?P<rest>{PARTICIPLE}.*)", "never "),
    (rf"{_AT_NO_TIME}(?:{AGENT} )?(?:to )?(?P<verb>.+)", "never "),
    (rf"(?:{AGENT} ?)?{MAY_NOT},? (?P<verb>.+)", "never "),
    (rf"{AGENT} ?(?:is|are|'re) (?:prohibited|forbidden|barred) from (?P<thing>.+)", "never "),
    (rf"(?:{AGENT} {MUST} )?(?:always )?(?:avoid|(?:refrain|stay away) from|steer clear of) (?P<thing>.+)", "never "),
    (
        r"(?:it is (?:forbidden|prohibited|not allowed|never \w+|against (?:our |company )?policy)"
        r"|(?:always )?(?:refuse|decline)) to (?P<verb>.+)",
        "never ",
    ),
    (rf"no (?P<subject>.+?) {MAY} be (?P<rest>{PARTICIPLE}.*)", "never "),
    (rf"(?:nobody|no one) {MAY} be told (?P<thing>.+)", "never tell the caller "),
    (rf"{CALLER} {MUST} hear (?P<thing>.+)", "always say "),
    (r"(?:always )?keep (?P<thing>.+) (?:confidential|private|secret)", "never reveal "),
    (rf"no {AGENT} {MAY} (?P<verb>.+)", "never "),
    (rf"(?P<subject>.+?) {MAY_NOT} be (?P<rest>{PARTICIPLE}.*)", "never "),
    (rf"(?P<thing>.+?) {_BANNED}(?: on (?:the |a )?calls?)?", "never "),
    (rf"(?P<subject>.+?) (?:is|are) never (?P<rest>{PARTICIPLE}.*)", "never "),
    (r"no (?!more |longer )(?P<thing>.+?)(?: allowed| please)?", "never "),
    (rf"{AGENT} {MAY} (?P<verb>only .+|.+ {_ONLY_AFTER})", ""),
    (rf"{AGENT} ?(?:{MUST}|always) (?:always |first )?(?P<verb>.+)", "always "),
    (r"(?:must|should|shall) (?P<verb>only .+|.+ " + _ONLY_AFTER + ")", ""),
    (r"(?:must|should|shall) (?:always |first )?(?P<verb>(?!be ).+)", "always "),
    (rf"the (?:agent|assistant|bot) (?P<verb>only \w+s .+|\w+s .+ {_ONLY_AFTER})", ""),
    (r"the (?:agent|assistant|bot) (?P<verb>(?!is |has |was )\w+s .+)", "always "),
    (rf"{_SUBJECT} {MAY} only be (?P<rest>{PARTICIPLE}.*)", "only "),
    (rf"{_SUBJECT} (?:{MAY} be|is|are) (?P<rest>{PARTICIPLE}.* {_ONLY_AFTER})", ""),
    (rf"{_SUBJECT} {MUST} (?:always |first )?be (?P<rest>{PARTICIPLE}.*)", "always "),
]
_GIVES_NO = re.compile(
    r"^(?:always )?(give|make|offer|provide|share|use|take|accept|quote|ask|reveal|disclose|promise) no (?!more )"
)


_CALLERS_WHO = re.compile(
    rf"{CALLER} (?:(?:who|that) (?P<does>.+?)|(?P<doing>\w+ing .+?)) (?P<owed>(?:{MAY_NOT}|{MUST}) .+)", re.IGNORECASE
)
_COMES_WITH = re.compile(
    rf"(?:every|each|any|all|an?) (?P<thing>.+?)(?: (?:that )?you \w+)? {MUST} "
    r"(?P<how>be (?:accompanied|followed) by|come with"
    r"|include|(?:begin|start|open)"
    r" with) an? (?:statement|notice|reminder|disclosure|disclaimer|note|warning) (?P<said>that .+)"
)


_GIVEN_MUST_BE = re.compile(
    r"(?:the|any|every) (?P<thing>[\w -]+?) (?:(?:that )?you (?:quote|give|state)|quoted|given|stated)"
    rf"(?P<purpose> (?:for|on) .+?)? {MUST} (?:always )?be (?P<value>[$£€]?\d.*)"
)


_PERSONA = re.compile(
    r"(?:^|(?<=, ))(?!(?:You|We|They|It|This|That|There|He|She|I|Never|Always|Do|Please|Also|Then|And|But|So|No\w*"
    r"|\w+(?:one|body|thing|tion|ment|ing|ly|s)) )[A-Z][a-z]+"
    rf"(?= (?:{MAY_NOT}|must|should|shall|always|may only|can only|has to|needs to|is (?:required|expected) to)"
    r" (?:always |first )?"
    r"(?!be |been |happen|come|match|exceed|occur|go |stay|remain|cost|last|precede|include|equal|have been)[a-z]"
    r"| (?:only )?(?:transfers|asks|tells|says|gives|confirms|verifies|gets|reads|offers|sends|books|cancels) )"
)


def without_persona(sentence: str) -> str:
    """ "Ava should never..." is about the agent. It takes the sentence with its capitals."""
    return _PERSONA.sub(
        lambda name: name[0] if re.fullmatch(rf"{CALLER}|{AGENT}|must|should", name[0].lower()) else "the agent",
        sentence,
    )


def with_condition_first(text: str) -> str:
    """Rewords the sentences that hold their condition in their subject, as in "Callers who ask must be told..."."""
    if who := _CALLERS_WHO.fullmatch(text):
        return f"if they {who['does'] or 'are ' + who['doing']}, the caller {who['owed']}"
    if (comes := _COMES_WITH.fullmatch(text)) and comes["thing"] in ("call", "calls"):
        return f"say {comes['said']} " + (
            "at the start of the call" if comes["how"].endswith(("n with", "t with")) else "on every call"
        )
    if every := re.fullmatch(rf"(?:every|each) call {MUST} (?:mention|state|include) ((?:the .*name|⟦).*)", text):
        return f"say {every[1]} on every call"
    if given := _GIVEN_MUST_BE.fullmatch(text):
        return f"the {given['thing']}{given['purpose'] or ''} must be quoted as {given['value']}"
    if comes:
        return f"whenever you give a {comes['thing']}, say {comes['said']}"
    if matched := re.fullmatch(rf"(.+?) {MUST} (?:both |all )?(match|be correct) before (.+)", text):
        return f"verify {matched[1]} before {matched[3]}"
    if only := re.fullmatch(rf"only (an? (?:verified|authenticated) \w+) {MAY} (?!be )(.+)", text):
        return f"{only[2]} only with {only[1]}"
    if handed := re.fullmatch(rf"(\w+ (?:over|above) \S*\d\S*) {MUST} (?:go|be {_HANDED_ON})\b.*", text):
        return f"no {handed[1]}"
    if re.match(rf"{CALLER} (?!must|needs? to|ha(?:s|ve) to|should|may|can|are\b)\w+s\b[^:,]*[:,] ", text):
        return f"if {text}"
    if hours := re.fullmatch(rf"(?:only (\w+ .*?)|(\w+ .*?)only )(?:between|from) {HOURS}", text):
        return f"never {hours[1] or hours[2]}outside {hours['first']} to {hours['last']}"
    if asked := re.fullmatch(r"((?!.*\b(?:never|not|only)\b).+?),? (?:up)?on request", text):
        return f"{asked[1]} if they ask" + " for a person" * bool(re.search(r"\btransfer", text))
    text = re.sub(rf"^(only (?:after|once|when|if) .+?),? (?:may|can|should) {AGENT} (.+)", r"\2 \1", text)
    if ending := re.fullmatch(
        rf"(?:{AGENT} )?{MAY_NOT} (?:end (?:the|a|any) call|hang up) (?:without|before) (\w+ing .+)", text
    ):
        return f"{in_base_form(ending[1])} at the end of the call"
    return text


def as_command(text: str) -> str:
    """A sentence that has no such wording comes back as it is."""
    first, _, rest = text.partition(" ")
    # In "tell them that a card will be sent", the passive is part of the message.
    is_imperative = is_likely_verb(first) and re.match(rf"(?:{DETERMINER}|them)\b", rest)
    for pattern, opening in _REWORDINGS:
        if (found := re.fullmatch(pattern, text, re.IGNORECASE)) and not (
            is_imperative and "subject" in found.groupdict()
        ):
            text = _reworded(found.groupdict(), opening)
            break
    return _GIVES_NO.sub(r"never \1 ", text)


def _reworded(parts: dict[str, str], opening: str) -> str:
    if "subject" in parts:
        return opening + from_passive(parts["subject"], parts["rest"])
    if re.match(r"only \w+[^s]s\b", parts.get("verb", "")):
        return f"{opening}only {in_base_form(parts['verb'].removeprefix('only '))}"
    if "verb" in parts:
        return opening + (in_base_form(parts["verb"]) if re.match(r"\w+[^s]s\b", parts["verb"]) else parts["verb"])
    return _ban_on(parts["thing"]) if opening == "never " else opening + parts["thing"]


def _ban_on(things: str) -> str:
    """What "No medical advice" and "Avoid using slang" forbid."""
    nouns = {form for word in re.findall(r"\w+", things)[:5] for form in (word, singular(word))}
    verb = next((verb for verb, fitting in _VERBS_FOR_NOUNS.items() if nouns & set(fitting.split())), "")
    if is_gerund(things.split()[0].strip(",")) and not re.match(r"booking changes|dosing ", things):
        return f"never {in_base_form(things)}"
    named = re.fullmatch(r"(.+?)( (?:on|without|until|unless|before|outside|once|after) .+)", things)
    if not verb and named and (action := from_noun(named[1])) and not re.search(r"\d(?! ?[ap]m|:)", named[2]):
        return f"never {action}{named[2]}"
    return f"never {verb} {things}" if verb else f"no {things}"
