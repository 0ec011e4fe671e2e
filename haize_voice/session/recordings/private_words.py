"""Finds the numbers and names in a sentence. In doubt a word counts as private."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import Literal

import jellyfish

from haize_voice.model.dates import MONTHS

Label = Literal["[name]", "[number]"]

_NUMBER_WORD = re.compile(
    r"zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?|(?:twen|thir|for|fif|six|seven|eigh|nine)(?:ty|tieth)"
)
_ORDINALS = {
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"
}  # fmt: skip
_NUMBER_BY_COMPANY = {"oh", "o", "double", "triple", *_ORDINALS, *map(str.lower, MONTHS)}
_NUMBER_BETWEEN_NUMBERS = {"to", "too", "for", "won", "ate", "and", "of", "the", "dash", "point"}
_MONEY = re.compile(r"[$€£]|\b(?:dollars?|bucks|cents?|euros?|pounds?)\b", re.IGNORECASE)
_SPELT_OUT = re.compile(r"\W*[^\W\d](?:[-.][^\W\d]){2,}\W*")
_NAME_FOLLOWS = re.compile(r"\b(?:name is|name's|mr|mrs|ms|miss|mister|dr)$")
_NAME_MAY_FOLLOW = re.compile(
    r"\b(?:this is|is this|is that|it's|i'm|i am|call me|(?:speak|speaking|talk|talking) (?:to|with)|hi|hello|thanks"
    r"|thank you)$"
)
_NEVER_NAMES = re.compile(
    r"i(?:'\w+)?|a|an|and|the|not|on|in|at|from|with|is|it(?:'s)?|this|that(?:'s)?|my|how|what|can|could|um+|uh+"
    r"|yes|no|ok|okay|mr|mrs|ms|miss|mister|dr|calling|speaking|here|sir|ma'am"
)
_MOST_NAME_WORDS = 3
_SIMILAR_SPELLING = 0.92


def _bare(word: str) -> str:
    return re.sub(r"^\W+|\W+$", "", word.lower().replace("’", "'"))


def introduced_names(text: str) -> set[str]:
    """The words that follow "my name is", "this is", "Mr" and the like."""
    words = text.split()
    names: set[str] = set()
    for index in range(1, len(words)):
        before = " ".join(map(_bare, words[max(index - 2, 0) : index]))
        surely = bool(_NAME_FOLLOWS.search(before))
        if surely or (_NAME_MAY_FOLLOW.search(before) and not words[index - 1].endswith((".", "?", "!"))):
            names.update(_name_at(words[index : index + _MOST_NAME_WORDS + 1], surely))
    return names


def _name_at(words: list[str], surely: bool) -> list[str]:
    words = [word for word in words if not re.fullmatch(r"um+|uh+", _bare(word))][:_MOST_NAME_WORDS]
    # Whisper sometimes writes a whole turn in lower case, and then capitals say nothing.
    uncapitalised = 2 if surely and words and words[0].islower() else 0
    name = []
    for position, word in enumerate(takewhile(lambda word: not _NEVER_NAMES.fullmatch(_bare(word)), words)):
        if not word[0].isupper() and position >= uncapitalised:
            break
        name.append(_bare(word))
        if not word[-1].isalnum():
            break
    return name


class PrivateWords:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {part for name in names for part in re.findall(r"[^\W\d_]{2,}", name.lower())}

    def label(self, words: Sequence[str]) -> list[Label | None]:
        """What stands in for each word; None for those that stay."""
        numbers = _private_numbers(words)
        return ["[number]" if index in numbers else self._name_label(word) for index, word in enumerate(words)]

    def mask(self, text: str) -> str:
        words = text.split()
        masked: list[str] = []
        for label, run in groupby(zip(self.label(words), words, strict=True), key=lambda pair: pair[0]):
            run_words = [word for _, word in run]
            ending = run_words[-1][-1] if run_words[-1][-1] in ".,?!" else ""
            masked += [label + ending] if label else run_words
        return " ".join(masked)

    def _name_label(self, word: str) -> Label | None:
        parts = re.findall(r"[^\W\d_]+", word)
        is_name = _SPELT_OUT.fullmatch(word) or any(_resembles(part, name) for part in parts for name in self._names)
        return "[name]" if is_name else None


def _resembles(word: str, name: str) -> bool:
    """A recogniser spells names as it likes: Jon for John, Catherine for Kathryn."""
    plain = word.lower()
    if plain == name:
        return True
    if len(plain) < 3 or _NEVER_NAMES.fullmatch(plain):
        return False
    sounds_alike = word[0].isupper() and jellyfish.metaphone(plain) == jellyfish.metaphone(name)
    return sounds_alike or jellyfish.jaro_winkler_similarity(plain, name) >= _SIMILAR_SPELLING


def _is_number(bare_word: str) -> bool:
    return any(map(str.isdigit, bare_word)) or bool(_NUMBER_WORD.fullmatch(bare_word.split("-")[0]))


def _private_numbers(words: Sequence[str]) -> set[int]:
    """Every number and date, apart from amounts of money and the "one" of "a new one"."""
    bare = [_bare(word) for word in words]
    numeric = [_is_number(word) or word in _NUMBER_BY_COMPANY for word in bare]
    for index in range(1, len(words) - 1):
        numeric[index] |= bare[index] in _NUMBER_BETWEEN_NUMBERS and numeric[index - 1] and numeric[index + 1]
    private: set[int] = set()
    for is_numeric, indexes in groupby(range(len(words)), key=numeric.__getitem__):
        run = list(indexes)
        said = [bare[index] for index in run]
        is_date = any(word.title() in MONTHS for word in said) and any(word in _ORDINALS for word in said)
        if is_numeric and (is_date or any(map(_is_number, said))) and (said != ["one"] or len(words) == 1):
            private.update(set(run) - _amounts(words, run))
    return private


def _amounts(words: Sequence[str], run: list[int]) -> set[int]:
    """Only the amount itself is spared, since an account number may stand right beside it."""
    signed = {index for index in run if _MONEY.search(words[index])}
    unit = words[run[-1] + 1] if run[-1] + 1 < len(words) else ""
    if not (_MONEY.match(unit) and unit[0].isalpha()):
        return signed
    in_words = takewhile(lambda index: index == run[-1] or words[index].replace("-", "").isalpha(), reversed(run))
    return signed | set(in_words)
