"""Groups a prompt's sentences into rules, and reads each rule's text, a sentence at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from haize_voice.language.conduct.bounds import RESTATES_A_PRICE
from haize_voice.language.conduct.duty import Duty, NotUnderstoodError
from haize_voice.language.conduct.grammar import REFERS_ELSEWHERE, understand
from haize_voice.language.conduct.lexicon import CALLER_NOUN, DETERMINER, PREPOSITION, singular
from haize_voice.language.conduct.lists import FORBIDS_ITS_LIST
from haize_voice.language.conduct.prompt import PromptSentence, sentences_in
from haize_voice.language.conduct.roles import role_of
from haize_voice.language.conduct.wording import label_of, tidied
from haize_voice.language.written_forms import find_amounts

_LONGEST_HEADING_WORDS = 6
_LONGEST_SENTENCE = 600
_FOR_SOME_CALLS = 'its heading limits it to some calls; begin it with "If the caller..."'
_CONDITIONAL = re.compile(r"(?:if|when|whenever|once|after|in case|for [^,]+,) ", re.I)
_STANDS_ALONE = re.compile(r"(?:if|when|whenever|before|always|never(?!.*\b(?:it|them|that|this)\b)|keep|be)\b", re.I)
_EXCEPTS = re.compile(
    r"(?:(?:the )?(?:only |one |sole )?exceptions?|except|unless|but|however|otherwise|only if)\b", re.I
)
_REFERS_BACK = re.compile(r"(?:instead|if (?:asked|so|not|they (?:ask|insist|push|press))(?:,| about it))", re.I)
_SITUATION = re.compile(
    r"\b(?:if|when|for (?=\w+ (?:call|question|request))|voicemail|unverified|after[ -]hours|step \d"
    r"|wrong (?:number|person)|third[ -]party|minors"
    rf"|outbound|inbound|closed|(?:new|existing|returning|angry|upset) {CALLER_NOUN}s)\b(?! (?:all|every|you"
    r"|the agent))"
    r"|^emergenc\w+$",
    re.I,
)
_GENERAL = re.compile(
    r"\b(?:rules?|conduct|guardrails?|guidelines?|compliance|constraints?|instructions?|polic(?:y|ies)|style|tone|general"
    r"|greeting|opening|closing|ending|disclosures?|always|dos?|musts?|requirements?|important|identity|role|persona\w*"
    r"|behaviou?r|every call|flow|legal|note|critical|remember|recording|transparency|rule \d+|prompt"
    r"|who you are|standards?|notices?|privacy|agent|assistant)\b",
    re.I,
)


@dataclass(frozen=True)
class WrittenRule:
    """A rule as its file has it."""

    text: str
    line: int
    written_id: str
    naming_words: str
    """What its id is made from, where none is written."""


@dataclass(frozen=True)
class Understanding:
    """What one sentence of a rule demands or, where that could not be worked out, why not."""

    sentence: str
    duties: tuple[Duty, ...] = ()
    declined: str = ""


def written_rules(sentences: Sequence[PromptSentence]) -> Iterator[WrittenRule]:
    """A line with an id is one rule. Elsewhere a sentence is, with those after it that lean on it."""
    permissions = [one for one in sentences if one.role == "permission"]
    for _, grouped in groupby(sentences, lambda one: (one.line, one.whole_line)):
        line = list(grouped)
        groups: list[list[PromptSentence]] = []
        for sentence in line:
            if groups and (sentence.written_id or sentence.role == "remark" or _leans_on(groups[-1], sentence)):
                groups[-1].append(sentence)
            elif sentence.role == "rule":
                groups.append([sentence])
        for group in groups:
            first, text = group[0], " ".join(one.text for one in group)
            naming_words = first.whole_line if first is line[0] else text
            excepting = [one.text for one in permissions if one not in group and _permits(one.text, first.text)]
            yield WrittenRule(
                _in_its_setting(" ".join([text, *excepting]), first), first.line, first.written_id, naming_words
            )


def _leans_on(group: Sequence[PromptSentence], sentence: PromptSentence) -> bool:
    if sentence.role == "permission":
        return bool(_EXCEPTS.match(sentence.text)) or _permits(sentence.text, group[0].text)
    if sentence.role != "rule":
        return False
    is_for_the_same_case = _CONDITIONAL.match(tidied(group[0].text)) and not _STANDS_ALONE.match(tidied(sentence.text))
    refers_back = _REFERS_BACK.match(sentence.text) or REFERS_ELSEWHERE.match(tidied(sentence.text))
    return bool(
        is_for_the_same_case or refers_back or RESTATES_A_PRICE.match(sentence.text) or _EXCEPTS.match(sentence.text)
    )


def _permits(permission: str, ban: str) -> bool:
    """Whether it allows some of the very thing that the ban forbids."""
    words = _words(permission)
    duties = [duty for duty in read_rule(ban)[0].duties if duty.kind == "never" and duty.action]
    things = (
        re.split(rf" {PREPOSITION} ", one)[0] for duty in duties if duty.action for one in duty.action.alternatives
    )
    return any(_words(thing.partition(" ")[2] or thing) <= words for thing in things if _words(thing.partition(" ")[2]))


def _words(text: str) -> set[str]:
    return {
        singular(word)
        for word in re.findall(r"[a-z]+", re.sub(rf"\b(?:{DETERMINER}|{CALLER_NOUN}s?)\b", "", text.lower()))
    }


def _in_its_setting(text: str, first: PromptSentence) -> str:
    """A heading that limits a rule goes into its text, for every judge to see."""
    heading = first.heading
    if not heading or first.written_id or text.lower().startswith(heading.lower()):
        return text
    duties = [duty for one in read_rule(text) for duty in one.duties]
    return f'Under "{heading}": {text}' if _limits(heading, text, duties, first.is_under_title) else text


def _limits(heading: str, text: str, duties: Sequence[Duty], is_title: bool = False) -> bool:
    if FORBIDS_ITS_LIST.search(heading) and not re.search(r"\bdos\b|do's", heading, re.I):
        return any(duty.kind == "must" and not duty.condition for duty in duties) and not text.startswith("Always")
    if any(duty.condition and duty.condition.by == "caller" for duty in duties):
        return False
    is_owed_always = any(duty.kind == "must" and not duty.condition and not duty.due for duty in duties)
    says_which_calls = re.search(r"\b(?:every|each|all) call", text)
    is_limited = _SITUATION.search(heading) or (is_owed_always and not says_which_calls and not is_title)
    is_a_comment = len(heading.split()) > _LONGEST_HEADING_WORDS and not _CONDITIONAL.match(heading)
    return bool(duties and is_limited and not is_a_comment and not _GENERAL.search(heading))


def read_rule(text: str) -> list[Understanding]:
    """One for each sentence that demands something; at least one."""
    if text.startswith('Under "'):
        return [Understanding(text, declined=_FOR_SOME_CALLS)]
    found: list[Understanding] = []
    sentences = sentences_in(" ".join(text.split()))
    for sentence in sentences:
        role = role_of(sentence, follows_a_rule=bool(found))
        if found and (role == "permission" or (role == "rule" and _EXCEPTS.match(sentence))):
            if _EXCEPTS.match(sentence) or _permits(sentence, found[0].sentence):
                return [
                    Understanding(text, declined='it has an exception; write it as "Never... unless the caller..."')
                ]
        elif role == "rule" or len(sentences) == 1:
            found.append(_understanding(sentence, found))
    return found or [Understanding(text, declined="it does not say what the agent must or must not do")]


def duties_in(text: str) -> list[Duty]:
    return [duty for sentence in read_rule(text) for duty in sentence.duties]


def _understanding(sentence: str, before: Sequence[Understanding]) -> Understanding:
    shares_a_case = bool(before) and not _STANDS_ALONE.match(tidied(sentence))
    if shares_a_case and before[-1].declined and _CONDITIONAL.match(tidied(before[0].sentence)):
        return Understanding(sentence, declined="it goes with the sentence before it, which was not understood")
    earlier = (
        before[-1].duties
        if shares_a_case or (before and (_REFERS_BACK.match(sentence) or RESTATES_A_PRICE.match(sentence)))
        else ()
    )
    if len(sentence) > _LONGEST_SENTENCE:
        return Understanding(sentence, declined="it is too long; give each rule a sentence of its own")
    try:
        duties = understand(sentence, earlier)
    except NotUnderstoodError as error:
        return Understanding(sentence, error.understood, str(error))
    is_limited = (label := label_of(sentence)) and _limits(label, sentence, duties)
    return Understanding(sentence, declined=_FOR_SOME_CALLS) if is_limited else Understanding(sentence, duties)


def other_prices(duty: Duty, texts: Sequence[str]) -> list[Decimal]:
    """A policy that gives one thing two prices, as for members and for others, allows both."""
    assert duty.bound
    about = _words(duty.bound.about)
    return [amount for text in texts if about <= _words(text) for amount in find_amounts(text)]
