"""The things that agents ask for, found in a question or in a fact's name."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from haize_voice.language.stems import uninflected


@dataclass(frozen=True, eq=False)
class Topic:
    """topics.toml explains the fields."""

    name: str
    cue: str
    label: str = ""
    named: str = ""
    kinds: Sequence[str] = ()
    identifies: bool = False
    made_up: str = ""
    part_of: str = ""
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Mention:
    topic: Topic
    start: int
    end: int


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
TOPICS = {name: Topic(name, **written) for name, written in _DATA["topics"].items()}
_CUES = [(topic, re.compile(rf"\b(?:{topic.cue})\b")) for topic in TOPICS.values()]
_NEUTRAL = frozenset(map(uninflected, _DATA["neutral"].split()))
_SYNONYMS = [frozenset(map(uninflected, group.split())) for group in _DATA["synonyms"]]
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[’‘`]", "'"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|has|have|would|could|should)n'?t\b", r"\1 not"),
        (r"\blet'?s\b", "let us"),
        (r"\b(it|that|there|here|what|who|where|how|when|everything)'s\b|\b(that|what)s\b", r"\1\2 is"),
        (r"\bi'?m\b", "i am"),
        (r"'ll\b|(?<=\bi)ll(?= (?:just |also )?need)", " will"),
        (r"'re\b|(?<=\byou)re\b", " are"),
        (r"'ve\b|(?<=\bi)ve\b", " have"),
        (r"'d\b", " would"),
        (r"'s\b", ""),
        (r"[:;—–(]|\s-\s", ","),
        (r"[^\w,]+|_", " "),
        (r" ?,[ ,]*", " , "),
        (r"\be mail", "email"),
        (r"\bp i n\b", "pin"),
        (r"\bwhat daytime\b", "what day , time"),
        (r"\bok\b", "okay"),
        (r"\bwatch (?=the|your|a good)", "what is "),
        (r"\b(full|first|last) (?:main|mane|aim|game)\b", r"\1 name"),
        (
            r"\b(day|date|name|make|first) in (?=time|number|phone|date|model|last)",
            r"\1 and ",
        ),  # as a recogniser has it
        (r"\b(pick|drop)(?:p?ed|p?ing)? (?:(?:you|it|them|that) )?(up|off)\b", r"\1\2"),
        (r"\bcheck(?:ing)? (in|out)\b", r"check\1"),
    )
]


@lru_cache(2000)
def simplified(text: str) -> str:
    """Lower case, with contractions spelt out, and no marks but commas, which stand apart."""
    text = text.lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return " ".join(text.split()).strip(" ,")


def topic_in(words: str) -> Mention | None:
    """The first to be mentioned. In "delivery address", or "prescription number", the last word decides."""
    found = [Mention(topic, *match.span()) for topic, cue in _CUES for match in cue.finditer(words)]
    head = None
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        between = words[head.end : mention.start] if head else ""
        is_compound = between == " " or (between == " card " and mention.topic.name == "id")
        if head is None or (is_compound and mention.topic.name not in ("name", "when") and head.topic.name != "count"):
            head = mention
    return head


def telling_words(words: str) -> set[str]:
    """The stems that could tell one fact from another."""
    return {uninflected(word) for word in words.split() if word.isalpha()} - _NEUTRAL


def with_synonyms(stems: Iterable[str]) -> set[str]:
    given = set(stems)
    return given.union(*(group for group in _SYNONYMS if group & given))


def are_opposed(first: set[str], second: set[str]) -> bool:
    """As a pickup is to a destination."""
    sides = [
        [{side for side in pair if side in with_synonyms(stems)} for stems in (first, second)]
        for pair in _DATA["opposites"]
    ]
    return any(one and other and not one & other for one, other in sides)
