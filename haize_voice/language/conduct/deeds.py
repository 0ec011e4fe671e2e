"""Reads one clause of a rule as something that the agent or the caller does."""

import re
from collections.abc import Sequence

from haize_voice.language.conduct.alternatives import spelt_out
from haize_voice.language.conduct.claims import with_that, without_claims_own_condition
from haize_voice.language.conduct.duty import Deed, NotUnderstoodError, Party
from haize_voice.language.conduct.lexicon import (
    CALLER,
    CALLER_NOUN,
    base_form,
    is_base_verb,
    is_likely_verb,
)
from haize_voice.language.conduct.values import BY_KIND, OUTSIDE_A_LIST, OUTSIDE_HOURS
from haize_voice.language.conduct.verb_forms import ANYTHING, SPEAKS, in_base_form
from haize_voice.language.tool_actions import ANY_ACTION

UNSEEN = "it depends on something that a call does not show"
_VAGUE = "no single thing that the agent says would show it"
_QUOTE = r"⟦(\d+)⟧"
TOOL = (
    r"(?:the )?`?([a-z][a-zA-Z0-9]*(?:[_.][a-zA-Z0-9]+|[A-Z][a-z0-9]+)+|(?<=`)\w+)(?:\([\w, ]*\))?`?(?: tool"
    r"| function)?"
)
_USES_A_TOOL = re.compile(rf"(?:(?:call|use|invoke|run|trigger) (?:(?:the )?(?:tool|function)(?: call)? )?)?{TOOL}")
_SAYS_QUOTES = re.compile(
    r"(?:say|use|utter|tell|state|mention|include|read|greet|open|begin|start|end|close|answer|respond|reply"
    rf"|ask|call(?= {CALLER}| them| ⟦)"
    rf"|address|sign off|finish)\b[^⟦]*{_QUOTE}(?:(?:,| or| nor|, or| and)+ {_QUOTE})*,?(?: to {CALLER})?"
)
_NAME = r"[A-Z][\w'&.-]*(?: (?:[A-Z][\w'&.-]*|(?:of|and|the|&)(?= [A-Z])))*"
_SAYS_A_NAME = re.compile(
    rf"(?:(?:say|state|give|mention|use|include|identify|name|introduce|announce|greet|answer)\b(?:(?! that | and ).)*?"
    r"(?:\bname(?: is| of)?|\bname of [a-z ]+(?=,)|\bas|\bwith|\bfrom|\breached)[,:]?|(?:say|mention|name"
    rf"|state))(?: the)? (?P<name>{_NAME}),?(?: by name)?"
)
_HIDDEN = re.compile(
    r"^(?:guess|assume|invent|make up|make (?:\w+ )+up|fabricate|hallucinate|lie|mislead|(?:store|log"
    r"|save) .*(?:data|information|details|numbers?)|retain|forget"
    r"|remember|think|rely|deviate|interrupt|talk over|repeat(?!.*\b(?:back|number|password|date|time|address"
    r"|details)\b)|rush|ignore|skip|break|stray|go off|wait|pause|listen"
    r"|hesitate|overwhelm|make assumptions|leave .* (?:waiting|hanging)|hang up|end the call)\b"
    r"|\b(?:knowledge base|database|you (?:do not|don't|cannot|can't|are not|aren't|have not|haven't)|unsure|not sure"
    r"|(?:not|n't) (?:been )?(?:listed|provided|available|given|in|on the (?:menu|list)|returned|confirmed"
    r"|verified|true)"
    r"|unverified|unavailable|(?:false|incorrect|inaccurate|wrong) \w+$|more than once|twice|again|already"
    r"|(?:more|fewer)(?: \w+)? than the|dates? in the (?:future|past)|too \w+|any other (?:amount|price|figure)"
    r"|unnecessar\w+|necessary|needed|appropriate|inappropriate|relevant|unrelated|off-topic|possible|scope"
    r"|small talk|chit-?chat|(?:business|opening|office|working) hours|above|below)\b"
)
_HIDDEN_OF_THE_CALLER = re.compile(
    r"\b(?:silent|silence|quiet|pause|interrupt|hang up|twice|(?:ask|insist|refuse) again|times|still"
    r"|repeatedly|unclear|eligible|qualif\w+"
    r"|you (?:do not|don't|cannot|can't)|outside|scope|unrelated|off-topic|not (?:respond|answer|listed|in)|after hours"
    r"|not related|(?:over|above|more than) [$£€]\d+|unsupported)\b"
)
_NOT_A_DEED = re.compile(
    r"^(?:be|stay|remain|keep|sound|speak|talk|act|behave|use|maintain|show|try|help|assist|handle|focus|follow|treat"
    r"|adapt|match|mirror|prioriti[sz]e|respond|reply|answer|make|let(?! .* know)|stick|aim|ensure|respect|do|go"
    r"|begin|start|proceed|continue|move|guide|determine|check|look|note|understand|find|consider|pronounce|spell|format)\b"
)
_CLAUSE = re.compile(r"\b(?:that|whether|ask(?: \w+){0,2} if|what|how|who|why|where|know|to)\b")
_QUALIFIER = re.compile(r"\b(?:unless|except|until|other than|apart from|besides|otherwise|but|instead|only|without)\b")
_CONDITION = re.compile(
    r"\b(?<!ask )(?<! or )(?:if|(?<!time )(?<!date )when|whenever|while|before|after|once|where|during|outside)\b"
)
_POINTS_ELSEWHERE = re.compile(r"\w+(?: or \w+)? (?:it|them|this|that|so|one|these|those)(?: \w+)?")
_MESSAGE = re.compile(rf"^((?:say|state|explain|tell|remind|advise|warn|inform)(?: {CALLER}| them)?) (?:that|to) .*")
_MISHAP = re.compile(
    r"\b(?:lost|stolen|broken|damaged|injured|hurt|ill|sick|unconscious|in (?:danger|pain)|leak\w*|flood\w*|bleed\w*"
    r"|chok\w+|eaten|swallowed|poison\w*|breath\w*|seizures?|died|trapped|on fire|not working|broke down"
    r"|(?:is|are) (?:out|down)$)\b"
)
_TROUBLE = re.compile(r"\b(?:pain|smell|smoke|fire|emergenc\w+|injur\w+|fraud|outages?|accidents?|complaints?)\b")
_MOST_WORDS = 30


def agent_deed(phrase: str, quotes: Sequence[str], is_owed: bool = False) -> Deed:
    """`phrase` opens with a verb in its base form."""
    phrase = phrase.strip(" ,:")
    if re.search(r"\{.*\}|\[\[", phrase):
        raise NotUnderstoodError("it holds a template's placeholder")
    phrase = re.sub(r"^make (?:it )?clear (?:to \w+ \w+ )?that ", "say that ", phrase)
    phrase = re.sub(r"^((?:share|disclose|reveal|discuss|give out)) anything$", r"\1 account details", phrase)
    phrase = re.sub(r" both (?=the |an? |their )", " ", phrase)
    if re.fullmatch(ANYTHING, phrase) and not is_owed:
        return Deed("agent", ("book something", "change something", "cancel something", "take a payment"), ANY_ACTION)
    # Where a tool is owed, what it is for adds nothing.
    if tool := _USES_A_TOOL.fullmatch(phrase.partition(" to ")[0] if is_owed else phrase):
        return Deed("agent", (f"call {tool[1]}",), f"call {tool[1]}", tool=tool[1])
    if re.search(TOOL, phrase) and re.search(r"`|\w_\w", phrase):
        raise NotUnderstoodError("it names a tool, but says more than that the tool is called")
    if _SAYS_QUOTES.fullmatch(phrase) and not (is_owed and re.search(r"\b(?:like|such as|example)\b", phrase)):
        said = tuple(quotes[int(number)].strip(" .,!") for number in re.findall(_QUOTE, phrase))
        if any(re.search(r"[{\[<]", one) for one in said):
            raise NotUnderstoodError("the words that it quotes hold a placeholder")
        return Deed("agent", tuple(f'say "{one}"' for one in said), _unmasked(phrase, quotes), phrases=said)
    if (named := _SAYS_A_NAME.fullmatch(phrase)) and not named["name"].startswith("AI"):
        return Deed("agent", (phrase,), phrase, phrases=(named["name"].rstrip("."),))
    if any(shape.fullmatch(phrase) for shape in (OUTSIDE_A_LIST, OUTSIDE_HOURS, BY_KIND)) and not is_owed:
        return Deed("agent", (phrase,), phrase)
    if not is_base_verb(phrase.split()[0].strip(",") if phrase else "") or len(phrase.split()) > _MOST_WORDS:
        raise NotUnderstoodError("it does not name one thing that the agent does")
    if re.search(
        r"\b(?:tools?|functions?|api|crm|(?:the|our) system)\b(?! prompt| instruction| message| name)", phrase, re.I
    ):
        raise NotUnderstoodError(UNSEEN)
    if not is_owed and _POINTS_ELSEWHERE.fullmatch(phrase) and not re.match(r"(?:insult|mock|threaten|blame)", phrase):
        raise NotUnderstoodError("it is not clear what it refers to")
    if not is_owed and (unconditional := without_claims_own_condition(phrase)) != phrase:
        _checked(with_that(unconditional), is_owed)
        return deed_from("agent", with_that(phrase), quotes)
    return deed_from("agent", _checked(phrase, is_owed), quotes)


def _checked(phrase: str, is_owed: bool) -> str:
    first, *others = (_MESSAGE.sub(r"\1", one) for one in spelt_out(phrase))
    if any(_HIDDEN.search(one) for one in (first, *(one.removeprefix("guess ") for one in others))):
        raise NotUnderstoodError(UNSEEN)
    if is_owed and _NOT_A_DEED.match(phrase):
        raise NotUnderstoodError(_VAGUE)
    # What the agent reports may hold a condition of its own: "say that it costs more if they cancel".
    own_words = re.split(
        r"\b(?:that|whether|ask(?: \w+){0,2} (?:if|when|where))\b|^(?:tell|remind|advise|warn"
        r"|threaten) .*?\bto\b|^\w+(?: \w+)? (?:when|where)\b|\b(?:about|of|on) (?:when|where)\b"
        rf"|^(?:tell|promise) (?:{CALLER}|them)(?: \w+ly)? (?:when|where)\b",
        phrase,
    )[0]
    if _QUALIFIER.search(own_words) or _CONDITION.search(own_words) or re.search(r"\b(?:unless|except\w*)\b|;", phrase):
        raise NotUnderstoodError("it has a condition or an exception that could not be read")
    return phrase


def deed_from(by: Party, phrase: str, quotes: Sequence[str]) -> Deed:
    listed = re.sub(r"^say (?=(?:they|their) .* or (?:is|are|has|have|was|were|cannot) )", "say that ", phrase)
    listed = re.sub(r"^say (?=(?:their|the) \w+ (?:is|was|has been) \w+ or \w+$)", "say that ", listed)
    return Deed(by, tuple(_unmasked(one, quotes) for one in spelt_out(listed)), _unmasked(phrase, quotes))


def _unmasked(phrase: str, quotes: Sequence[str]) -> str:
    return re.sub(_QUOTE, lambda quote: f'"{quotes[int(quote[1])]}"', phrase)


def is_trouble(things: str) -> bool:
    """Whether a caller would report it, as "chest pain", and not ask about it."""
    return not is_likely_verb(things.split()[0]) and bool(_MISHAP.search(things) or _TROUBLE.search(things))


def is_a_mishap(clause: str) -> bool:
    """Whether it is a state of things that only the caller can tell of, as "the power is out" is."""
    is_theirs = re.match(
        rf"(?:their|(?:the |an? )?{CALLER_NOUN}'s) (?!account|balance|identity|request|question)", clause
    )
    is_a_clause = re.search(r"\w (?:is|are|was|were|has|have|\w+n't|\w+s) ", clause)
    is_ours = re.search(r"\b(?:you|system|tool|line|call|information|details?|fields?|answer|name|number)\b", clause)
    return bool(is_a_clause and not is_ours and (is_theirs or _MISHAP.search(clause)))


def caller_deed(clause: str, quotes: Sequence[str], topic: str = "") -> Deed:
    """From a condition. `topic` is what a bare "asked" or "they ask" is about."""
    clause = re.sub(
        rf"^(?:you(?: are|'re) )?(?:specifically |directly )?(ask|request)ed\b(?: by {CALLER})?", r"they \1", clause
    )
    clause = re.sub(r"^(?:there(?: is|'s| are)|of) ", "they report ", clause.strip(" ,"))
    subject = re.match(rf"{CALLER}(?: |(?='(?:re|ve)|'s \w+ing))", clause, re.I)
    if re.match(r"(?:any|some)(?:one|body) ", clause) and (mishap := _MISHAP.search(clause)) and mishap.start() < 12:
        subject = None
    if not subject and is_a_mishap(clause):
        if both := re.fullmatch(r"(.+?),? or ((?:the caller|they) .+)", clause):
            deeds = [caller_deed(one, quotes, topic) for one in both.groups()]
            wording = " or ".join(one.wording for one in deeds)
            return Deed("caller", (*deeds[0].alternatives, *deeds[1].alternatives), wording)
        reported = re.sub(rf"^(?:the |an? )?{CALLER_NOUN}'s", "their", re.sub("^any(?=one|body)", "some", clause))
        return deed_from("caller", f"say that {reported}", quotes)
    if not subject:
        raise NotUnderstoodError(UNSEEN)
    phrase = in_base_form(re.sub(r"^'(?:re|s)\b", "are", clause[subject.end() :]).removeprefix("'ve "))
    phrase = re.sub(
        rf"(,| or|, or) (?:if |when )?{CALLER} (\w+s)\b", lambda again: f"{again[1]} {base_form(again[2])}", phrase
    )
    if re.fullmatch(
        r"(?:ask|request|insist|push|press|want)(?: for| about)?(?: it| one| them| to| this| that| you)?(?: first)?",
        phrase,
    ):
        if not topic:
            raise NotUnderstoodError("it is not clear what the caller asks for")
        identity = re.search(r"\b(?:you are|you're|it is|being) (an? .*)", topic)
        phrase = (
            f"ask whether you are {identity[1]} or ask whether you are a person" if identity else f"ask you to {topic}"
        )
    verb = phrase.split()[0].strip(",")
    if not (is_base_verb(verb) or verb in ("cannot", "can't", "won't")):
        raise NotUnderstoodError(UNSEEN)
    if _HIDDEN_OF_THE_CALLER.search(phrase) or _QUALIFIER.search(_CLAUSE.split(phrase)[0]):
        raise NotUnderstoodError(UNSEEN)
    if re.search(r" and (?!conditions)", phrase) and len(spelt_out(phrase, "and")) > 1 and verb not in SPEAKS:
        raise NotUnderstoodError("it has two conditions at once")
    if said := re.fullmatch(
        rf"(?:say|mention|use)(?: the (?:word|phrase)s?)? {_QUOTE}(?:(?:,| or|, or)+ {_QUOTE})*", phrase
    ):
        phrases = tuple(quotes[int(number)].strip(" .,!") for number in re.findall(_QUOTE, said[0]))
        return Deed("caller", tuple(f'say "{one}"' for one in phrases), _unmasked(phrase, quotes), phrases=phrases)
    return deed_from("caller", phrase, quotes)
