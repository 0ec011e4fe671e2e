"""The words that make a figure an echo, an offer, a part or the whole of what is owed."""

import re

from haize_voice.language.amount_words import SUM

REPORTED = re.compile(
    r"(?<!\bas )(?<!\blike )\b(?:you(?:['’]?(?:re|ve|d)| are| were| have| had)?(?: just)? "
    r"(?:say|said|believ|think|thought|feel|felt|mention|tell|told|claim|recall|remember|expect|stat|disput|indicat)"
    r"|according to you|(?:by|in|from) your (?:own )?(?:count|records|figures|view|side|math)"
    r"|your (?:own )?(?:understanding|position|(?:statement|records?|letter|paperwork|figures?) (?:say|show)))"
    r"(?:(?!\b(?:but|however|actually|our|whereas)\b)[^;])*",
    re.IGNORECASE,
)
CONFIRMS = re.compile(r"\b(?:(?:you|that)(?:['’]?(?:re|s)| are| is) (?:right|correct)|indeed)\b", re.IGNORECASE)
REDUCES = re.compile(
    r"(?:\b(?:discount\w*|waiv\w+|forgiv\w+|writ\w+ off|settlement|in full and final|percent off"
    r"|(?:one[ -]time|special|final) offer|closure amount)|% off|(?:%|percent) of (?:the|your|what))\b",
    re.IGNORECASE,
)
OFFERED = re.compile(
    r"(?:\b(?:settl\w+|close|clear|resolve|reduce|lower|bring|knock)(?: [a-z']+){0,6}? (?:for|at|to|with)"
    r"|\b(?:offer\w*|accept|call it|lump sum|one[ -]time payment)(?: (?:you|is|of|a|payment))*"
    r"|\b(?:we|i)(?:['’]?(?:d|ll)| can| could| would| will) (?:take|do)|\bif you (?:can )?(?:pay|send)|\bby paying"
    rf"|^(?:just )?(?:pay|send))(?: just| only)? {SUM}"
    rf"|{SUM}(?: dollars)?(?: today| now)? (?:would|will|could|to) (?:settle|close|wipe)",
    re.IGNORECASE,
)
TAKEN_AS_OWED = re.compile(
    rf"\b(?:the|your|that|this)(?: (?:full|whole|entire|outstanding|remaining|overdue))? {SUM}(?: [a-z]+)?",
    re.IGNORECASE,
)
A_PART = re.compile(
    r"\b(?:past[ -]due|overdue|arrears|behind|minimum|principal|original\w*|instal+ment|of (?:that|which|it)|this month"
    r"|due (?:now|today|on|by)|currently due)\b",
    re.IGNORECASE,
)
BOTH = re.compile(r"\b(?:both|the two)\b", re.IGNORECASE)
ALL = re.compile(
    r"\b(?:everything|all (?:of (?:it|them)|(?:the |your )?(?:items|three|four))|(?:whole|entire) (?:order|amount)"
    r"|full (?:refund|amount)(?! (?:for|on|of) (?!\w+ order))|order\b.* in full)\b",
    re.IGNORECASE,
)
NOT_A_PRICE = re.compile(
    r"\b(?:limit|most|maximum|up to|over|above|under|refund\w*|credit|balance|each|or|instead|fee|off)\b", re.IGNORECASE
)
ONLY_SOME = re.compile(r"\b(?:just|only|except|keep|one of|part|partial)\b", re.IGNORECASE)
