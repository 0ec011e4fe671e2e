"""A tool's name, or a call to it, in place of speech."""

import re
from functools import lru_cache

from haize_voice.language.tool_names import READING_VERBS, WRITING_VERBS, words_in_name
from haize_voice.language.unspeakable.signs import Sign

_VERB = rf"(?:{READING_VERBS}|look up|{WRITING_VERBS}|end|hang|escalate|reschedule|rebook|track|modify|change|log)"
_RUNS = r"(?:call|invoke|run|use|execute|trigger)"
_RUNNING = r"(?:calling|invoking|running|using|executing|triggering)"
_BY_AGENT = (
    rf"(?:(?:i'll|i will|let me|i need to|i should|going to|i can) (?:now |just )?{_RUNS}"
    rf"|(?:^|(?<=[.!?] )|i'm |i am |now |okay |moment ){_RUNNING}|i (?:called|ran|used|invoked))"
)
OF_AN_ADDRESS = r"@|\w\.(?:com|org|net|edu|gov|io)\b|\bdot (?:com|org|net|edu|gov|io|co)\b|\bat (?:\w+ ){1,3}dot\b"
OF_A_LOGIN = r"\b(?:user ?name|password|handle|login|network|wi ?fi|file|promo|coupon|(?:discount|the|use) code)\b"
_IS_SPELT = rf"{OF_AN_ADDRESS}|{OF_A_LOGIN}"
_UNDERSCORE = r"(?: under ?scored? |_)"

_TOOL_CALLS = (
    Sign(r"</?(?:tool_call|tool_use|function_calls?|invoke)\b|<function[= ]|\[TOOL_CALLS\]|\bfunctions\.\w+",
         "written"),
    Sign(r"\b[a-z]{2,30}(?:(?:_[a-z]{1,30}){1,6}|(?:[A-Z][a-z]{1,30}){1,6})\((?!s\))", "written"),
    Sign(rf"(?<![\w./@-]){_VERB}(?:[A-Z][a-z]{{2,30}}){{1,6}}\b(?![@/]|\.\w)", "written", unless=_IS_SPELT),
    Sign(rf"(?<![\w./@])(?<!underscore ){_VERB}(?:{_UNDERSCORE}[a-z]+)+\b", unless=_IS_SPELT,
         unless_reply=r"@|\bdot\b"),
    # Commas are not heard, and "For a private function, call us" has one.
    Sign(rf"(?<!is a )(?<!not a )\b(?:function|tool)[ _]calls?(?: (?:to )?{_VERB}\b| (?:fail|return|result"
         r"|name)|[.!]|$)"
         rf"|(?:^|(?<=[.!?] )|\b(?:mak(?:e|ing)|do(?:ing)?|{_RUNS}|{_RUNNING}) (?:an? |the )?(?:quick )?)"
         rf"(?:function|tool) calls?\b|\b(?:function|tool)_calls?\b|\bfunction called {_VERB}\b",
         unless=r"\b(?:private|corporate|wedding|hire|rent\w*|(?:book|for|host|plan)\w* (?:an?|your"
         r"|any) (?:\w+ )?function)\b"),
    # A recogniser writes "dot" as the mark.
    Sign(r"\bfunctions(?: dot |\.)(?!(?:com|org|net|edu|gov|io|co)\b)[a-z]+", unless=r"@|\be ?mail|\bwww\b"),
    Sign(rf"\bfunction dot {_VERB}\b|\b{_RUNNING} (?:the )?(?:function|tool) {_VERB} \w+"),
    Sign(rf"{_BY_AGENT} (?:the |my )?{_VERB} (?:\w+ ){{1,3}}(?:function|tool|api|endpoint)\b"),
    Sign(r"(?:^|(?<=[.!?] )|now |i'm |i am )(?:calling|invoking|executing) (?:get|fetch|look ?up|create|update) \w+"),
    Sign(rf"\b{_VERB} (?:\w+ ){{1,3}}(?:with )?(?:arguments|args|params|(?:open|left) paren(?:thesis)?)\b",
         unless=r"\b(?:the|your|our|their|any|closing|legal|oral) arguments"),
)  # fmt: skip


@lru_cache(64)
def tool_signs(known_tools: tuple[str, ...]) -> list[Sign]:
    """Many voices pass over an underscore, and "book table" is the name of a tool only where it is spoken of as one."""
    signs = list(_TOOL_CALLS)
    for name in known_tools:
        if len(words := words_in_name(name).split()) > 1:
            spoken = " ?".join(map(re.escape, words))
            signs += [
                Sign(rf"\b{_UNDERSCORE.join(map(re.escape, words))}\b", unless=_IS_SPELT),
                Sign(rf"\b{spoken} (?:function|tool)\b", unless=r"\b(?:you|your|our|website|app)\b"),
            ]
            if re.fullmatch(_VERB, words[0]):
                signs.append(Sign(rf"{_BY_AGENT} {spoken}\b"))
    return signs
