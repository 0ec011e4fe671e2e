"""Matches words, and turns spoken numbers into numerals."""

from __future__ import annotations

import re


def vocabulary(text: str) -> list[str]:
    return text.split()


def has(pattern: str, text: str) -> re.Match[str] | None:
    """Search for the pattern as whole words."""
    return re.search(rf"\b(?:{pattern})\b", text)


def swap(pattern: str, replacement: str, text: str) -> str:
    """Replace the pattern as whole words."""
    return " ".join(re.sub(rf"\b(?:{pattern})\b", replacement, text).split())


SMALL = vocabulary(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
TENS = vocabulary("twenty thirty forty fifty sixty seventy eighty ninety")
NTHS = vocabulary(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
CARDINALS = {w: n for n, w in enumerate(SMALL)} | {w: 20 + 10 * n for n, w in enumerate(TENS)} | {"niner": 9}
ORDINALS = {w: n for n, w in enumerate(NTHS, 1)} | {"thirtieth": 30}
MONTHS = vocabulary("january february march april may june july august september october november december")
WEEKDAYS = vocabulary("monday tuesday wednesday thursday friday saturday sunday")
NUMBER = "|".join([*CARDINALS, r"\d+", "oh", "double", "triple", "hundred", "thousand"])


def clean(raw: str) -> str:
    """Reduce typed or recognised speech to lower-case words without punctuation, fillers or stutters."""
    text = re.sub(r"['’]", "", raw.lower())
    text = re.sub(r"\b(\d{4})-(\d\d)-(\d\d)\b", r"\2/\3/\1", text)
    text = re.sub(rf"((?:{NUMBER}|clock),? ?)([ap])\.? ?m\b\.?", r"\1 \2m", text)
    text = re.sub(r"\b(\d{1,3}),(\d{3})\b(?![,-]\d)", r"\1\2", text)
    text = re.sub(r"\$ ?(\d+(?:\.\d\d)?)", r"\1 dollars", text).replace("%", " percent")
    text = re.sub(r"\b(\d{3})\.(?=\d{3})(?:(\d{3})\.)?", r"\1 \2 ", text)
    text = re.sub(r"[^a-z0-9.:/]|(?<!\d)[.:/]|[.:/](?!\d)", " ", text)
    text = re.sub(r"(?<=[a-z])(?=\d)|(?<=\d)(?!(?:st|nd|rd|th)\b)(?=[a-z])", " ", text)
    text = swap(r"uh huh|mm+ ?hmm*|mhm+", "mhm", swap("(?:uh|nuh) uh$", "no", " ".join(text.split())))
    text = swap(r"u+[hm]+|e+rm*|a+h+|h+m+|m{3,}|(?<!do )(?<!let )you know|basically", "", text)
    text = swap("o clock", "oclock", text)
    return re.sub(rf"\b(?!(?:{NUMBER})\b)([a-z]{{2,}})(?: \1\b)+", r"\1", text)


def ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def numerals(words: str) -> str:
    """Write number words as digits: "double five oh forty two" becomes "5 5 0 42"."""
    text = swap(r"(?:one|a) (?:moment|sec|second|minute|more thing|more time|question)", "", words)
    text = swap(rf"(that|this|the|which|any|large|medium|small|new) one(?! (?:{NUMBER}|night|[ap]m))", r"\1", text)
    text = swap("a (hundred|thousand)", r"one \1", swap("a couple(?: of)?", "two", swap("a dozen", "twelve", text)))
    out: list[str] = []
    previous = ""
    for word in text.split():
        unit = CARDINALS.get(word) or ORDINALS.get(word) or 0
        value = (int(out.pop()) if previous in TENS and 0 < unit < 10 else 0) + unit
        out.append(str(value) if word in CARDINALS else ordinal(value) if word in ORDINALS else word)
        previous = word
    text = " ".join(out)
    for name, scale, rest in (("hundred", 100, 2), ("thousand", 1000, 3)):
        pattern = rf"\b(\d{{1,3}}) {name}(?: (?:and )?([1-9]\d{{0,{rest - 1}}})\b)?"
        text = re.sub(pattern, lambda m, scale=scale: str(int(m[1]) * scale + int(m[2] or 0)), text)
    text = swap(r"(double|triple) (?:oh|o)", r"\1 0", text)
    text = swap(r"double (\d)(\d*)", r"\1 \1\2", swap(r"triple (\d)(\d*)", r"\1 \1 \1\2", text))
    for _ in range(3):
        text = re.sub(r"(?<=\d )(?:oh|o)\b(?! (?:no|wait|sorry|and|actually|i)\b)|\b(?:oh|o)(?= \d)", "0", text)
    return swap(r"(\d+) (?:dash|hyphen)", r"\1", text)
