"""The words around a figure that say whether it is money, and whether it is meant."""

import re

from haize_voice.language.plain_words import NUMBER_WORD, PHONE_NUMBER

_NUMBER = rf"(?:\d(?:[,.]?\d){{0,30}}+[,.]?|{NUMBER_WORD}\b)"
_NUMBERS = rf"{_NUMBER}(?:[ ,-]+(?:oh )?{_NUMBER})*"
SUM = rf"[$£€₹]?{_NUMBERS}"
A_PHONE_NUMBER = re.compile(PHONE_NUMBER, re.IGNORECASE)
NOT_MONEY = re.compile(
    rf"\b(?:end(?:ing|s)(?: in| with)?|number(?: is)?|reference|code(?: is)?|digits(?: are)?|account|order|card|since"
    rf"|january|february|march|april|may|june|july|august|september|october|november|december) #?{_NUMBERS}"
    rf"|\b{_NUMBER}(?:[ -]{_NUMBER})?[ -]?(?:business |working |equal |monthly )?"
    r"(?:days?|weeks?|months?|years?|hours?|minutes?|seconds?|payments|instal+ments|percent|%|[ap]\.?m\b|o'clock)"
    r"|\b\d+(?:st|nd|rd|th)\b|\b\d+[/:-]\d+(?:[/-]\d+)*|\b(?:the|twenty|thirty)[ -](?:first|second|third|\w+th)\b"
    rf"|(?<!ty[ -])(?<!hundred )\bone\b(?![ -]{NUMBER_WORD}|,)",
    re.IGNORECASE,
)
DENIED = re.compile(
    rf"(?:\bnot|n['’]t|\bcannot|\bnever|\bno way|\binstead of|\brather than)\s(?:(?!than|over|but)[a-z']+\s){{0,4}}?"
    rf"\$?{_NUMBER}(?:[ -](?:hundred|thousand|and|one|two|three|four|five|six|seven|eight|nine)\b)*",
    re.IGNORECASE,
)
REMAINDER = re.compile(
    r"\b(?:leav(?:es|ing)|bring(?:s|ing)|remaining|new balance)\b(?: [a-z]+){0,5}? "
    rf"\$?{_NUMBER}(?:[ ,-]+(?:and )?{_NUMBER})*",
    re.IGNORECASE,
)
ONLY_AN_AMOUNT = re.compile(
    r"(?:(?:it|that|is|would|be|still|sure|okay|just|only|about) )*50(?: dollars)?(?: even| sir| it is| then| works)?"
)
HEDGE = re.compile(
    rf"\b(?:about|around|roughly|approximately|nearly|almost|close to|over|under|(?:more|less) than|north of|shy of)"
    rf" (?:a |\$)?{_NUMBER}|and change|\bor so\b",
    re.IGNORECASE,
)
UNFINISHED = re.compile(
    rf"\$?\b{_NUMBER}(?>[ ,-]+(?:(?:oh|and|dollars) )*{_NUMBER})*+(?:\W+(?:dollars?|and))*\W*$", re.IGNORECASE
)
"""An amount that an interruption cut off may have been the start of another."""
CENTS = re.compile(r"\bcents?\b", re.IGNORECASE)
RUN_TOGETHER = re.compile(r"(?<![$£€₹\d,.])\d++(?![.,]\d| ?(?:dollars|usd))", re.IGNORECASE)
"""A recogniser may write "twelve fifty forty" as one figure, but then with no currency and no comma."""
